//! The input of one run of a problem, read and checked.

use std::io::Read;

use super::inputs::Inputs;
use super::items::{Item, items, require_every_input};
use super::reader::{REMEDY, Reader, Reading};
use super::{Case, Problem};
use crate::error::{Error, Result, bail, excerpt};
use crate::game::{Cases, Contest, Sweep, Total};
use crate::table::{PlainText, unreadable};
use crate::text::{check_length, check_text, counted, grouped};

const MAX_INPUT_BYTES: usize = 256 << 20;

/// Legal cases, which keep to the limits. They are held as text and read again one at a time, since
/// a case takes far more memory than its line.
pub struct RunInput<'p> {
    inputs: Inputs<'p>,
    header: Vec<Item>,
    row: Vec<Item>,
    text: String,
}

/// One pass over the cases.
struct Pass<'r> {
    run: &'r RunInput<'r>,
    /// The cases that are due, if that is known, and those so far.
    count: Option<usize>,
    cases: usize,
    header: Reading,
    /// By total.
    sums: Vec<i64>,
}

/// `sweep` has what the input leaves out, and errors call the input `name`.
pub fn read_cases<'p>(
    problem: &'p Problem,
    sweep: &'p Sweep,
    name: &str,
    bytes: impl Read,
) -> Result<RunInput<'p>> {
    let header = items(problem, &problem.header_fields)?;
    let row = items(problem, &problem.case_fields)?;
    let inputs = Inputs::new(problem, sweep)?;
    require_every_input(&inputs, &[&header[..], &row].concat())?;
    let run = RunInput { inputs, header, row, text: read_text(name, bytes)? };

    let mut reader = Reader::new(&run.inputs, &run.text);
    if let Err(cause) = run.check(&mut reader) {
        bail!("{name}, line {}: {cause}", reader.tokens.line);
    }
    Ok(run)
}

impl RunInput<'_> {
    pub fn iter(&self) -> impl Iterator<Item = Case> {
        const CHECKED: &str = "the same text has been read before";
        let mut reader = Reader::new(&self.inputs, &self.text);
        let mut pass = Pass::begin(self, &mut reader).expect(CHECKED);
        std::iter::from_fn(move || pass.next_case(&mut reader).expect(CHECKED)).fuse()
    }

    fn check(&self, reader: &mut Reader) -> Result<()> {
        let mut pass = Pass::begin(self, reader)?;
        if pass.count.is_none() {
            check_limit(fewest_cases(&self.row, &self.inputs.problem.contest, reader))?;
        }
        while pass.next_case(reader)?.is_some() {}
        if let Some(token) = reader.tokens.next() {
            let cases = counted(pass.cases as u64, "case");
            bail!("the input goes on with `{}` after {cases}; {}", excerpt(token), reader.form());
        }
        Ok(())
    }
}

impl<'r> Pass<'r> {
    fn begin(run: &'r RunInput, reader: &mut Reader) -> Result<Self> {
        let contest = &run.inputs.problem.contest;
        let count = match contest.cases {
            Cases::Count => Some(reader.count()?),
            Cases::Single => Some(1),
            Cases::Eof => None,
        };
        count.map(check_limit).transpose()?;
        let header = reader.header(&run.header)?;
        Ok(Self { run, count, cases: 0, header, sums: vec![0; contest.totals.len()] })
    }

    fn next_case(&mut self, reader: &mut Reader) -> Result<Option<Case>> {
        let problem = self.run.inputs.problem;
        if !self.count.map_or_else(|| reader.has_case(), |count| Ok(self.cases < count))? {
            return Ok(None);
        }
        let unread = reader.tokens.rest.len();
        let reading = reader.row(&self.run.row, &self.header)?;
        if reader.tokens.rest.len() == unread && self.count.is_none() {
            bail!("a case is empty, so cases cannot be told apart; give `line` an item");
        }
        let case = reader.case(reading)?;
        if let Some(at) = problem.add_to_totals(&case, &mut self.sums)? {
            let Total { term, most } = &problem.contest.totals[at];
            bail!("`{term}` sums to {} here, past its total of {most}; {REMEDY}", self.sums[at]);
        }
        self.cases += 1;
        check_count(&problem.contest, self.cases).map(|()| Some(case))
    }
}

/// Counting tokens is far quicker than reading cases, but tells nothing where a case has a list.
fn fewest_cases(row: &[Item], contest: &Contest, reader: &Reader) -> usize {
    if !row.iter().all(|item| matches!(item, Item::Number(..) | Item::Length(_))) {
        return 0;
    }
    let closing = contest.last.as_ref().map_or(0, |last| last.split_whitespace().count());
    reader.tokens.clone().count().saturating_sub(closing).checked_div(row.len()).unwrap_or(0)
}

fn read_text(name: &str, bytes: impl Read) -> Result<String> {
    let mut content = Vec::new();
    let read = PlainText::new(bytes)
        .and_then(|text| text.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut content));
    read.map_err(|cause| unreadable(name, 1, &cause))?;
    check_length(name, "contest's input", content.len(), MAX_INPUT_BYTES)?;
    check_text(&content).map_err(|cause| Error::new(format!("{name}: {cause}")))?;
    Ok(String::from_utf8(content).expect("it has been checked to be text"))
}

fn check_count(contest: &Contest, cases: usize) -> Result<()> {
    if let Some(most) = contest.max_cases.filter(|&most| cases > most) {
        bail!("there are more cases than the {} of `max_cases`; {REMEDY}", grouped(most as u64));
    }
    check_limit(cases)
}

fn check_limit(cases: usize) -> Result<()> {
    if cases > Contest::MAX_CASES {
        let most = grouped(Contest::MAX_CASES as u64);
        bail!("there are more cases than the limit of {most}; split the input");
    }
    Ok(())
}
