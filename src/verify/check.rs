//! The positions to check, and the truth about them.

use crate::solve::Progress;
use crate::table::{Selection, Source};

#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub source: &'a Source,
    pub selection: &'a Selection,
    pub progress: Progress<'a>,
}
