//! One round of the sampler: a draft, steered until it is of the class that is wanted.

use super::corpus::{Class, class_of, sides};
use super::draw::Style;
use super::numbers::{Scale, one_in, weighted};
use super::reach;
use super::sampler::{Allowance, CrossingKind, DRAWS, MOVES_PER_CASE, Sampler};
use super::steer::{Direction, Steering};
use super::terms::{Term, TermRole};
use crate::contest::draft::Draft;
use crate::contest::space::Region;
use crate::contest::truth::Finding;
use crate::contest::{Case, SolvedCase, Truth};

/// The attempts at the wanted class, after which any will do.
const ATTEMPTS: usize = 6;
/// The drafts that a round may try: so many numbers in all, within these bounds.
const NUMBERS_PER_ROUND: usize = 2400;
const EFFORT: [usize; 2] = [12, 160];
/// A case of this many times the average bulk is chosen among so many.
const COSTLY: f64 = 2.0;
const CANDIDATES: usize = 32;
/// Earlier pairs count so many times more against a candidate if they were on the same sides of all
/// borders too.
const SAME_SIDES_WEIGHT: u32 = 4;
/// One draft in so many is walked, and not steered.
const DRAFTS_PER_WALK: u32 = 12;
/// With their weights: how many terms are steered, the role of the last, and of those before it.
const TERM_COUNTS: &[(u32, usize)] = &[(1, 0), (4, 1), (6, 2), (2, 3)];
const LAST_ROLES: &[(u32, TermRole)] =
    &[(6, TermRole::Border), (1, TermRole::Remainder), (1, TermRole::Magnitude)];
const EARLIER_ROLES: &[(u32, TermRole)] = &[
    (2, TermRole::Border),
    (2, TermRole::Remainder),
    (2, TermRole::Magnitude),
    (1, TermRole::Radicand),
    (4, TermRole::GoldenFactor),
];

/// Which of a region's cases a round is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Any,
    Greatest,
}

/// The line along which a term was last steered; no term for a walk.
struct Crossing {
    line: Direction,
    term: Option<usize>,
}

