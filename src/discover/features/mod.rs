//! Feature construction: the terms that a game suggests, and the teacher that suits it.

mod chips;
mod heaps;
mod patterns;
mod periods;
mod schema;
mod selection;

use std::sync::Arc;

use super::context::{SearchContext, Sought};
use super::language::Vocabulary;
use super::tables::chips::{Boards, kept_to_strips};
use super::tables::{Domain, GivenRows, GivenTable, Teacher, Windows};
use crate::error::Result;
use crate::position::{MAX_CHIPS, row_slot};
pub use chips::SizeCases;
use chips::{BoardAnalysis, ChipsInView};
use selection::{Separation, select_terms};

/// What a search for a domain starts from.
pub struct Suggestions {
    pub teacher: Arc<dyn Teacher>,
    pub terms: Vocabulary,
    /// Those that show in the tables.
    pub periods: Vec<i32>,
    /// How to split the domain, should it prove hard.
    pub cases: Option<SizeCases>,
}

/// The values come from the `given` rows, if there are any, and otherwise from solving.
pub fn suggest(
    domain: &Domain,
    given: Option<&GivenRows>,
    context: &SearchContext,
) -> Result<Suggestions> {
    let game = &domain.game;
    let mut terms = Vocabulary::new(game.position_scope());
    schema::add_turn(domain, &mut terms);
    let mut domain = domain.clone();
    let teacher: Arc<dyn Teacher> = match given {
        Some(rows) => Arc::new(GivenTable::new(domain, rows, context.goal())),
        None => {
            if game.has_board() {
                domain = kept_to_strips(domain);
            }
            if game.general_key.is_none() {
                return for_plain_chips(Boards::new(domain, context)?, terms, context);
            }
            Arc::new(Windows::new(domain, context)?)
        }
    };
    let domain = teacher.domain();
    // Like chips and chips that can be removed are just variables, with no walls or gaps.
    let has_geometry = (1..=MAX_CHIPS).contains(&game.chips.len())
        && !game.removes
        && game.chips.iter().all(|chip| chip.count.is_none());
    let mut chip_heaps = Vec::new();
    let mut first_slot = 0;
    if has_geometry {
        let analysis = BoardAnalysis::without_tables(domain)?;
        chips::add_geometry(domain, &analysis, ChipsInView::WholeGame, &mut terms);
        chip_heaps = chips::heaps(domain, &analysis, &terms);
        first_slot = row_slot(game.chips.len());
    }
    let mut heap_set = schema::add_slots(&*teacher, first_slot, &mut terms, context)?;
    heap_set.add_chips(chip_heaps);
    schema::add_params(domain, &mut terms);
    schema::add_lets(&*teacher, &mut terms, context)?;
    let periods = patterns::add_phases(&*teacher, &mut heap_set, &mut terms, context)?;
    patterns::add_extremes(&*teacher, &heap_set, &mut terms, context)?;
    select_terms(&*teacher, heap_set.candidates(&terms, &periods), &periods, &mut terms, context)?;
    Ok(Suggestions { teacher, terms, periods, cases: None })
}

fn for_plain_chips(
    boards: Boards,
    mut terms: Vocabulary,
    context: &SearchContext,
) -> Result<Suggestions> {
    let domain = &boards.domain;
    let analysis = BoardAnalysis::of(&boards, &context.with_goal(Sought::Outcome))?;
    let periods = analysis.periods();
    let spacings = chips::add_geometry(domain, &analysis, ChipsInView::WholeGame, &mut terms);
    schema::add_params(domain, &mut terms);
    schema::add_lets(&boards, &mut terms, context)?;
    let mut heap_set = heaps::HeapSet::default();
    heap_set.add_chips(chips::heaps(domain, &analysis, &terms));
    heap_set.heaps.extend(spacings);
    if boards.is_lone() {
        patterns::add_extremes(&boards, &heap_set, &mut terms, context)?;
    }
    let candidates = heap_set.candidates(&terms, &periods);
    if select_terms(&boards, candidates, &periods, &mut terms, context)? == Separation::Partly {
        chips::add_tempo(domain, &analysis, &mut terms, context)?;
    }
    let cases = chips::cases(&boards, &analysis);
    let teacher = Arc::new(boards.with_terms(terms.formulas()));
    Ok(Suggestions { teacher, terms, periods, cases })
}
