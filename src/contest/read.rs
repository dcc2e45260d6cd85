//! A problem's input, read whatever its spacing.

use std::io::Read;

use super::case::MAX_NUMBERS;
use super::inputs::{
    Draft, InputFields, Quantity, count_of, is_list, length_of, measured_list, quantity_of,
};
use super::problem::Field;
use super::{Case, Problem};
use crate::error::{Error, Result, bail, excerpt};
use crate::formula::{Binary, Formula, Node, Var};
use crate::game::{Cases, Sweep};
use crate::position::{column_slot, row_slot};
use crate::table::{PlainText, integer, unreadable, unwrapped};
use crate::text::{check_length, check_text, counted, grouped};

const MAX_INPUT_BYTES: usize = 256 << 20;
const REMEDY: &str = "mend the input, or the game's [contest]";

/// What an item of `line` or `header` says.
#[derive(Clone, Copy)]
enum Item {
    /// The input has the variable plus this number.
    Number(Var, i64),
    List(Var),
    Length(Var),
    Cells(usize),
}

#[derive(Clone)]
struct Tokens<'t> {
    rest: &'t str,
    /// Of the last token that was taken.
    line: usize,
}

/// The values that have been read so far.
#[derive(Clone)]
struct Reading {
    draft: Draft,
    told: Vec<Quantity>,
}

struct Reader<'a> {
    inputs: InputFields<'a>,
    tokens: Tokens<'a>,
}

/// The legal cases of one run, which keep to the limits. `sweep` has what the input leaves out.
pub fn read_cases(
    problem: &Problem,
    sweep: &Sweep,
    name: &str,
    bytes: impl Read,
) -> Result<Vec<Case>> {
    let header = items(problem, &problem.header_fields)?;
    let case = items(problem, &problem.case_fields)?;
    let inputs = InputFields::new(problem, sweep)?;
    require_every_input(&inputs, &[&header[..], &case].concat())?;

    let mut content = Vec::new();
    let read = PlainText::new(bytes)
        .and_then(|text| text.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut content));
    read.map_err(|cause| unreadable(name, 1, &cause))?;
    check_length(name, "contest's input", content.len(), MAX_INPUT_BYTES)?;
    check_text(&content).map_err(|cause| Error::new(format!("{name}: {cause}")))?;
    let text = String::from_utf8_lossy(&content);

    let mut reader = Reader { inputs, tokens: Tokens { rest: &text, line: 1 } };
    let cases = reader.run(&header, &case);
    cases.map_err(|cause| Error::new(format!("{name}, line {}: {cause}", reader.tokens.line)))
}

fn items(problem: &Problem, rows: &[Vec<Field>]) -> Result<Vec<Item>> {
    let item = |field: &Field| {
        match field {
        Field::Cells(chip) => Ok(Item::Cells(*chip)),
        Field::Formula(formula) => item_of(problem, formula).ok_or_else(|| {
            Error::new(format!(
                "`{formula}` cannot be read from the input; to be read, each item of `line` must be a name, a name plus or minus a number, or `len(LIST)`"
            ))
        }),
    }
    };
    rows.iter().flatten().map(item).collect()
}

fn item_of(problem: &Problem, formula: &Formula) -> Option<Item> {
    if let Some(list) = measured_list(formula) {
        return Some(Item::Length(list));
    }
    Some(match (formula.nodes(), quantity_of(&problem.game, formula)) {
        (_, Some(Quantity::Value(var))) if is_list(&problem.game, var) => Item::List(var),
        (_, Some(Quantity::Value(var))) => Item::Number(var, 0),
        (
            &[Node::Var(var), Node::Const(added), Node::Binary(Binary::Add, ..)]
            | &[Node::Const(added), Node::Var(var), Node::Binary(Binary::Add, ..)],
            _,
        ) => Item::Number(var, added),
        (&[Node::Var(var), Node::Const(taken), Node::Binary(Binary::Subtract, ..)], _) => {
            Item::Number(var, taken.checked_neg()?)
        }
        _ => return None,
    })
    .filter(|_| !formula.uses(Var::Start))
}

