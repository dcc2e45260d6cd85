//! The parts of a report in words that only a program has.

use std::fmt::Write;

use super::Exam;
use crate::contest::{Answer, Basis, Problem, SolvedCase};
use crate::solve::Solver;
use crate::text::{counted, grouped, listed, printable};
use crate::verify::reproducer::Reproducer;
use crate::verify::{self, Claimant, Counterexample, Report, Verdict};

const ERROR_LINES_SHOWN: usize = 5;
/// A case with more numbers is not drawn, and no play from it is shown.
const WIDEST_DRAWN: usize = 200;
/// Of an input with more characters, only the start is shown.
const LONGEST_INPUT: usize = 8 << 10;
const START_SHOWN: usize = 512;

impl Report<'_> {
    /// What was checked, where the small cases came from the limits and from no table.
    pub(in crate::verify) fn scope_within_limits(&self) -> Option<String> {
        let found = &self.findings;
        let extent = found.program.small_extent.as_ref()?;
        let small = found.checked() - found.program.large;
        let cases = match found.program.is_exhaustive {
            _ if small == 0 => "no small case".to_owned(),
            true if found.verdict() == Verdict::Holds => {
                "every case that the limits allow".to_owned()
            }
            _ => format!("{}{extent}", counted(small, "small case")),
        };
        let filter = self.selection.filter.as_ref();
        let filter = filter.map_or(String::new(), |filter| format!(", where {}", filter.text()));
        Some(format!("Checked {} on {cases}{filter}.\n", self.source.game().name))
    }

    /// Sentences for the headline.
    pub(in crate::verify) fn program_remarks(&self) -> Vec<String> {
        let Claimant::Program(exam) = self.claimant else { return Vec::new() };
        let own = &self.findings.program;
        let outside = (own.outside_limits > 0).then(|| {
            let positions = counted(own.outside_limits, "position");
            format!("The problem's limits leave out {positions}; --no-contest sets them aside.")
        });
        let fault =
            own.rule_fault.as_ref().map(|it| format!("The rule gave no answer where it met {it}."));
        [outside, self.large_cases(exam), fault, self.sameness()].into_iter().flatten().collect()
    }

    fn large_cases(&self, exam: &Exam) -> Option<String> {
        let own = &self.findings.program;
        if own.large == 0 {
            let was_due =
                exam.large.count > 0 && !own.is_exhaustive && self.findings.mismatches() == 0;
            return was_due.then(|| "No large case was found that could be answered.".to_owned());
        }
        let cases = counted(own.large, "large case");
        let mut text =
            format!("Checked {cases} from seed {}{}.\n", exam.large.seed, own.large_extent);
        let Some(rule) = exam.large.rule.as_ref().filter(|_| !own.settings_by_rule.is_empty())
        else {
            return Some(
                text + "Their answers come from a search, so they are only as large as that allows; a --rule would reach the limits.",
            );
        };
        let standing = if own.is_rule_proved {
            "is proved"
        } else {
            "was checked on small cases and is not proved for all of these"
        };
        let _ = write!(text, "Their answers come from {}, which {standing}", rule.title());
        // A case that got no valid answer was not counted by its basis.
        let searched = (own.large - own.by_rule).saturating_sub(own.failed_run.is_some().into());
        if searched > 0 {
            let _ = write!(text, "; where it is silent, {} come from a search", grouped(searched));
        }
        Some(text + ".")
    }

    /// A pass says little if a program that reads nothing would pass too.
    fn sameness(&self) -> Option<String> {
        let found = &self.findings;
        let is_same = !found.program.answers_differ && found.verdict() == Verdict::Holds;
        let answer = match found.program.first_answer.as_ref().filter(|_| is_same)? {
            Answer::Word(_) => format!("that for {}", listed(found.confirmed_outcomes())),
            numbers => numbers.to_string(),
        };
        Some(format!(
            "Every position had the same answer, {answer}, so a program that always gives it passes too; try other boards or parameters."
        ))
    }

    /// The sections on a program that is refuted.
    pub(in crate::verify) fn program_faults(&self, exam: &Exam, solver: Solver) -> Vec<String> {
        let found = &self.findings;
        let reproducers = found.program.reproducers();
        let Some((smallest, others)) = reproducers.split_first() else { return Vec::new() };
        let problem = &exam.program.problem;
        let mut sections = vec![self.smallest(exam, smallest), exhibit(smallest)];
        let is_first = found.program.first_case == Some(smallest.culprit.case.digest());
        let is_mute = smallest
            .failure()
            .is_some_and(|it| it.output.is_empty() && it.cause.starts_with("printed"));
        if is_first && smallest.lines == 1 || is_mute {
            sections.push(format_help(problem, smallest, is_first));
        }
        let SolvedCase { case, outcome, basis, .. } = &smallest.culprit;
        if *basis == Basis::Search && case.width() <= WIDEST_DRAWN {
            let example = Counterexample {
                arena: (*case.arena).clone(),
                position: case.position.clone(),
                claimed: None,
                actual: Some(verify::Assessment::outcome_only(*outcome)),
                line: None,
            };
            sections.push(self.best_play(&example, solver));
        }
        sections.extend(others.iter().filter(|it| it.failure().is_some()).map(|it| exhibit(it)));
        if problem.answers_in_words() && found.checked.iter().sum::<u64>() > 0 {
            sections.push(self.confusion());
        }
        sections
    }

    fn smallest(&self, exam: &Exam, reproducer: &Reproducer) -> String {
        let SolvedCase { case, actual, basis, .. } = &reproducer.culprit;
        let own = &self.findings.program;
        let title =
            if own.large > 0 { "Counterexample, shrunk" } else { "Smallest counterexample" };
        let drawn = if case.width() <= WIDEST_DRAWN {
            case.arena.drawn(&case.position)
        } else {
            case.line() + "\n"
        };
        let claimed = reproducer.answer().map_or("no valid answer".to_owned(), Answer::to_string);
        let mut text = format!("{title}: {drawn}\n    claimed  {claimed}\n    actual   {actual}");
        match (basis, &exam.large.rule) {
            (Basis::Line(line), Some(rule)) => {
                let line = &rule.lines[*line];
                let _ = write!(text, ", by line {}: {}", line.number, line.text);
                if !own.is_rule_proved && reproducer.answer().is_some() {
                    text += "\n\nOnly the rule says so: the case is too large to search, and the rule is not proved for all that was sent. Either may be wrong.";
                }
            }
            _ if own.large > 0 => text += ", by a search",
            _ => {}
        }
        text + "\n"
    }
}

