//! Where being stuck decides the game, the players race: each wants to have the more moves left,
//! or the fewer. How many a chip has when left alone is learned like a depth, and becomes a term.

use std::sync::Arc;

use super::analysis::BoardAnalysis;
use super::geometry::{self, ChipsInView};
use crate::discover::context::{RngStream, SearchContext, Sought};
use crate::discover::features::schema;
use crate::discover::language::{
    AmountFormula, ClassLabel, DecisionList, Expression, Head, Vocabulary,
};
use crate::discover::learn::{AmountFitter, FeaturePool, FitLimits, Learner, MOST_CLAUSES};
use crate::discover::print::{ListPrinter, wording};
use crate::discover::tables::Domain;
use crate::discover::tables::chips::{Boards, Dimension, sample, settings};
use crate::error::Result;
use crate::formula::{Binary, Formula, Node, NodeId};
use crate::game::{Capturing, Chip, Game, Slide, Winner};
use crate::position::Side;
use crate::table::Selection;

/// The revisions spent on one chip's count, and the most lines that it may take.
const MOST_REVISIONS: usize = 800;
const LONGEST_COUNT: usize = 24;
/// A longer count has a line for each of its cases.
const WIDEST_COUNT: usize = 70;
const LEAD_COST: f32 = 0.9;
const SPARE_COST: f32 = 1.5;
const MOVES_COST: f32 = 1.6;