/// Refuses a format that does not tell what the answer depends on.
fn require_every_input(inputs: &InputFields, items: &[Item]) -> Result<()> {
    let game = inputs.game();
    let gives = |item: &Item, quantity| match *item {
        Item::Number(var, _) => quantity == Quantity::Value(var),
        Item::List(list) => {
            quantity == Quantity::Value(list) || length_of(game, list) == Some(quantity)
        }
        Item::Length(list) => length_of(game, list) == Some(quantity),
        Item::Cells(chip) => {
            matches!(quantity, Quantity::Value(var) if game.chip_of(var) == Some(chip))
        }
    };
    let is_set = inputs.sweep.values_set();
    for input in inputs.all.iter().filter(|input| input.pin().is_none()) {
        let is_needed = match input.var() {
            Var::Slot(_) => true,
            Var::Param(param) => input.limit.is_some() && is_set[param].is_empty(),
            _ => false,
        };
        if is_needed && !items.iter().any(|item| gives(item, input.quantity)) {
            bail!(
                "`line` does not give `{0}`, and so leaves the answer open; add it, or pin it with a limit such as '{0}=0..0'",
                inputs.name(input.quantity)
            );
        }
    }
    Ok(())
}

impl<'t> Iterator for Tokens<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        let is_gap = |it: char| it.is_whitespace() || "\u{feff}\x1a".contains(it);
        let start = self.rest.find(|it| !is_gap(it))?;
        let (gap, rest) = self.rest.split_at(start);
        let (token, rest) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
        self.line += gap.matches('\n').count();
        self.rest = rest;
        Some(token)
    }
}

impl<'a> Reader<'a> {
    fn run(&mut self, header: &[Item], case: &[Item]) -> Result<Vec<Case>> {
        let contest = &self.inputs.problem.contest;
        let count = match contest.cases {
            Cases::Count => Some(self.count()?),
            Cases::Single => Some(1),
            Cases::Eof => None,
        };
        let mut shared = Reading { draft: self.inputs.blank(), told: Vec::new() };
        header.iter().try_for_each(|&item| self.read(item, &mut shared))?;
        let mut cases = Vec::new();
        let mut sums = vec![0i64; contest.totals.len()];
        while count.map_or_else(|| self.has_case(), |count| Ok(cases.len() < count))? {
            let unread = self.tokens.rest.len();
            let mut reading = shared.clone();
            case.iter().try_for_each(|&item| self.read(item, &mut reading))?;
            if self.tokens.rest.len() == unread && (count.is_none() || cases.len() >= MAX_NUMBERS) {
                bail!("a case is empty, so cases cannot be told apart; give `line` an item");
            }
            let case = self.case(reading)?;
            for (sum, total) in sums.iter_mut().zip(&contest.totals) {
                *sum = sum.saturating_add(case.number(&total.term)?);
                if *sum > total.most {
                    bail!(
                        "`{}` sums to {sum} here, past its total of {}; {REMEDY}",
                        total.term,
                        total.most
                    );
                }
            }
            cases.push(case);
            if let Some(most) = contest.max_cases.filter(|&most| cases.len() > most) {
                bail!(
                    "there are more cases than the {} of `max_cases`; {REMEDY}",
                    grouped(most as u64)
                );
            }
        }
        if let Some(token) = self.tokens.next() {
            bail!(
                "the input goes on with `{}` after {}; {}",
                excerpt(token),
                counted(cases.len() as u64, "case"),
                self.form()
            );
        }
        Ok(cases)
    }

    fn form(&self) -> String {
        format!("it should be {}", self.inputs.problem.input_form())
    }

    fn count(&mut self) -> Result<usize> {
        let count = self.number(&|| "the count of cases".to_owned())?;
        usize::try_from(count).or_else(|_| bail!("{count} is no count of cases; {}", self.form()))
    }

