//! Where being stuck decides the game, the players race: each wants to have the more moves left,
//! or the fewer. How many a chip has when left alone is learned like a depth, and becomes a term.

use std::sync::Arc;

use super::domain::Domain;
use super::effort::{Effort, Luck};
use super::labels::Counter;
use super::layout::Writer;
use super::learn::{self, Budget, Learner, Pool};
use super::sketch::{Count, Label, Sketch};
use super::survey::Survey;
use super::terms::Terms;
use super::{boards, sample, stairs, wording};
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
        let sketch = stairs::step_by_step(&sketch);
        let writer = Writer::new(&alone, &own_terms, &sketch);
        let formula = by_cases(&writer, &sketch, wording::count);
        let left_over = by_cases(&writer, &sketch, wording::left_over);
        terms.definitions = writer.terms.definitions;
        for literal in sketch.lines.iter().flat_map(|line| &line.literals) {
            let feature = terms.translated(literal.feature, &own_terms);
            terms
                .landmarks
                .extend(feature.filter(|it| it.form.len() > 1 && !terms.landmarks.contains(it)));
        }
        if terms.terms.iter().any(|term| term.name == formula) {
            counts.push((chip, formula));
            continue;
        }
        let most = if game.stuck == Verdict::Previous { "most" } else { "fewest" };
        let meaning =
            format!("the {most} moves that {} can make on its own before it is stuck", chip.name);
        let name = terms.define(game, &format!("moves_{}", chip.name), &formula, &meaning);
        terms.add(name.clone(), 1.6, None, Some(0));
        // It tells how much ground the chip can give up before that costs a move.
        let meaning = format!("what the division for {name} leaves over");
        let spare = terms.define(game, &format!("spare_{}", chip.name), &left_over, &meaning);
        terms.add(spare, 1.5, None, Some(0));
        counts.push((chip, name));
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

/// One formula that gives `word` of whichever count the sketch claims.
fn by_cases(writer: &Writer, sketch: &Sketch, word: fn(&Terms, &Count) -> String) -> String {
    let value = |label: &Label| label.depth.map_or(String::new(), |it| word(&writer.terms, &it));
    let (mut cases, last) = (writer.claims(sketch, true), sketch.otherwise.as_ref().map(value));
    while cases.pop_if(|(label, _)| Some(value(label)) == last).is_some() {}
    let cases = cases.iter().map(|(label, condition)| format!("{condition} ? {} :", value(label)));
    let cases = Vec::from_iter(cases.chain(last));
    match cases.join(" ") {
        formula if formula.len() <= 70 => formula,
        _ => format!("(\n    {})", cases.join("\n    ")),
    }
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
    let boards = boards::first_boards(alone, effort);
    let mut examples = sample::examples(alone, &boards, &terms.formulas(&alone.game)?, effort)?;
    for truth in &mut examples.truths {
        let Some(depth) = &mut truth.depth else { return Ok(None) };
        *depth /= 2;
    }
    let mut rng = effort.rng(Luck::Tempo, 0);
    let counter = Counter::new(&terms, &survey, vec![alone.game.stuck]);
    let Some(labels) = counter.more_labels(&examples, &[], &mut rng, effort)? else {
        return Ok(None);
    };
    let mut learner =
        Learner::new(Pool::new(&terms, survey.periods(), &examples), &examples, labels, None, rng);
    if !learner.fit(Budget { revisions: MOST_REVISIONS, lines: learn::MOST_LINES }, effort)? {
        return Ok(None);
    }
    learner.polish(MOST_REVISIONS, effort)?;
    let sketch = learner.sketch();
    Ok((sketch.lines.len() <= MOST_LINES).then_some((terms, sketch)))
}
