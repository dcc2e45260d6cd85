//! `chiplab explore`

use std::io::Write;
use std::sync::Arc;

use super::console;
use super::machine::Machine;
use super::options::{GameOptions, SettingOptions};
use super::status::Status;
use crate::cleanup::{Guard, Leftover, guarded};
use crate::error::Result;
use crate::explore::{Library, Server, View, Workbench};
use crate::game::{Game, Map, Sweep};

/// Look at a game, guess its rule and play it, in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab explore
  chiplab explore wythoff --board 60 --no-open")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    settings: SettingOptions,
    /// Listen on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let loaded = options.game.load()?;
    options.settings.sweep(&options.game, &loaded.game)?;
    let library = Library::new(&loaded, options.first_view(&loaded.game)?)?;
    let server = Server::bind(options.port.unwrap_or(0))?;
    let address = server.address();
    console::print(&format!("{address}\n"), Status::Done)?;
    if !machine.quiet {
        console::say("The page at that address works while this runs; Ctrl-C ends it.");
    }
    let _doorway = (!options.no_open).then(|| open_browser(&address));
    match server.serve(Workbench::new(library, machine.solver(), machine.threads()))? {}
}

/// Other users can read a command's arguments, so the browser is given a private file that leads to
/// the address. It lasts as long as the guard.
fn open_browser(address: &str) -> Option<Guard> {
    const NO_BROWSER: &str = "No browser could be started; open that address in one.";
    let doorway = guarded(|| {
        let mut file = tempfile::Builder::new().prefix("chiplab-").suffix(".html").tempfile()?;
        writeln!(
            file,
            "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url={address}\">"
        )?;
        let path = file.into_temp_path().keep()?;
        Ok((path.clone(), Leftover::File(path)))
    });
    let (path, guard) = doorway.inspect_err(|_| console::say(NO_BROWSER)).ok()?;
    // An opener may not return until the browser closes.
    std::thread::spawn(move || open::that(path).inspect_err(|_| console::say(NO_BROWSER)));
    Some(guard)
}

impl Options {
    /// The page reads no file, so it is given what the files hold.
    fn first_view(&self, game: &Arc<Game>) -> Result<View> {
        let SettingOptions { board, map, upto, horizon } = &self.settings;
        let mut set = Vec::new();
        for assignment in &self.game.set {
            set.extend(written_out(game, assignment)?);
        }
        let mut view = View::default();
        view.subject = view.subject.with_options(board, &set, upto);
        view.subject.horizon = horizon.map(|it| it.to_string()).unwrap_or_default();
        view.subject.map = map.as_deref().map(Map::read_text).transpose()?.unwrap_or_default();
        Ok(view)
    }
}

/// `S=@FILE` as an assignment for each value in the file.
fn written_out(game: &Arc<Game>, assignment: &str) -> Result<Vec<String>> {
    let Some((name, _)) = assignment.split_once('=').filter(|(_, value)| value.contains('@'))
    else {
        return Ok(vec![assignment.to_owned()]);
    };
    let mut sweep = Sweep::new(game);
    sweep.add_assignment(assignment)?;
    let param = sweep.index_of(name.trim())?;
    let value =
        |params: &Vec<i64>| format!("{name}={}", sweep.common().lists(params).params[param]);
    Ok(sweep.assignments().iter().map(value).collect())
}
