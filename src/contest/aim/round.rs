//! One round of the sampler: a draft, steered until it is of the class that is wanted.

use super::corpus::{Class, class_of, sides};
use super::draw::Style;
use super::numbers::{Scale, one_in, weighted};
use super::steer::{Direction, Helm};
use super::terms::{Term, TermRole};
use super::{DRAWS, MOVES_PER_CASE, Sampler, reach};
use crate::contest::inputs::Draft;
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

/// The line along which a term was last steered; no term for a walk.
struct Crossing {
    line: Direction,
    term: Option<usize>,
}

impl Sampler<'_> {
    /// A case and perhaps its neighbour, or none. With `moves`, a search of so many answers where
    /// the rule does not.
    pub(super) fn round(
        &mut self,
        truth: &mut Truth,
        region: &Region,
        is_greatest: bool,
        moves: Option<u64>,
    ) -> Vec<SolvedCase> {
        self.rounds += 1;
        let wanted = self.corpus.class(self.rounds);
        let scale = if is_greatest || self.rng.bool() { Scale::Large } else { Scale::Any };
        let style = if is_greatest {
            Style::Greatest { slack: 0, rest: scale }
        } else {
            Style::Mixed(scale)
        };
        let movable = self.drawer.movable(region, style);
        let mut helm = Helm { space: self.space, region, movable: &movable, effort: 0 };
        let base = if is_greatest {
            self.greatest_case(region, scale)
        } else {
            self.base(&helm, style, wanted)
        };
        let Some((mut base, first)) = base else { return Vec::new() };
        helm.effort = (NUMBERS_PER_ROUND / base.width()).clamp(EFFORT[0], EFFORT[1]);

        let deserves_care =
            moves.is_none() && helm.effort > 4 * EFFORT[0] && self.bulk(&first) > COSTLY;
        if deserves_care
            && !one_in(&mut self.rng, 4)
            && let Some(pair) = self.rarest_crossing(truth, region, &base, helm.effort)
        {
            return pair.into();
        }

        let mut best = None;
        for attempt in 0..ATTEMPTS {
            if attempt > 0 && self.rng.bool() {
                let chosen = self.rng.choice(&movable).copied();
                let redrawn =
                    self.drawer.redrawn(&mut self.rng, base.clone(), region, style, |it| {
                        Some(it) == chosen
                    });
                base = redrawn.unwrap_or(base);
            }
            let (draft, crossing) = self.steered(&mut helm, truth, base.clone());
            let Ok(case) = self.space.case(&draft) else { continue };
            let before = truth.moves;
            let Some(question) = self.answered(truth, &draft, &case, moves) else { break };
            let is_wanted = wanted.is_none_or(|wanted| wanted == class_of(&question));
            best = Some((question, draft, crossing));
            if is_wanted || helm.effort == 0 || truth.moves - before > MOVES_PER_CASE / 4 {
                break;
            }
        }
        let Some((question, draft, crossing)) = best else {
            let question = truth.by_rule(&first).ok().and_then(Finding::known);
            return Vec::from_iter(question);
        };
        let across = crossing
            .and_then(|it| self.across(&helm, truth, &draft, &it.line, class_of(&question)));
        [question].into_iter().chain(across).collect()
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
        let movable = self.drawer.movable(region, style);
        let mut candidates = Vec::new();
        for _ in 0..CANDIDATES {
            let mut helm = Helm { space: self.space, region, movable: &movable, effort };
            let drawn = self
                .drawer
                .redrawn(&mut self.rng, base.clone(), region, style, |it| movable.contains(&it));
            let Ok(drawn) = drawn else { continue };
            let (draft, Some(crossing)) = self.steered(&mut helm, truth, drawn) else { continue };
            let Ok(case) = self.space.case(&draft) else { continue };
            let Ok(Finding::Known(question)) = truth.by_rule(&case) else { continue };
            let class = class_of(&question);
            let Some(other) = self.across(&helm, truth, &draft, &crossing.line, class) else {
                continue;
            };
            let kinds =
                [Vec::new(), sides(&self.terms, &case)].map(|it| (crossing.term, class, it));
            candidates.push((kinds, [question, other]));
        }
        let count = |kind: &(_, _, _)| self.crossed.get(kind).copied().unwrap_or(0);
        let wear = Vec::from_iter(
            candidates.iter().map(|([rough, fine], _)| count(rough) + 4 * count(fine)),
        );
        let (kinds, pair) = candidates.swap_remove((0..wear.len()).min_by_key(|&it| wear[it])?);
        kinds.into_iter().for_each(|kind| *self.crossed.entry(kind).or_default() += 1);
        Some(pair)
    }

    /// Half of them vary an earlier case of the wanted class.
    fn base(&mut self, helm: &Helm, style: Style, wanted: Option<Class>) -> Option<(Draft, Case)> {
        let parent =
            wanted.filter(|_| self.rng.bool()).and_then(|it| self.corpus.parent(&mut self.rng, it));
        let varied = parent.and_then(|parent| self.drawer.varied(&mut self.rng, parent, helm));
        varied.and_then(|draft| self.admitted(Ok(draft))).or_else(|| {
            (0..DRAWS).find_map(|_| {
                let draft = self.drawer.fresh(&mut self.rng, helm.region, style);
                self.admitted(draft)
            })
        })
    }

    /// Steers a few terms in turn, each without changing the one before, and last of all a border.
    /// Also gives the line that crosses that.
    fn steered(
        &mut self,
        helm: &mut Helm,
        truth: &Truth,
        mut draft: Draft,
    ) -> (Draft, Option<Crossing>) {
        let rng = &mut self.rng;
        if truth.rule.is_some() && one_in(rng, 12) {
            return walked(helm, rng, truth, &draft)
                .map_or((draft, None), |(it, line)| (it, Some(Crossing { line, term: None })));
        }
        let mut kept: Option<(&Term, i64)> = None;
        let mut crossing = None;
        let count = weighted(rng, &[(1, 0), (4, 1), (6, 2), (2, 3)]);
        let count = count.min(helm.effort.div_ceil(EFFORT[0]));
        for left in (0..count).rev() {
            let role = match left {
                0 => weighted(
                    rng,
                    &[(6, TermRole::Border), (1, TermRole::Remainder), (1, TermRole::Magnitude)],
                ),
                _ => weighted(
                    rng,
                    &[
                        (2, TermRole::Border),
                        (2, TermRole::Remainder),
                        (2, TermRole::Magnitude),
                        (1, TermRole::Radicand),
                        (4, TermRole::GoldenFactor),
                    ],
                ),
            };
            let all = 0..self.terms.len();
            let of_role = Vec::from_iter(all.clone().filter(|&it| self.terms[it].role == role));
            let Some(index) = rng.choice(of_role).or_else(|| rng.choice(all)) else { break };
            let term = &self.terms[index];
            let Some(present) = helm.case(&draft).and_then(|case| term.value(&case)) else {
                continue;
            };
            let var = |index: usize| helm.space.inputs.all[index].var();
            let used = Vec::from_iter(
                helm.movable.iter().copied().filter(|&it| term.formula.uses(var(it))),
            );
            let ends = used.iter().filter_map(|&it| helm.space.range_in(helm.region, it, &draft));
            let target =
                term.target(rng, present, ends.map(|range| *range.end()).max().unwrap_or(0));
            let measure = |case: &Case| {
                let is_kept = kept.is_none_or(|(other, value)| other.value(case) == Some(value));
                is_kept.then(|| term.value(case))?
            };
            if let Some((moved, line)) = helm.steer(rng, &draft, &used, &measure, [present, target])
            {
                draft = moved;
                crossing = Some(Crossing { line, term: Some(index) });
                let value = (left > 0).then(|| term.value(&helm.case(&draft)?)).flatten();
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
        moves: Option<u64>,
    ) -> Option<SolvedCase> {
        let claimed = truth.by_rule(case);
        let finding = match (truth.tolerate(claimed), moves) {
            (Finding::Unanswered, Some(moves)) => {
                let before = truth.moves;
                let finding = truth.by_search(case, moves).unwrap_or(Finding::Unanswered);
                // A search that is refused at once has still been set up.
                let spent = (truth.moves - before).max(1);
                self.credit -= spent as f64 / MOVES_PER_CASE as f64;
                self.moves_left = self.moves_left.saturating_sub(spent);
                if let (Finding::Unanswered, Some(regions)) = (&finding, &mut self.regions[1]) {
                    let is_full = moves > super::LEAN_LEEWAY * MOVES_PER_CASE;
                    reach::retreat(self.space, regions.pick(is_full), draft);
                }
                finding
            }
            (finding, _) => finding,
        };
        self.needs_search = moves.is_none() && matches!(finding, Finding::Unanswered);
        finding.known()
    }

    /// A case of another class, a step or two along the line.
    fn across(
        &self,
        helm: &Helm,
        truth: &Truth,
        draft: &Draft,
        line: &Direction,
        class: Class,
    ) -> Option<SolvedCase> {
        [1, -1, 2, -2].into_iter().take(helm.effort).find_map(|steps| {
            let case = self.space.case(&helm.moved(draft, line, steps)?).ok()?;
            truth.by_rule(&case).ok()?.known().filter(|question| class_of(question) != class)
        })
    }
}

/// Walks towards a case of another line or outcome, which finds borders that are hidden in loops.
fn walked(
    helm: &mut Helm,
    rng: &mut fastrand::Rng,
    truth: &Truth,
    draft: &Draft,
) -> Option<(Draft, Direction)> {
    let class = |case: &Case| Some(truth.claimed(case).ok()?.map(|(it, line)| (it.outcome, line)));
    let own = class(&helm.case(draft)?)?;
    let measure = |case: &Case| Some(if class(case)? == own { 1 } else { -1 });
    helm.steer(rng, draft, helm.movable, &measure, [1, 0])
}