/// Adds a term for each chip that can run out of moves, and one for the lead in the race.
pub fn add_terms(
    domain: &Domain,
    analysis: &BoardAnalysis,
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<()> {
    let game = &domain.game;
    let is_race = !matches!(game.stuck, Winner::Fixed(_))
        && game.chips.iter().all(|chip| chip.owner.is_some());
    // A count is carried over to the chip node by node, which takes formulas without lists.
    if !is_race || domain.swept_params().any(|param| game.params[param].is_list()) {
        return Ok(());
    }
    let mut counts = Vec::new();
    for (index, chip) in game.chips.iter().enumerate() {
        if analysis.axes.iter().all(|axis| axis.heading[index] == 0) {
            continue;
        }
        counts.extend(add_count(domain, index, terms, context)?.map(|count| (chip.owner, count)));
    }
    let [alices, bobs] = Side::BOTH.map(|side| {
        let own = counts.iter().filter(|(owner, _)| *owner == Some(side));
        Vec::from_iter(own.map(|(_, count)| count.clone()))
    });
    if !alices.is_empty() && !bobs.is_empty() {
        let lead =
            bobs.iter().fold(Expression::fold(Binary::Add, alices, 0), |lead, it| lead.minus(it));
        let lead = terms.define("lead", lead, "how many more moves Alice has left than Bob");
        terms.add(lead, LEAD_COST, None, None);
    }
    Ok(())
}

/// Adds the terms for the moves that one chip has left, and gives their count if it is found.
fn add_count(
    domain: &Domain,
    index: usize,
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<Option<Expression>> {
    let game = &domain.game;
    let chip = &game.chips[index];
    let selection = Selection { turn: Some(Side::Alice), filter: None };
    let alone = Arc::new(left_alone(game, chip));
    let alone = Domain::new(&alone, selection, domain.assignments.clone(), &domain.common)?;
    let alone = Boards::new(alone, context)?;
    let counted = count_moves(&alone, index, terms, &context.with_goal(Sought::Depth))?;
    let Some((own_terms, list)) = counted else { return Ok(None) };

    let printer = ListPrinter::new(&own_terms, &list);
    let count = by_cases(&printer, &list, |it| {
        own_terms.amount(it).with_text(wording::amount(&own_terms, it))
    });
    let spare = by_cases(&printer, &list, |it| left_over(&own_terms, it));
    terms.definitions = printer.terms.definitions;
    for literal in list.literals() {
        if let Some(feature) = terms.translated(literal.feature, &own_terms)
            && feature.form.len() > 1
        {
            terms.add_landmark(feature);
        }
    }
    if let Some(term) = terms.find(&count) {
        return Ok(Some(terms[term].value.clone()));
    }
    let most = if game.stuck == Winner::Previous { "most" } else { "fewest" };
    let meaning =
        format!("the {most} moves that {} can make on its own before it is stuck", chip.name);
    let moves = terms.define(&format!("moves_{}", chip.name), count, &meaning);
    terms.add(moves.clone(), MOVES_COST, None, Some(0));
    let meaning = format!("what the division for {} leaves over", moves.text());
    let spare = terms.define(&format!("spare_{}", chip.name), spare, &meaning);
    terms.add(spare, SPARE_COST, None, Some(0));
    Ok(Some(moves))
}

/// The remainder of the count's division: the ground that a chip can give up at no cost in moves.
fn left_over(
    terms: &Vocabulary,
    &AmountFormula { form, shift, divisor, .. }: &AmountFormula,
) -> Expression {
    if divisor == 1 {
        return Expression::number(0);
    }
    terms.residue(form, shift, divisor).with_text(wording::residue(terms, form, shift, divisor))
}

/// The `value_of` whichever count the list claims. It has a text, and so has the result.
fn by_cases(
    printer: &ListPrinter,
    list: &DecisionList,
    value_of: impl Fn(&AmountFormula) -> Expression,
) -> Expression {
    let value = |label: &ClassLabel| label.amount.as_ref().map_or(Expression::number(0), &value_of);
    let last = list.default.as_ref().map_or(Expression::number(0), value);
    let mut list = list.clone();
    while list.clauses.pop_if(|clause| value(&clause.label) == last).is_some() {}

    let worded = |(label, condition): (&ClassLabel, String)| {
        format!("{condition} ? {} :", value(label).text())
    };
    let mut cases = Vec::from_iter(printer.claims(&list, true).into_iter().map(worded));
    cases.push(last.text().to_owned());
    let text = match cases.join(" ") {
        text if text.len() <= WIDEST_COUNT => text,
        _ => format!("(\n    {})", cases.join("\n    ")),
    };
    let mut uses = printer.uses(&list);
    uses.extend(&last.uses);
    uses.extend(list.clauses.iter().flat_map(|clause| value(&clause.label).uses));
    let whole = list.clauses.iter().rfold(last, |later, clause| {
        printer.terms.condition(&clause.literals).select(&value(&clause.label), &later)
    });
    Expression { formula: whole.formula.with_text(text), uses }
}

/// A formula about one chip, for the game in which that chip is alone.
fn on_its_own(formula: &Formula, chip: usize) -> Formula {
    let renamed = |var| {
        Dimension::BOTH
            .into_iter()
            .find(|axis| axis.coordinate(chip) == var)
            .map_or(var, |axis| axis.coordinate(0))
    };
    Formula::built(|builder| {
        let mut ids: Vec<NodeId> = Vec::new();
        for &node in formula.nodes() {
            let new = |old: NodeId| ids[old.index()];
            ids.push(builder.add(match node {
                Node::Var(var) => Node::Var(renamed(var)),
                Node::Unary(op, a) => Node::Unary(op, new(a)),
                Node::Binary(op, a, b) => Node::Binary(op, new(a), new(b)),
                Node::Select(a, b, c) => Node::Select(new(a), new(b), new(c)),
                _ => node,
            }));
        }
        ids[formula.root().index()]
    })
}

/// A game in which Alice moves the chip and Bob passes, so that the depth is twice her moves.
fn left_alone(game: &Game, chip: &Chip) -> Game {
    let stay = [0, 0].map(Formula::constant);
    let pass = Slide {
        by: vec![stay],
        reach: Some(Formula::constant(1)),
        only: None,
        jump: false,
        player: Some(Side::Bob),
        capturing: Capturing::May,
        condition: None,
        effect: None,
    };
    let own = chip.moves.iter().map(|one| Slide { player: Some(Side::Alice), ..one.clone() });
    let chip = Chip { owner: None, moves: own.chain([pass]).collect(), ..chip.clone() };
    Game { chips: vec![chip], ends: Vec::new(), together: [false; 2], ..game.clone() }
}

/// The chip's terms, whose definitions go on from those `known`, and a decision list that has the
/// count as its depth.
fn count_moves(
    alone: &Boards,
    chip: usize,
    known: &Vocabulary,
    context: &SearchContext,
) -> Result<Option<(Vocabulary, DecisionList)>> {
    let analysis = BoardAnalysis::of(alone, context)?;
    let mut terms = known.without_terms();
    geometry::add_terms(&alone.domain, &analysis, ChipsInView::Chip(chip), &mut terms);
    schema::add_params(&alone.domain, &mut terms);
    let formulas = Vec::from_iter(terms.formulas().iter().map(|it| on_its_own(it, chip)));
    let settings = settings::first_boards(alone, context)?;
    let mut examples = sample::examples(alone, &settings, &formulas, usize::MAX, context)?;
    for truth in &mut examples.truths {
        let Some(depth) = &mut truth.amount else { return Ok(None) };
        *depth /= 2;
    }
    let mut rng = context.rng(RngStream::Tempo, 0);
    let amount_fitter = AmountFitter::new(
        &terms,
        &analysis.periods(),
        vec![Head::Winner(alone.domain.game.stuck)],
        context,
    )?;
    let labelling = amount_fitter.more_labels(&examples, &[], &mut rng, context)?;
    if !labelling.is_complete || labelling.labels.is_empty() {
        return Ok(None);
    }
    let mut learner = Learner::new(
        FeaturePool::new(&terms, analysis.periods(), &examples),
        &examples,
        labelling.labels,
        None,
        rng,
        context,
    );
    if !learner.fit(FitLimits { revisions: MOST_REVISIONS, clauses: MOST_CLAUSES }, context)? {
        return Ok(None);
    }
    learner.minimise(MOST_REVISIONS, context)?;
    let list = learner.decision_list();
    Ok((list.clauses.len() <= LONGEST_COUNT).then_some((terms, list)))
}
