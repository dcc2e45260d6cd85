//! Feature construction: the terms that a game suggests, and the tables that suit it. No other part
//! of the search knows what a chip is.

mod audition;
mod chips;
mod heaps;
mod patterns;
mod periods;
mod schema;

use std::sync::Arc;

use super::context::{SearchContext, Sought};
use super::language::Vocabulary;
use super::tables::{Domain, GivenRows, GivenTable, Teacher, Windows};
use crate::error::Result;
use crate::position::MAX_CHIPS;
use audition::{Separation, audition};
pub use chips::Cases;
use chips::{Boards, ChipsInView, Survey};

/// What a search for a domain starts from.
pub struct Suggestions {
    pub teacher: Arc<dyn Teacher>,
    pub terms: Vocabulary,
    /// Those that show in the tables.
    pub periods: Vec<i32>,
    /// How to split the domain, should it prove hard.
    pub cases: Option<Cases>,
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
                domain = chips::kept_to_strips(domain);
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
        let survey = Survey::unsolved(domain)?;
        chips::add_geometry(domain, &survey, ChipsInView::WholeGame, &mut terms);
        chip_heaps = chips::heaps(domain, &survey, &terms);
        first_slot = 2 * game.chips.len();
    }
    let mut stock = schema::add_slots(&*teacher, first_slot, &mut terms, context)?;
    stock.add_chips(chip_heaps);
    schema::add_params(domain, &mut terms);
    schema::add_lets(&*teacher, &mut terms, context)?;
    let periods = patterns::add_phases(&*teacher, &mut stock, &mut terms, context)?;
    patterns::add_extremes(&*teacher, &stock, &mut terms, context)?;
    audition(&*teacher, stock.candidates(&terms, &periods), &periods, &mut terms, context)?;
    Ok(Suggestions { teacher, terms, periods, cases: None })
}

fn for_plain_chips(
    mut boards: Boards,
    mut terms: Vocabulary,
    context: &SearchContext,
) -> Result<Suggestions> {
    let domain = &boards.domain;
    let survey = Survey::of(&boards, &context.with_goal(Sought::Outcome))?;
    let periods = survey.periods();
    let spacings = chips::add_geometry(domain, &survey, ChipsInView::WholeGame, &mut terms);
    schema::add_params(domain, &mut terms);
    schema::add_lets(&boards, &mut terms, context)?;
    let mut stock = heaps::Stock::default();
    stock.add_chips(chips::heaps(domain, &survey, &terms));
    stock.heaps.extend(spacings);
    if boards.is_lone() {
        patterns::add_extremes(&boards, &stock, &mut terms, context)?;
    }
    let candidates = stock.candidates(&terms, &periods);
    if audition(&boards, candidates, &periods, &mut terms, context)? == Separation::Partly {
        chips::add_tempo(domain, &survey, &mut terms, context)?;
    }
    let formulas = terms.formulas();
    boards.separable = chips::suits_sieve(&domain.game, &formulas).then(|| formulas.into());
    let cases = chips::cases(&boards, &survey);
    Ok(Suggestions { teacher: Arc::new(boards), terms, periods, cases })
}
