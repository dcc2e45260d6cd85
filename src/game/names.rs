//! The names that each of a game's formulas may use.

use super::{Common, Game};
use crate::formula::{Binary, Formula, Scope, Var};
use crate::position::Side;

impl Common {
    /// The names of the columns that tell settings apart.
    pub fn names(&self, game: &Game) -> Vec<String> {
        let size = ["h", "w"].into_iter().filter(|_| self.has_board);
        let params = game.params.iter().enumerate().filter(|&(at, _)| self.has_column(at));
        size.chain(params.map(|(_, param)| param.name.as_str())).map(String::from).collect()
    }
}

impl Game {
    /// The names of the slots, in table order.
    pub fn coordinate_names(&self) -> Vec<String> {
        self.schema.names().map(String::from).collect()
    }

    /// The slots as variables, in table order.
    pub fn coordinate_vars(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.schema.slots().len()).map(Var::Slot)
    }

    /// The names that tell settings apart where no list is swept: `h`, `w` and the parameters.
    pub fn board_names(&self) -> Vec<String> {
        self.common.names(self)
    }

    /// The names in a line of input: the setting's, and then the slots'.
    pub fn line_names(&self) -> Vec<String> {
        [self.board_names(), self.coordinate_names()].concat()
    }

    /// `h`, `w`, the parameters, `turn`, every slot, the lets and `start`.
    pub fn position_scope(&self) -> Scope {
        let mut scope = Scope::default();
        if self.has_board() {
            scope = scope.with("h", Var::H).with("w", Var::W);
        }
        let add = |scope: Scope, (name, is_list, var): (&String, bool, Var)| {
            if is_list { scope.with_list(name, var) } else { scope.with(name, var) }
        };
        let params = self.params.iter().enumerate();
        scope = params.map(|(at, it)| (&it.name, it.is_list(), Var::Param(at))).fold(scope, add);
        scope = scope.with("turn", Var::Turn);
        let slots = self.schema.slots().iter().enumerate();
        scope = slots.map(|(at, it)| (&it.name, it.is_list, Var::Slot(at))).fold(scope, add);
        for (name, formula) in &self.lets {
            scope = scope.with_let(name, formula.clone());
        }
        let start = match self.start {
            Some(_) => Formula::var(Var::Start),
            None => Formula::var(Var::Turn)
                .binary(Binary::Equal, &Formula::constant(Side::Alice as i64)),
        };
        scope.with_soft("start", start)
    }

    /// Those of them that do not depend on the position.
    pub fn board_scope(&self) -> Scope {
        self.position_scope().hiding(
            |var| !matches!(var, Var::H | Var::W | Var::Param(_)),
            |name| format!("`{name}` is not known here, since this key does not see the position"),
        )
    }

    /// The position's; `why` is for whoever uses what a solve tells.
    pub fn unsolved_scope(&self, why: &str) -> Scope {
        let is_solved = |var| matches!(var, Var::Outcome | Var::Depth | Var::Grundy | Var::Score);
        self.solved_scope().hiding(is_solved, |_| why.to_owned())
    }

    /// The position's, and what a solve tells: `outcome`, `depth`, `grundy` and `score`.
    pub fn solved_scope(&self) -> Scope {
        let scope = self.position_scope().with("outcome", Var::Outcome);
        let scope = scope.with("depth", Var::Depth).with("grundy", Var::Grundy);
        if self.is_scoring() { scope.with_soft("score", Formula::var(Var::Score)) } else { scope }
    }
}
