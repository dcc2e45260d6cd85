//! Where being stuck decides the game, the players race: each wants to have the more moves left,
//! or the fewer. How many a chip has when left alone is learned like a depth, and becomes a term.

use std::sync::Arc;

use super::domain::Domain;
use super::labels::Counter;
use super::layout::Writer;
use super::learn::{Learner, Pool};
use super::sketch::{Label, Sketch};
use super::survey::Survey;
use super::terms::Terms;
use super::{Effort, tables, wording};
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Chip, Game, Move, Verdict};
use crate::position::Side;
use crate::table::Selection;

/// The revisions spent on one chip's count, and the most lines that it may take.
const MOST_REVISIONS: usize = 800;
const MOST_LINES: usize = 24;

/// Adds a term for each chip that can run out of moves, and one for the lead in the race.
pub fn add_terms(
    domain: &Domain,
    survey: &Survey,
    terms: &mut Terms,
    effort: &Effort,
) -> Result<()> {
    let game = &domain.game;
    if matches!(game.stuck, Verdict::Fixed(_)) || game.chips.iter().any(|chip| chip.owner.is_none())
    {
        return Ok(());
    }
    let mut counts = Vec::new();
    for (index, chip) in game.chips.iter().enumerate() {
        if survey.axes.iter().all(|axis| axis.heading[index] == 0) {
            continue;
        }
        let selection = Selection { turn: Some(Side::Alice), filter: None };
        let alone =
            Domain::new(&Arc::new(left_alone(game, chip)), selection, domain.settings.clone())?;
        let Some((own_terms, sketch)) = count_moves(&alone, terms, &effort.with_depth(true))?
        else {
            continue;
        };
        let writer = Writer::new(&alone, &own_terms, &sketch);
        let count = |label: &Label| {
            label.depth.as_ref().map_or(String::new(), |count| wording::count(&own_terms, count))
        };
        let claims = writer.claims(&sketch, true).into_iter();
        let mut cases: Vec<_> =
            claims.map(|(label, condition)| format!("{condition} ? {} :", count(label))).collect();
        cases.extend(sketch.otherwise.as_ref().map(count));
        let formula = match cases.join(" ") {
            formula if formula.len() <= 70 => formula,
            _ => format!("(\n    {})", cases.join("\n    ")),
        };
        terms.definitions = writer.terms.definitions;
        if terms.terms.iter().any(|term| term.name == formula) {
            counts.push((chip, formula));
        } else {
            let most = if game.stuck == Verdict::Previous { "most" } else { "fewest" };
            let meaning = format!(
                "the {most} moves that {} can make on its own before it is stuck",
                chip.name
            );
            let name = terms.define(game, &format!("moves_{}", chip.name), &formula, &meaning);
            terms.add(name.clone(), 1.3, None, Some(0));
            counts.push((chip, name));
        }
    }
    let of = |side| -> Vec<&str> {
        counts
            .iter()
            .filter(|(chip, _)| chip.owner == Some(side))
            .map(|(_, count)| count.as_str())
            .collect()
    };
    let [alices, bobs] = Side::BOTH.map(of);
    if !alices.is_empty() && !bobs.is_empty() {
        let formula = format!("{} - {}", alices.join(" + "), bobs.join(" - "));
        let name =
            terms.define(game, "lead", &formula, "how many more moves Alice has left than Bob");
        terms.add(name, 0.9, None, None);
    }
    Ok(())
}

/// A game in which Alice moves the chip and Bob passes, so that the depth is twice her moves.
fn left_alone(game: &Game, chip: &Chip) -> Game {
    let stay = [0, 0].map(Formula::constant);
    let pass = Move {
        by: vec![stay],
        reach: Some(Formula::constant(1)),
        only: None,
        jump: false,
        player: Some(Side::Bob),
    };
    let own = chip.moves.iter().map(|one| Move { player: Some(Side::Alice), ..one.clone() });
    let chip = Chip { name: chip.name.clone(), owner: None, moves: own.chain([pass]).collect() };
    Game { chips: vec![chip], ends: Vec::new(), together: [false; 2], ..game.clone() }
}

/// Its terms, whose definitions go on from those `known`, and a sketch that has the count as depth.
fn count_moves(alone: &Domain, known: &Terms, effort: &Effort) -> Result<Option<(Terms, Sketch)>> {
    let survey = Survey::of(alone, effort)?;
    let terms = Terms::of(alone, &survey, false, known.definitions.clone());
    let boards = tables::first_boards(alone, effort);
    let mut examples = tables::examples(alone, &boards, &terms.formulas(&alone.game)?, effort)?;
    for truth in &mut examples.truths {
        let Some(depth) = &mut truth.depth else { return Ok(None) };
        *depth /= 2;
    }
    let mut rng = effort.rng(5);
    let counter = Counter::new(&terms, &survey, vec![alone.game.stuck]);
    let Some(labels) = counter.more_labels(&examples, &[], &mut rng, effort)? else {
        return Ok(None);
    };
    let mut learner = Learner::new(Pool::new(&terms, &survey), examples, labels, rng);
    if !learner.fit(MOST_REVISIONS, effort)? {
        return Ok(None);
    }
    learner.polish(MOST_REVISIONS, effort)?;
    let sketch = learner.sketch();
    Ok((sketch.lines.len() <= MOST_LINES).then_some((terms, sketch)))
}