fn exhibit(reproducer: &Reproducer) -> String {
    let Reproducer { input, lines, culprit, is_repeatable, .. } = reproducer;
    let failure = reproducer.failure();
    let mut text = match failure {
        Some(failure) => format!("On this input, the program {}:\n", failure.cause),
        None => "The program gives that answer on this input:\n".to_owned(),
    };
    if input.chars().count() <= LONGEST_INPUT {
        let _ = write!(text, "\n{input}");
    } else {
        let length = counted(input.len() as u64, "byte");
        let start = String::from_iter(input.chars().take(START_SHOWN));
        let _ =
            writeln!(text, "\n{start}...\n\nIt has {length}; --json gives all of it, as `input`.");
    }
    if !is_repeatable {
        text += "\nThat happened only in this batch and not again, so the program may depend on chance, timing or uninitialised memory.\n";
    } else if *lines > 1 {
        let remedy = match failure {
            Some(failure) if failure.timed_out => {
                "if it is only slow, raise --timeout or lower --batch"
            }
            _ => "look for state that is kept between cases, or a limit on their number",
        };
        let position = culprit.case.line();
        let _ = writeln!(
            text,
            "\nIt fails on {position} only as part of a batch, here of {lines} cases; {remedy}."
        );
    }
    let errors = failure.iter().flat_map(|failure| failure.errors.lines().rev());
    let last: Vec<&str> =
        errors.filter(|line| !line.trim().is_empty()).take(ERROR_LINES_SHOWN).collect();
    if !last.is_empty() {
        text += "\nIts standard error ends with:\n";
        for line in last.iter().rev() {
            let _ = writeln!(text, "    {}", line.replace(char::is_control, " "));
        }
    }
    text
}

/// For a fault that is likelier to lie in the format than in the method.
fn format_help(problem: &Problem, reproducer: &Reproducer, is_first: bool) -> String {
    let mut text =
        String::from(if is_first { "That was its very first case" } else { "It printed nothing" });
    let _ = writeln!(text, ", so it may expect another format.");
    let _ = writeln!(text, "It was sent {}.", printable(&problem.input_form()));
    let _ = write!(text, "For each case it should print {}", printable(&problem.answer_form()));
    let _ = match reproducer.failure() {
        Some(failure) if failure.output.is_empty() => writeln!(text, ", and it printed nothing."),
        Some(failure) => writeln!(text, ", and it printed `{}`.", failure.output),
        None => writeln!(text, "."),
    };
    text + "If it ...
    reads a count, one case, or all up to the end    --cases count, single or eof
    stops at a closing line                          --cases eof --last '0 0'
    reads other numbers, or counts from 0            --line 'xa - 1, ya - 1'
    prints other words, or a number                  --words First,Second or --answer depth
    reads or writes a file, or prints prompts        make it use standard input and output alone
"
}
