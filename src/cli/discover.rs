//! `chiplab discover`

mod seal;

use std::path::PathBuf;
use std::time::Duration;

use super::console::{Spinner, print, say};
use super::machine::Machine;
use super::open_params::OpenParams;
use super::options::{Fallback, SourceOptions, Turn, parse_seconds, procedures, unsolved_filter};
use super::outputs::file;
use super::status::Status;
use crate::deadline::Deadline;
use crate::discover::{Inquiry, SearchContext, Sought, discover};
use crate::error::{Result, bail};
use crate::formula::{Node, Var};
use crate::game::catalogue::Loaded;
use crate::game::{Limit, Sweep};
use crate::output::{Output, refuse_overwriting};
use crate::solve::Solver;
use crate::table::{Selection, Source};
use seal::{refuse_replacing_users_work, sealed};

/// Find a rule from the game's moves and tables, and prove it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chiplab discover eat-the-chip\n  chiplab discover kayles --grundy"
)]
pub struct Options {
    #[command(flatten)]
    source: SourceOptions,
    /// Whose turn the rule speaks of
    #[arg(long, value_enum, default_value = "alice")]
    turn: Turn,
    /// Only these positions; the rule carries the condition
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Look for the depth too
    #[arg(long)]
    depth: bool,
    /// Look for the Grundy value
    #[arg(long, conflicts_with = "depth")]
    grundy: bool,
    /// Print the rule, its standing and the reason for that as one JSON object
    #[arg(long)]
    json: bool,
    /// The same seed gives the same rule
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// Prove with this z3 or cvc5 alone [default: whichever is on PATH, and finite automata]
    #[arg(long, value_name = "PATH")]
    smt_solver: Option<PathBuf>,
    /// Write the rule to this file, if one is found
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let --out replace a file that `discover` did not write, or that was edited since
    #[arg(long, requires = "out")]
    force: bool,
}

impl Options {
    fn inquiry(&self, loaded: &Loaded, solver: Solver) -> Result<Inquiry> {
        let game = &loaded.game;
        let asked = &self.source.settings;
        let OpenParams { least, open } = OpenParams::read(&self.source.game, game)?;
        let mut inquiry = Inquiry { open, ..Inquiry::of(asked.sweep(&least, game)?) };
        if self.source.table.is_some() {
            if let Some(&param) = inquiry.open.first() {
                let name = &game.params[param].name;
                bail!("a --table has only so many values of `{name}`; give its range an end");
            }
            if let Source::File(table) = self.source.source(game, Fallback::GameSize, solver)? {
                inquiry.table = Some(table);
            }
        } else if !asked.board.is_empty() || asked.map.is_some() {
            bail!(
                "`discover` seeks a rule for every size, so --board and --map only choose rows of a --table; narrow the search with --where, as in --where 'h == 8'"
            );
        }
        let why =
            "`discover` is to find that; --where can use the sizes, parameters, turn and variables";
        let filter = unsolved_filter(game, self.filter.as_deref(), why)?;
        inquiry.selection = Selection { turn: self.turn.side(), filter };
        if self.depth {
            inquiry.goal = Sought::Depth;
        } else if self.grundy {
            inquiry.goal = Sought::Grundy;
        }
        Ok(inquiry)
    }

    fn check_out(&self) -> Result<()> {
        match file(self.out.as_deref()) {
            Some(out) if !self.force => refuse_replacing_users_work(out),
            _ => Ok(()),
        }
    }
}

/// For the parameters that kept the file's one value, though its `[contest]` gives them a range.
fn suggest_open_params(sweep: &Sweep) {
    let game = sweep.game();
    let values_set = sweep.values_set();
    // The prover takes one length of a list at a time.
    let may_be_open = |param: usize| {
        let chips = game.chips.iter().map(|chip| &chip.count);
        let mut counts = chips.chain(game.variables.iter().map(|it| &it.count)).flatten();
        !game.params[param].is_list() && !counts.any(|count| count.uses(Var::Param(param)))
    };
    for Limit { subject, ends: [low, high] } in &game.contest.limits {
        if let [Node::Var(Var::Param(param))] = *subject.nodes()
            && values_set[param].is_empty()
            && may_be_open(param)
            && let Some(low) = low.as_constant()
            && high.as_constant() != Some(low)
        {
            let name = &game.params[param].name;
            say(format!(
                "this rule is for one value of `{name}`, and [contest] allows others; --set {name}={low}.. seeks one for all of them"
            ));
        }
    }
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let solver = Solver { deadline: Deadline::NEVER.within(options.timeout), ..machine.solver() };
    let loaded = options.source.load()?;
    let out = file(options.out.as_deref());
    // The game's rule is no input here.
    let inputs = options.source.inputs().into_iter().chain([loaded.path.as_deref()]).flatten();
    out.map(|out| refuse_overwriting(out, inputs)).transpose()?;
    options.check_out()?;
    let output = out.map(Output::create).transpose()?;
    let inquiry = options.inquiry(&loaded, solver)?;
    let procedures = procedures(options.smt_solver.as_deref())?;
    let spinner = Spinner::new(machine.quiet);
    let progress = |doing: &str| spinner.show(doing);
    let context = SearchContext::new(solver, options.seed, &procedures, &progress);
    let discovery = discover(&inquiry, &context)?;
    drop(spinner);

    let status = if discovery.standing.is_answer() { Status::Done } else { Status::Undecided };
    let text = discovery.rule.as_deref().unwrap_or_default();
    let json = options.json.then(|| format!("{}\n", serde_json::json!(discovery)));
    if let Some(reason) =
        discovery.reason.as_ref().filter(|_| status != Status::Done && json.is_none())
    {
        say(reason);
    }
    if status == Status::Done && !machine.quiet && inquiry.table.is_none() {
        suggest_open_params(&inquiry.sweep);
    }
    let Some(output) = output.filter(|_| status == Status::Done) else {
        return print(json.as_deref().unwrap_or(text), status);
    };
    // The file may have been edited during the search, and neither it nor the rule is to be lost.
    if let Err(refusal) = options.check_out() {
        print(json.as_deref().unwrap_or(text), status)?;
        return Err(refusal);
    }
    let is_special = out.is_some_and(|out| out.exists() && !out.is_file());
    output.finish_with(if is_special { text.to_owned() } else { sealed(text) }.as_bytes())?;
    print(json.as_deref().unwrap_or_default(), status)
}
