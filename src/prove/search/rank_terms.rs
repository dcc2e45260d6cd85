//! The terms out of which ranks are guessed: gaps between chips, and distances to the edges.

use crate::formula::{Binary, Formula, Scope, Unary, Var};
use crate::game::{Chip, Game};

/// Makes one term of a quantity along the rows and its like along the columns.
type Join<'a> = &'a dyn Fn(&Formula, &Formula) -> Formula;

/// The simplest first.
pub fn rank_terms(game: &Game) -> Vec<Formula> {
    let plain = game.position_scope();
    let axes = [AxisTerms::rows(game), AxisTerms::columns(game)];
    let is_high = Formula::var(Var::W).binary(Binary::Less, &Formula::var(Var::H));
    // A tree has no `>`, so the parts that read better with one are given their spelling.
    let rooms = axes.iter().flat_map(|axis| axis.rooms(&plain));
    let spelt = rooms.chain([is_high.clone().with_text("h > w")]);
    let scope = spelt.fold(plain.clone(), |scope, part| scope.with_let(part.to_string(), part));

    let joins: [Join; 7] = [
        &|rows, columns| rows.binary(Binary::Add, columns),
        &|rows, _| rows.clone(),
        &|_, columns| columns.clone(),
        &|rows, columns| rows.binary(Binary::Max, columns),
        &|rows, columns| rows.binary(Binary::Min, columns),
        &|rows, columns| select(&is_high, rows, columns),
        &|rows, columns| select(&is_high, columns, rows),
    ];
    let [rows, columns] = axes.map(|axis| axis.quantities(&plain));
    let both_axes = || rows.iter().zip(&columns);
    let terms =
        joins.iter().flat_map(|join| both_axes().map(|(rows, columns)| join(rows, columns)));
    terms.map(|term| term.printed(&scope)).collect()
}

fn select(condition: &Formula, then: &Formula, otherwise: &Formula) -> Formula {
    Formula::built(|builder| {
        let [condition, then, otherwise] =
            [condition, then, otherwise].map(|it| builder.import(it));
        builder.select(condition, then, otherwise)
    })
}

fn total(terms: &[Formula]) -> Formula {
    let sum = terms.iter().cloned().reduce(|sum, term| sum.binary(Binary::Add, &term));
    sum.unwrap_or(Formula::constant(0))
}

/// Makes the quantities along the rows, or along the columns.
struct AxisTerms {
    /// By chip.
    coordinates: Vec<Formula>,
    length: Formula,
    origin: i64,
    wraps: bool,
}

impl AxisTerms {
    fn rows(game: &Game) -> AxisTerms {
        AxisTerms::new(game, Chip::row, Var::H, game.wrap.rows)
    }

    fn columns(game: &Game) -> AxisTerms {
        AxisTerms::new(game, Chip::column, Var::W, game.wrap.columns)
    }

    fn new(game: &Game, coordinate: fn(usize) -> Var, length: Var, wraps: bool) -> AxisTerms {
        let coordinates = (0..game.chips.len()).map(coordinate).map(Formula::var).collect();
        AxisTerms { coordinates, length: Formula::var(length), origin: game.origin, wraps }
    }

    /// In the same order for both axes.
    fn quantities(&self, scope: &Scope) -> Vec<Formula> {
        let gaps = self.gaps();
        let rooms = self.rooms(scope);
        let mut others = Vec::new();
        for at in &self.coordinates {
            let [behind, ahead] = self.to_edges(at);
            let to_nearest = behind.binary(Binary::Min, &ahead);
            others.extend([at.clone(), ahead, to_nearest.unary(Unary::Negate), to_nearest]);
        }
        if self.coordinates.len() > 2 {
            let sum = total(&self.coordinates);
            others.extend([total(&gaps), total(&rooms), sum.clone(), sum.unary(Unary::Negate)]);
        }
        [gaps, rooms, others].concat()
    }

    /// The distances to the first cell and to the last.
    fn to_edges(&self, at: &Formula) -> [Formula; 2] {
        let less_one = |it: &Formula| it.binary(Binary::Subtract, &Formula::constant(1));
        match self.origin {
            0 => [at.clone(), less_one(&self.length).binary(Binary::Subtract, at)],
            _ => [less_one(at), self.length.binary(Binary::Subtract, at)],
        }
    }

    fn gaps(&self) -> Vec<Formula> {
        let mut gaps = Vec::new();
        for (index, a) in self.coordinates.iter().enumerate() {
            for b in &self.coordinates[index + 1..] {
                let gap = a.binary(Binary::Subtract, b).unary(Unary::Abs);
                let round_the_back = self.length.binary(Binary::Subtract, &gap);
                gaps.push(if self.wraps { gap.binary(Binary::Min, &round_the_back) } else { gap });
            }
        }
        gaps
    }

    /// For each two chips, the room that the first has on the side of the second.
    fn rooms(&self, scope: &Scope) -> Vec<Formula> {
        let mut rooms = Vec::new();
        for own in &self.coordinates {
            for other in self.coordinates.iter().filter(|&other| other != own) {
                let [behind, ahead] = self.to_edges(own);
                let if_past =
                    select(&other.binary(Binary::Less, own), &behind, &Formula::constant(0));
                let room = select(&own.binary(Binary::Less, other), &ahead, &if_past);
                let [a, b, behind, ahead] = [own, other, &behind, &ahead].map(|it| it.print(scope));
                rooms.push(
                    room.with_text(format!("({a} < {b} ? {ahead} : {a} > {b} ? {behind} : 0)")),
                );
            }
        }
        rooms
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::catalogue;
    use crate::testing::bundled;

    /// A user may copy a printed rank into a rule.
    #[test]
    fn each_term_reads_back_from_its_text() {
        for game in
            catalogue::names().into_iter().map(bundled).filter(|it| it.general_key.is_none())
        {
            let terms = rank_terms(&game);
            assert!(!terms.is_empty());
            let scope = game.position_scope();
            for term in terms {
                let read = Formula::parse("test", term.text(), &scope).unwrap();
                assert_eq!(read.print(&scope), term.print(&scope));
            }
        }
    }
}
