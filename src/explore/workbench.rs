//! What all requests share.

use std::sync::{Arc, Mutex};

use super::library::Library;
use super::view::{Subject, View};
use crate::plot::Atlas;
use crate::solve::Solver;
use crate::table::Kept;

pub struct Workbench {
    pub(super) library: Library,
    pub(super) solver: Solver,
    /// For each request.
    pub(super) threads: usize,
    /// A request that fails or is cancelled leaves these two in place.
    pub(super) last_table: Mutex<Option<(Subject, Arc<Kept>)>>,
    pub(super) last_atlas: Mutex<Option<(View, Arc<Atlas>)>>,
}

impl Workbench {
    pub fn new(library: Library, solver: Solver, threads: usize) -> Workbench {
        Workbench {
            library,
            solver,
            threads,
            last_table: Mutex::default(),
            last_atlas: Mutex::default(),
        }
    }
}
