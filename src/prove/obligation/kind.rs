//! The kinds of obligation into which a rule's claims fall.

use super::goal::{Aim, Goal};
use crate::game::Game;
use crate::position::{Outcome, Side};
use crate::prove::encode::{EncodedClaims, GameEncoding};
use crate::prove::smt::Bool;

/// Something that a player must be able to do wherever the rule makes one kind of claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ObligationKind {
    /// The claimed Grundy value is the least that no move leads to.
    Grundy,
    /// The claimed score is that of the best move.
    Score,
    /// Where the rule says that this player wins in N turns, to win within N.
    WinInTime(Side),
    /// Where it says that this player wins, and no more, to win.
    Win(Side),
    /// Where it says Draw, not to lose.
    NotLose(Side),
    /// Where it says that the opponent wins in N turns, to last that long.
    HoldOut(Side),
}

impl ObligationKind {
    /// A rule is true if all of these are done. Each leans only on itself and on those before it.
    pub fn all() -> impl Iterator<Item = ObligationKind> {
        let kinds = [
            ObligationKind::WinInTime,
            ObligationKind::Win,
            ObligationKind::NotLose,
            ObligationKind::HoldOut,
        ];
        [ObligationKind::Grundy, ObligationKind::Score]
            .into_iter()
            .chain(kinds.into_iter().flat_map(|kind| Side::BOTH.map(kind)))
    }

    /// Whether endless play would fail this obligation, with no depth to rule it out.
    pub fn needs_an_end(self, game: &Game) -> bool {
        match self {
            ObligationKind::Grundy | ObligationKind::Score => true,
            ObligationKind::Win(player) => game.endless != player.wins(),
            ObligationKind::NotLose(player) => game.endless == player.other().wins(),
            ObligationKind::WinInTime(_) | ObligationKind::HoldOut(_) => false,
        }
    }

    /// Whether the obligation arises from these claims.
    pub fn arises(self, encoding: &GameEncoding, claims: &EncodedClaims) -> Bool {
        let t = &encoding.terms;
        let timed = claims.depth.is_claimed;
        match self {
            ObligationKind::Grundy => claims.grundy.is_claimed,
            ObligationKind::Score => claims.score.is_claimed,
            ObligationKind::WinInTime(player) => t.all([claims.says(player.wins()), timed]),
            ObligationKind::Win(player) => claims.says_only(player.wins()),
            ObligationKind::NotLose(_) => claims.says(Outcome::Draw),
            ObligationKind::HoldOut(player) => t.all([claims.says(player.other().wins()), timed]),
        }
    }

    pub(super) fn goal(self, claims: &EncodedClaims) -> Option<Goal> {
        let (player, aim) = match self {
            ObligationKind::Grundy | ObligationKind::Score => return None,
            ObligationKind::WinInTime(player) => (player, Aim::WinWithin(claims.depth.value)),
            ObligationKind::Win(player) => (player, Aim::Win),
            ObligationKind::NotLose(player) => (player, Aim::NotLose),
            ObligationKind::HoldOut(player) => (player, Aim::HoldOut(claims.depth.value)),
        };
        Some(Goal { player, aim })
    }

    /// A part of a file's name.
    pub fn slug(self) -> String {
        let (player, what) = match self {
            ObligationKind::Grundy => return "grundy".to_owned(),
            ObligationKind::Score => return "score".to_owned(),
            ObligationKind::WinInTime(player) => (player, "wins-in-time"),
            ObligationKind::Win(player) => (player, "wins"),
            ObligationKind::NotLose(player) => (player, "does-not-lose"),
            ObligationKind::HoldOut(player) => (player, "holds-out"),
        };
        format!("{}-{what}", player.name().to_lowercase())
    }
}

impl std::fmt::Display for ObligationKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            ObligationKind::Grundy => {
                write!(f, "each Grundy value is the least that no move leads to")
            }
            ObligationKind::Score => write!(f, "each score is that of the best move"),
            ObligationKind::WinInTime(player) => {
                write!(f, "where it says `{player} in N`, {player} can win within N turns")
            }
            ObligationKind::Win(player) => {
                write!(f, "where it says `{player}`, {player} can keep the win")
            }
            ObligationKind::NotLose(player) => {
                write!(f, "where it says `Draw`, {player} can avoid losing")
            }
            ObligationKind::HoldOut(player) => {
                write!(f, "where it says `{} in N`, {player} can last N turns", player.other())
            }
        }
    }
}
