//! Answers as JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Choice;
use crate::game::Arena;
use crate::position::{Evaluation, Position};

/// The setting, the side to move and every slot, so that it can be asked about again.
struct PositionJson<'a>(pub &'a Arena, pub &'a Position);

impl Serialize for PositionJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let PositionJson(arena, position) = *self;
        let mut map = serializer.serialize_map(None)?;
        arena.named_setting().try_for_each(|(name, it)| map.serialize_entry(name, &it))?;
        map.serialize_entry("turn", position.turn.name())?;
        arena.named_values(position).try_for_each(|(name, it)| map.serialize_entry(name, &it))?;
        map.end()
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum PlaceJson<'a> {
    /// Null after a capture that wins.
    Position(Option<PositionJson<'a>>),
    Parts(Vec<PositionJson<'a>>),
}

/// A key is left out if the game has no such value, and null if the value is not known.
#[derive(serde::Serialize)]
struct ValuesJson {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<Option<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<Option<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Option<i64>>,
}

#[derive(serde::Serialize)]
struct MoveJson<'a> {
    name: &'a str,
    description: &'a str,
    best: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<i64>,
    #[serde(flatten)]
    place: PlaceJson<'a>,
    #[serde(flatten)]
    values: ValuesJson,
}

#[derive(serde::Serialize)]
pub struct AnswerJson<'a> {
    #[serde(flatten)]
    place: PlaceJson<'a>,
    #[serde(flatten)]
    values: ValuesJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveJson<'a>>>,
}

impl<'a> AnswerJson<'a> {
    pub fn new(
        arena: &'a Arena,
        parts: &'a [Position],
        evaluation: &Evaluation,
        with_grundy: bool,
        choices: Option<&'a [Choice]>,
    ) -> Self {
        let game = &arena.game;
        let is_sum = parts.len() > 1;
        let values = |evaluation: &Evaluation| ValuesJson {
            outcome: evaluation.outcome_name(),
            depth: (game.has_depth() && !is_sum).then_some(evaluation.depth.known()),
            grundy: (with_grundy || is_sum || game.has_sums()).then_some(evaluation.grundy.known()),
            score: game.is_scoring().then_some(evaluation.score.known()),
        };
        let place = |parts: &'a [Position]| match parts {
            [only] => PlaceJson::Position(Some(PositionJson(arena, only))),
            _ => PlaceJson::Parts(parts.iter().map(|part| PositionJson(arena, part)).collect()),
        };
        let of_choice = |choice: &'a Choice| MoveJson {
            name: &choice.label.name,
            description: &choice.label.words,
            best: choice.is_best,
            points: game.is_scoring().then_some(choice.points),
            place: if choice.captures { PlaceJson::Position(None) } else { place(&choice.parts) },
            values: values(&choice.after),
        };
        let moves = choices.map(|choices| choices.iter().map(of_choice).collect());
        Self { place: place(parts), values: values(evaluation), moves }
    }
}