    /// Where cases have no count. It takes the closing line, if that comes next.
    fn has_case(&mut self) -> Result<bool> {
        let is_at_end = self.tokens.clone().next().is_none();
        let Some(last) = &self.inputs.problem.contest.last else { return Ok(!is_at_end) };
        let mut ahead = self.tokens.clone();
        if last.split_whitespace().all(|token| ahead.next() == Some(token)) {
            self.tokens = ahead;
            return Ok(false);
        }
        if is_at_end {
            bail!("the input ends without its closing line; add `{last}`");
        }
        Ok(true)
    }

    fn token(&mut self, what: &dyn Fn() -> String) -> Result<&'a str> {
        self.tokens
            .next()
            .map_or_else(|| bail!("the input ends before {}; {}", what(), self.form()), Ok)
    }

    fn number(&mut self, what: &dyn Fn() -> String) -> Result<i64> {
        let token = self.token(what)?;
        integer(unwrapped(token.as_bytes())).map_or_else(
            || {
                bail!(
                    "`{}` is no whole number of 64 bits, and stands for {}; {}",
                    excerpt(token),
                    what(),
                    self.form()
                )
            },
            Ok,
        )
    }

    fn read(&mut self, item: Item, reading: &mut Reading) -> Result<()> {
        match item {
            Item::Number(var, added) => {
                let name = self.quoted(var);
                let value = self.number(&|| name.clone())?.checked_sub(added);
                let Some(value) = value else { bail!("{name} is past 64 bits; {}", self.form()) };
                self.tell(Quantity::Value(var), value, reading)
            }
            Item::Length(list) => {
                let name = self.quoted(list);
                let length = self.number(&|| format!("the length of {name}"))?;
                self.tell_length(list, length, reading)
            }
            Item::List(list) => match self.inputs.problem.letters(list) {
                Some(letters) => self.read_word(list, letters, reading),
                None => self.read_lists(&[list], reading),
            },
            Item::Cells(chip) => {
                self.read_lists(&[row_slot(chip), column_slot(chip)].map(Var::Slot), reading)
            }
        }
    }

    fn quoted(&self, var: Var) -> String {
        format!("`{}`", self.inputs.name(Quantity::Value(var)))
    }

    fn tell(&self, quantity: Quantity, value: i64, reading: &mut Reading) -> Result<()> {
        let name = || self.inputs.name(quantity);
        if reading.told.contains(&quantity) {
            let earlier = self.inputs.item(&reading.draft, quantity, 0);
            if earlier != value {
                bail!("`{}` was {earlier}, and here is {value}; {}", name(), self.form());
            }
        }
        let most = match quantity {
            Quantity::Length(_) => Some(MAX_NUMBERS as i64),
            Quantity::Value(var) => (var == Var::Turn).then_some(1),
        };
        if let Some(most) = most.filter(|&most| !(0..=most).contains(&value)) {
            bail!("`{}` is {value}, and must be from 0 to {most}; {}", name(), self.form());
        }
        self.inputs.set_item(&mut reading.draft, quantity, 0, value);
        reading.told.push(quantity);
        Ok(())
    }

    fn tell_length(&self, list: Var, length: i64, reading: &mut Reading) -> Result<()> {
        if let Some(quantity) = length_of(self.inputs.game(), list) {
            return self.tell(quantity, length, reading);
        }
        let own = self.length(list, reading)?;
        if own as i64 != length {
            bail!("{} has {own} items, and here {length}; {}", self.quoted(list), self.form());
        }
        Ok(())
    }

    /// The numbers in a list, as far as the input has told.
    fn length(&self, list: Var, reading: &mut Reading) -> Result<usize> {
        // A pin that fails now may be waiting for a later input.
        let _ = self.fill_in(reading);
        let Some(count) = count_of(self.inputs.game(), list) else {
            return Ok(reading.draft.get(list).len());
        };
        let length = self.eval(count, reading)?;
        match usize::try_from(length) {
            Ok(length @ ..=MAX_NUMBERS) => Ok(length),
            _ => bail!("{} cannot have {length} items; {}", self.quoted(list), self.form()),
        }
    }

    fn eval(&self, formula: &Formula, reading: &Reading) -> Result<i64> {
        self.inputs
            .eval(formula, &reading.draft)
            .map_err(|fault| fault.explain(formula, "this case"))
    }

    /// Lists of one length, an item of each in turn.
    fn read_lists(&mut self, lists: &[Var], reading: &mut Reading) -> Result<()> {
        let length = self.length(lists[0], reading)?;
        let name = self.quoted(lists[0]);
        lists.iter().for_each(|&list| reading.draft.get_mut(list).clear());
        for item in 1..=length {
            for &list in lists {
                let value = self.number(&|| format!("item {item} of the {length} in {name}"))?;
                reading.draft.get_mut(list).push(value);
            }
        }
        reading.told.extend(lists.iter().copied().map(Quantity::Value));
        Ok(())
    }

    fn read_word(&mut self, list: Var, letters: &[char], reading: &mut Reading) -> Result<()> {
        let name = self.quoted(list);
        let word = self.token(&|| name.clone())?;
        let value = |letter: char| match letters.iter().position(|&known| known == letter) {
            Some(value) => Ok(value as i64),
            None => bail!(
                "{name} has {letter:?}, and its letters are `{}`; {}",
                String::from_iter(letters),
                self.form()
            ),
        };
        let values: Vec<i64> = word.chars().map(value).collect::<Result<_>>()?;
        self.tell_length(list, values.len() as i64, reading)?;
        *reading.draft.get_mut(list) = values.into();
        reading.told.push(Quantity::Value(list));
        Ok(())
    }

    /// Gives what the input leaves out its pinned value, and the board its size.
    fn fill_in(&self, reading: &mut Reading) -> Result<()> {
        let inputs = &self.inputs;
        let untold =
            Vec::from_iter(inputs.all.iter().filter(|it| !reading.told.contains(&it.quantity)));
        let is_side = |var| matches!(var, Var::H | Var::W);
        let mut fault = Ok(());
        for input in &untold {
            let var = input.var();
            let value = match input.pin() {
                Some(pin) => self.eval(pin, reading),
                None if is_side(var) => inputs
                    .usual_size(&reading.draft)
                    .map(|it| if var == Var::H { it.h } else { it.w }),
                None => continue,
            };
            match (value, input.quantity) {
                (Err(error), _) => fault = fault.and(Err(error)),
                (Ok(value), Quantity::Length(_)) => {
                    inputs.set_item(
                        &mut reading.draft,
                        input.quantity,
                        0,
                        value.min(MAX_NUMBERS as i64),
                    );
                }
                (Ok(value), _) => {
                    if let Some(count) = count_of(inputs.game(), var) {
                        let length = self.eval(count, reading)?.clamp(0, MAX_NUMBERS as i64);
                        reading.draft.resize(var, length as usize);
                    }
                    reading.draft.get_mut(var).fill(value);
                }
            }
        }
        for input in untold.iter().filter(|it| is_side(it.var()) && it.pin().is_none()) {
            inputs.grow(&mut reading.draft, input.var());
        }
        fault
    }

    fn case(&self, mut reading: Reading) -> Result<Case> {
        self.fill_in(&mut reading)?;
        let is_told = |slot| reading.told.contains(&Quantity::Value(Var::Slot(slot)));
        let case = self.inputs.case(&reading.draft, is_told)?;
        for (slot, &length) in case.arena.lists.lengths.iter().enumerate() {
            if is_told(slot) && reading.draft.get(Var::Slot(slot)).len() != length {
                let name = self.quoted(Var::Slot(slot));
                bail!("the length of {name} comes after its items; in `line`, put it before them");
            }
        }
        if let Some(breach) = self.inputs.problem.breach(&case)? {
            bail!("this case breaks the problem's promises: {breach}; {REMEDY}");
        }
        case.arena.require_legal(&case.position).map(|()| case)
    }
}
