//! `chiplab solve`

mod contest;
mod options;
mod positions;

use std::path::Path;

use super::machine::Machine;
use super::outputs;
use super::status::Status;
use crate::error::{Result, bail};
pub use options::Options;

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let loaded = options.game.load()?;
    let rule = options.rule.as_deref().map(Path::new);
    let inputs = [options.settings.map.as_deref(), rule, Some(Path::new("-"))];
    let output = outputs::open(options.out.as_deref(), &loaded, &inputs)?;
    if options.contest {
        return contest::answer(options, machine, &loaded, output);
    }
    if options.format.is_used() {
        bail!("a contest's format and limits are for its input; add --contest");
    }
    positions::answer(options, machine, &loaded, output)
}