impl Sampler<'_> {
    /// A case and perhaps its neighbour, or none. With an allowance for it, a `search` answers where
    /// the rule does not.
    pub(super) fn round(
        &mut self,
        truth: &mut Truth,
        region: &Region,
        target: Target,
        search: Option<Allowance>,
    ) -> Vec<SolvedCase> {
        self.rounds += 1;
        let is_greatest = target == Target::Greatest;
        let wanted = self.corpus.class(self.rounds);
        let scale = if is_greatest || self.rng.bool() { Scale::Large } else { Scale::Any };
        let style = if is_greatest {
            Style::Greatest { slack: 0, rest: scale }
        } else {
            Style::Mixed(scale)
        };
        let movable = self.drafter.movable(region, style);
        let mut steering = Steering { space: self.space, region, movable: &movable, effort: 0 };
        let base = if is_greatest {
            self.greatest_case(region, scale)
        } else {
            self.base(&steering, style, wanted)
        };
        let Some((base, first)) = base else { return Vec::new() };
        steering.effort = (NUMBERS_PER_ROUND / base.width()).clamp(EFFORT[0], EFFORT[1]);

        let deserves_care =
            search.is_none() && steering.effort > 4 * EFFORT[0] && self.bulk(&first) > COSTLY;
        if deserves_care
            && !one_in(&mut self.rng, 4)
            && let Some(pair) = self.rarest_crossing(truth, region, &base, steering.effort)
        {
            return pair.into();
        }

        let Some((question, draft, crossing)) =
            self.attempts(&mut steering, truth, base, style, wanted, search)
        else {
            let question = truth.by_rule(&first).ok().and_then(Finding::known);
            return Vec::from_iter(question);
        };
        let across = crossing
            .and_then(|it| self.across(&steering, truth, &draft, &it.line, class_of(&question)));
        [question].into_iter().chain(across).collect()
    }

    /// The last of some steered drafts that has an answer; they end at one of the wanted class.
    fn attempts(
        &mut self,
        steering: &mut Steering,
        truth: &mut Truth,
        mut base: Draft,
        style: Style,
        wanted: Option<Class>,
        search: Option<Allowance>,
    ) -> Option<(SolvedCase, Draft, Option<Crossing>)> {
        let mut best = None;
        for attempt in 0..ATTEMPTS {
            if attempt > 0 && self.rng.bool() {
                let chosen = self.rng.choice(steering.movable).copied();
                let is_chosen = |input| Some(input) == chosen;
                let redrawn = self.drafter.redrawn(
                    &mut self.rng,
                    base.clone(),
                    steering.region,
                    style,
                    is_chosen,
                );
                base = redrawn.unwrap_or(base);
            }
            let (draft, crossing) = self.steered(steering, truth, base.clone());
            let Ok(case) = self.space.case(&draft) else { continue };
            let before = truth.moves;
            let Some(question) = self.answered(truth, &draft, &case, search) else { break };
            let is_wanted = wanted.is_none_or(|wanted| wanted == class_of(&question));
            best = Some((question, draft, crossing));
            if is_wanted || steering.effort == 0 || truth.moves - before > MOVES_PER_CASE / 4 {
                break;
            }
        }
        best
    }

    /// Few cases of this bulk can be afforded, so of many pairs that straddle a border, it takes
    /// the one least like those before.
    fn rarest_crossing(
        &mut self,
        truth: &Truth,
        region: &Region,
        base: &Draft,
        effort: usize,
    ) -> Option<[SolvedCase; 2]> {
        let style = Style::Greatest { slack: 0, rest: Scale::Large };
        let movable = self.drafter.movable(region, style);
        let mut candidates = Vec::new();
        for _ in 0..CANDIDATES {
            let mut steering = Steering { space: self.space, region, movable: &movable, effort };
            let drawn = self
                .drafter
                .redrawn(&mut self.rng, base.clone(), region, style, |it| movable.contains(&it));
            let Ok(drawn) = drawn else { continue };
            let (draft, Some(crossing)) = self.steered(&mut steering, truth, drawn) else {
                continue;
            };
            let Ok(case) = self.space.case(&draft) else { continue };
            let Ok(Finding::Known(question)) = truth.by_rule(&case) else { continue };
            let class = class_of(&question);
            let Some(other) = self.across(&steering, truth, &draft, &crossing.line, class) else {
                continue;
            };
            let kinds = [Vec::new(), sides(&self.terms, &case)].map(|sides| CrossingKind {
                term: crossing.term,
                class,
                sides,
            });
            candidates.push((kinds, [question, other]));
        }
        let count = |kind: &CrossingKind| self.crossed.get(kind).copied().unwrap_or(0);
        let wear = Vec::from_iter(
            candidates
                .iter()
                .map(|([rough, fine], _)| count(rough) + SAME_SIDES_WEIGHT * count(fine)),
        );
        let (kinds, pair) = candidates.swap_remove((0..wear.len()).min_by_key(|&it| wear[it])?);
        kinds.into_iter().for_each(|kind| *self.crossed.entry(kind).or_default() += 1);
        Some(pair)
    }

    /// Half of them vary an earlier case of the wanted class.
    fn base(
        &mut self,
        steering: &Steering,
        style: Style,
        wanted: Option<Class>,
    ) -> Option<(Draft, Case)> {
        let parent =
            wanted.filter(|_| self.rng.bool()).and_then(|it| self.corpus.parent(&mut self.rng, it));
        let varied = parent.and_then(|parent| self.drafter.varied(&mut self.rng, parent, steering));
        varied.and_then(|draft| self.admitted(Ok(draft))).or_else(|| {
            (0..DRAWS).find_map(|_| {
                let draft = self.drafter.fresh(&mut self.rng, steering.region, style);
                self.admitted(draft)
            })
        })
    }

    /// Steers a few terms in turn, each without changing the one before, and last of all a border.
    /// Also gives the line that crosses that.
    fn steered(
        &mut self,
        steering: &mut Steering,
        truth: &Truth,
        mut draft: Draft,
    ) -> (Draft, Option<Crossing>) {
        let rng = &mut self.rng;
        if truth.rule.is_some() && one_in(rng, DRAFTS_PER_WALK) {
            return walked(steering, rng, truth, &draft)
                .map_or((draft, None), |(it, line)| (it, Some(Crossing { line, term: None })));
        }
        let mut kept: Option<(&Term, i64)> = None;
        let mut crossing = None;
        let count = weighted(rng, TERM_COUNTS);
        let count = count.min(steering.effort.div_ceil(EFFORT[0]));
        for left in (0..count).rev() {
            let role = weighted(rng, if left == 0 { LAST_ROLES } else { EARLIER_ROLES });
            let all = 0..self.terms.len();
            let of_role = Vec::from_iter(all.clone().filter(|&it| self.terms[it].role == role));
            let Some(index) = rng.choice(of_role).or_else(|| rng.choice(all)) else { break };
            let term = &self.terms[index];
            let Some(present) = steering.case(&draft).and_then(|case| term.value(&case)) else {
                continue;
            };
            let var = |index: usize| steering.space.inputs.all[index].var();
            let used = Vec::from_iter(
                steering.movable.iter().copied().filter(|&it| term.formula.uses(var(it))),
            );
            let ends =
                used.iter().filter_map(|&it| steering.space.range_in(steering.region, it, &draft));
            let target =
                term.target(rng, present, ends.map(|range| *range.end()).max().unwrap_or(0));
            let measure = |case: &Case| {
                let is_kept = kept.is_none_or(|(other, value)| other.value(case) == Some(value));
                is_kept.then(|| term.value(case))?
            };
            if let Some((moved, line)) =
                steering.steer(rng, &draft, &used, &measure, [present, target])
            {
                draft = moved;
                crossing = Some(Crossing { line, term: Some(index) });
                let value = (left > 0).then(|| term.value(&steering.case(&draft)?)).flatten();
                kept = value.map(|value| (term, value));
            }
        }
        (draft, crossing)
    }

    fn answered(
        &mut self,
        truth: &mut Truth,
        draft: &Draft,
        case: &Case,
        search: Option<Allowance>,
    ) -> Option<SolvedCase> {
        let claimed = truth.by_rule(case);
        let finding = match (truth.tolerate(claimed), search) {
            (Finding::Unanswered, Some(allowance)) => {
                let moves = self.search_limit(allowance);
                let before = truth.moves;
                let finding = truth.by_search(case, moves).unwrap_or(Finding::Unanswered);
                // A search that is refused at once has still been set up.
                let spent = (truth.moves - before).max(1);
                self.credit -= spent as f64 / MOVES_PER_CASE as f64;
                self.moves_left = self.moves_left.saturating_sub(spent);
                if let (Finding::Unanswered, Some(regions)) = (&finding, &mut self.search_regions) {
                    reach::retreat(self.space, regions.pick(allowance), draft);
                }
                finding
            }
            (finding, _) => finding,
        };
        self.needs_search = search.is_none() && matches!(finding, Finding::Unanswered);
        finding.known()
    }

    /// A case of another class, a step or two along the line.
    fn across(
        &self,
        steering: &Steering,
        truth: &Truth,
        draft: &Draft,
        line: &Direction,
        class: Class,
    ) -> Option<SolvedCase> {
        [1, -1, 2, -2].into_iter().take(steering.effort).find_map(|steps| {
            let case = self.space.case(&steering.moved(draft, line, steps)?).ok()?;
            truth.by_rule(&case).ok()?.known().filter(|question| class_of(question) != class)
        })
    }
}

/// Walks towards a case of another line or outcome, which finds borders that are hidden in loops.
fn walked(
    steering: &mut Steering,
    rng: &mut fastrand::Rng,
    truth: &Truth,
    draft: &Draft,
) -> Option<(Draft, Direction)> {
    let class = |case: &Case| Some(truth.claimed(case).ok()?.map(|(it, line)| (it.outcome, line)));
    let own = class(&steering.case(draft)?)?;
    let measure = |case: &Case| Some(if class(case)? == own { 1 } else { -1 });
    steering.steer(rng, draft, steering.movable, &measure, [1, 0])
}
