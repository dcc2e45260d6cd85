//! Reads the items of a case from tokens, whatever their spacing, and fills in what they leave out.

use super::Case;
use super::case::MAX_NUMBERS;
use super::draft::Draft;
use super::inputs::Inputs;
use super::items::Item;
use super::quantity::{Quantity, count_of, length_of};
use crate::error::{Result, bail, excerpt};
use crate::formula::{Formula, Var};
use crate::position::{column_slot, row_slot};
use crate::table::{integer, unwrapped};

pub const REMEDY: &str = "mend the input, or the game's [contest]";

#[derive(Clone)]
pub struct Tokens<'t> {
    pub rest: &'t str,
    /// Of the last token that was taken.
    pub line: usize,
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

/// The values that have been read so far.
#[derive(Clone)]
pub struct Reading {
    draft: Draft,
    told: Vec<Quantity>,
}

pub struct Reader<'a> {
    inputs: &'a Inputs<'a>,
    pub tokens: Tokens<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(inputs: &'a Inputs<'a>, text: &'a str) -> Self {
        Self { inputs, tokens: Tokens { rest: text, line: 1 } }
    }

    pub fn header(&mut self, items: &[Item]) -> Result<Reading> {
        let mut reading = Reading { draft: self.inputs.blank(), told: Vec::new() };
        items.iter().try_for_each(|&item| self.read(item, &mut reading))?;
        Ok(reading)
    }

    /// What the items of one case tell, with the header.
    pub fn row(&mut self, items: &[Item], header: &Reading) -> Result<Reading> {
        let mut reading = header.clone();
        items.iter().try_for_each(|&item| self.read(item, &mut reading))?;
        Ok(reading)
    }

    /// For a message.
    pub fn form(&self) -> String {
        format!("it should be {}", self.inputs.problem.input_form())
    }

    pub fn count(&mut self) -> Result<usize> {
        let count = self.number(&|| "the count of cases".to_owned())?;
        usize::try_from(count).or_else(|_| bail!("{count} is no count of cases; {}", self.form()))
    }

    /// Where cases have no count. It takes the closing line, if that comes next.
    pub fn has_case(&mut self) -> Result<bool> {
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
        let Some(token) = self.tokens.next() else {
            bail!("the input ends before {}; {}", what(), self.form());
        };
        Ok(token)
    }

    fn number(&mut self, what: &dyn Fn() -> String) -> Result<i64> {
        let token = self.token(what)?;
        let Some(number) = integer(unwrapped(token.as_bytes())) else {
            bail!(
                "`{}` is no whole number of 64 bits, and stands for {}; {}",
                excerpt(token),
                what(),
                self.form()
            );
        };
        Ok(number)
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
        let inputs = self.inputs;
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
            match value {
                Ok(value) => self.pin(input.quantity, value, reading)?,
                Err(error) => fault = fault.and(Err(error)),
            }
        }
        for input in untold.iter().filter(|it| is_side(it.var()) && it.pin().is_none()) {
            inputs.grow(&mut reading.draft, input.var());
        }
        fault
    }

    /// A list gets the value for each of its items.
    fn pin(&self, quantity: Quantity, value: i64, reading: &mut Reading) -> Result<()> {
        let Quantity::Value(var) = quantity else {
            self.inputs.set_item(&mut reading.draft, quantity, 0, value.min(MAX_NUMBERS as i64));
            return Ok(());
        };
        if let Some(count) = count_of(self.inputs.game(), var) {
            let length = self.eval(count, reading)?.clamp(0, MAX_NUMBERS as i64);
            reading.draft.resize(var, length as usize);
        }
        reading.draft.get_mut(var).fill(value);
        Ok(())
    }

    /// The case, if it is legal and keeps to the limits.
    pub fn case(&self, mut reading: Reading) -> Result<Case> {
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
