//! Where a result goes, which is never over one of the run's inputs.

use std::path::Path;

use crate::error::Result;
use crate::game::catalogue::Loaded;
use crate::output::{Output, refuse_overwriting};

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

/// The file that `--out` names; none for `-`, which is standard output.
pub fn file(out: Option<&Path>) -> Option<&Path> {
    out.filter(|path| path.as_os_str() != "-")
}

/// From `--out`, which may be none of the inputs; left out or `-`, standard output.
pub fn open(out: Option<&Path>, loaded: &Loaded, inputs: &[Option<&Path>]) -> Result<Output> {
    let Some(path) = file(out) else {
        return Ok(Output::standard());
    };
    protect_inputs(path, loaded, inputs)?;
    Output::create(path)
}

/// Refuses an output that is the game's file, its rule or one of `other_inputs`.
pub fn protect_inputs(
    output: &Path,
    loaded: &Loaded,
    other_inputs: &[Option<&Path>],
) -> Result<()> {
    let own = [loaded.path.clone(), loaded.rule_path()];
    let inputs = own.iter().map(Option::as_deref).chain(other_inputs.iter().copied()).flatten();
    let standard_input = Path::new("/dev/stdin");
    refuse_overwriting(
        output,
        inputs.map(|it| if it == Path::new("-") { standard_input } else { it }),
    )
}
