//! The variables of a query, and their ranges.

use crate::formula::{Binary, Formula, Lists, Var};
use crate::game::{Arena, Chip};
use crate::position::Columns;

/// The names of the board's height and width in a query.
pub const SIZE: [&str; 2] = ["h", "w"];
pub const TURN: &str = "turn";

/// One of the integers of a position. An end of its range that is `None` is open.
#[derive(Debug, Clone)]
pub struct StateVariable {
    /// Never a user's word, which might be read as SMT-LIB.
    pub name: String,
    /// The ends are in the board's size, the parameters and earlier variables.
    pub least: Option<Formula>,
    pub most: Option<Formula>,
}

/// The integers of a position, in order.
#[derive(Debug, Clone)]
pub struct StateSpace {
    pub variables: Vec<StateVariable>,
    pub columns: Columns,
    pub lists: Lists,
    /// The lists whose items ascend.
    pub sorted_slots: Vec<usize>,
    /// The parameters that may have any value from the arena's up, each with its name in a query.
    pub open_params: Vec<(usize, String)>,
    has_board: bool,
}

impl StateSpace {
    /// A variable for each column, whatever the arena's size. Chips go by their numbers: `x1`, `y1`,
    /// `x2`. The others are `v0`, `v1` and so on, and open parameters `p0`, `p1`.
    pub fn of(arena: &Arena, open_params: &[usize]) -> StateSpace {
        let game = &arena.game;
        let coordinate = |name: String, length: Var| {
            let last =
                Formula::var(length).binary(Binary::Add, &Formula::constant(game.origin - 1));
            StateVariable { name, least: Some(Formula::constant(game.origin)), most: Some(last) }
        };
        let mut variables = Vec::new();
        for chip in 0..game.chips.len() {
            assert_eq!(Chip::row(chip), Var::Slot(variables.len()));
            variables.push(coordinate(format!("x{}", chip + 1), Var::H));
            variables.push(coordinate(format!("y{}", chip + 1), Var::W));
        }
        for variable in &game.variables {
            for column in arena.columns.all_of(variable.slot) {
                let [least, most] = variable.range.clone();
                variables.push(StateVariable { name: format!("v{column}"), least, most });
            }
        }
        StateSpace {
            variables,
            columns: arena.columns.clone(),
            lists: arena.lists.clone(),
            sorted_slots: game
                .variables
                .iter()
                .filter(|it| it.is_sorted)
                .map(|it| it.slot)
                .collect(),
            open_params: open_params.iter().map(|&it| (it, format!("p{it}"))).collect(),
            has_board: game.has_board(),
        }
    }

    /// Whether each board has finitely many positions, so that nothing can fall for ever.
    pub fn is_finite(&self) -> bool {
        self.variables.iter().all(|variable| variable.least.is_some() && variable.most.is_some())
    }

    /// All that a model gives values to.
    pub fn names(&self) -> Vec<&str> {
        let variables = self.variables.iter().map(|variable| variable.name.as_str());
        let params = self.open_params.iter().map(|(_, name)| name.as_str());
        SIZE.into_iter()
            .filter(|_| self.has_board)
            .chain(params)
            .chain([TURN])
            .chain(variables)
            .collect()
    }
}
