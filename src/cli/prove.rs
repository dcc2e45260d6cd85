//! `chiplab prove`

use super::Status;
use super::options::Machine;
use crate::error::{Result, bail};

/// Not built yet
#[derive(clap::Args)]
pub struct Options {}

pub fn run(_: &Options, _: &Machine) -> Result<Status> {
    bail!("`prove` is not built yet")
}
