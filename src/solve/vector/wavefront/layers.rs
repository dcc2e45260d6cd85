//! The layers that are held, and the work on one batch of a layer.

use super::fetch::{Departure, FetchScratch};
use super::plan::{Route, WavefrontPlan, slides};
use crate::error::Result;
use crate::game::MAX_LANES;
use crate::position::{Lattice, Region, Segment};
use crate::simd::vectorised;
use crate::solve::buffer::Buffer;
use crate::solve::solver::Usage;
use crate::solve::vector::context::{Context, Tried};
use crate::solve::vector::decode::{Decoder, inputs, tally};
use crate::solve::vector::kernel::Runner;
use crate::solve::vector::negamax::BatchNegamax;
use crate::solve::vector::offer::{Offer, has_trouble, keep_greater};
use crate::solve::vector::stream::{Audience, RowStream};
use crate::solve::vector::window::{WindowTable, plane_of};

/// A side's offers, and then for each of its slides the best of stopping here and of going on.
type SidePlanes<C> = Vec<Buffer<C>>;

pub struct Layers<'a, C> {
    context: &'a Context<'a>,
    plan: &'a WavefrontPlan,
    window: &'a Region,
    pub lattice: Lattice,
    /// By kernel.
    planes: Vec<SidePlanes<C>>,
}

pub struct LayerWorker<'a, C> {
    runners: Vec<Runner<'a, Route>>,
    negamax: BatchNegamax<C>,
    decoder: Decoder,
    columns: Vec<Vec<i64>>,
    scratch: FetchScratch<C>,
}

impl<'a, C: Offer> Layers<'a, C> {
    pub fn new(
        context: &'a Context<'a>,
        plan: &'a WavefrontPlan,
        window: &'a Region,
        usage: Usage,
    ) -> Result<Self> {
        let lattice = plan.lattice(usage);
        let planes_of =
            |kernel| (0..=slides(kernel)).map(|_| Buffer::zeroed(lattice.size())).collect();
        let planes = plan.kernels.iter().map(planes_of).collect::<Result<_>>()?;
        Ok(Self { context, plan, window, lattice, planes })
    }

    pub fn into_table(self) -> WindowTable<C> {
        WindowTable {
            window: self.window.clone(),
            solved: self.plan.region.clone(),
            lattice: self.lattice,
            kind: self.context.kind,
            offers: self.planes.into_iter().map(|mut planes| planes.swap_remove(0)).collect(),
            nimbers: None,
        }
    }

    pub fn worker(&self) -> LayerWorker<'a, C> {
        LayerWorker {
            runners: self.plan.kernels.iter().map(Runner::new).collect(),
            negamax: BatchNegamax::new(self.context.kind, self.context.solver.deadline),
            decoder: Decoder::new(self.context.kind),
            columns: Vec::new(),
            scratch: FetchScratch::default(),
        }
    }

    pub fn batches(&self, layer: i64, region: &Region) -> Vec<Vec<Segment>> {
        self.lattice.batches(layer, 0..self.lattice.sheet, region, MAX_LANES)
    }

    /// A batch's values are [`MAX_LANES`] for each plane, one plane after another.
    pub fn values_per_batch(&self) -> usize {
        MAX_LANES * self.planes.iter().map(Vec::len).sum::<usize>()
    }

    fn departure<'s>(&'s self, layer: i64, segments: &'s [Segment]) -> Departure<'s> {
        Departure { lattice: &self.lattice, sheet: self.lattice.sheet_of(layer), segments }
    }

    /// The kernel of the side that replies.
    fn opponent(&self, side: usize) -> usize {
        (side + 1) % self.planes.len()
    }

    pub fn compute(
        &self,
        worker: &mut LayerWorker<C>,
        layer: i64,
        segments: &[Segment],
        mut values: &mut [C],
    ) -> Tried<()> {
        spread(&self.lattice, segments, &mut worker.columns);
        let lanes = worker.columns[0].len();
        let source = self.departure(layer, segments);
        values.fill(C::no_move());
        let mut offers = Vec::new();
        let mut slides = Vec::new();
        for (side, planes) in self.planes.iter().enumerate() {
            let own =
                values.split_off_mut(..MAX_LANES * planes.len()).expect("room for each plane");
            let (best, of_slides) = own.split_at_mut(MAX_LANES);
            self.compute_side(worker, side, &source, &mut best[..lanes], of_slides)?;
            offers.push(&best[..lanes]);
            slides.push(of_slides);
        }
        // A slide that comes here from a later layer may also stop here.
        for (side, of_slides) in slides.into_iter().enumerate() {
            let replies = offers[self.opponent(side)];
            of_slides.chunks_mut(MAX_LANES).for_each(|of_slide| keep_greater(of_slide, replies));
        }
        Ok(())
    }

    /// Writes one side's offers in `best`, and the best move along each of its slides.
    fn compute_side(
        &self,
        worker: &mut LayerWorker<C>,
        side: usize,
        source: &Departure,
        best: &mut [C],
        of_slides: &mut [C],
    ) -> Tried<()> {
        let LayerWorker { runners, negamax, columns, scratch, .. } = worker;
        let runner = &mut runners[side];
        let replies: &[C] = &self.planes[self.opponent(side)][0];
        let mut slides = self.planes[side][1..].iter().zip(of_slides.chunks_mut(MAX_LANES));
        runner.run(columns);
        for branch in &runner.kernel.branches {
            if branch.address.is_slide() {
                let (plane, of_slide) = slides.next().expect("a slide has a plane");
                let fetch = &mut source.fetcher(scratch, replies, plane);
                negamax.consider(&runner.machine, branch, &mut of_slide[..best.len()], fetch);
                keep_greater(best, of_slide);
            } else {
                let fetch = &mut source.fetcher(scratch, replies, &[]);
                negamax.consider(&runner.machine, branch, best, fetch);
            }
        }
        negamax.finish(runner, columns, best, &mut source.fetcher(scratch, replies, &[]))
    }

    /// Tells whether any offer is trouble.
    pub fn store(&mut self, layer: i64, batches: &[Vec<Segment>], values: &[C]) -> bool {
        let mut is_troubled = false;
        for (segments, values) in batches.iter().zip(values.chunks(self.values_per_batch())) {
            is_troubled |= self.store_batch(layer, segments, values);
        }
        is_troubled
    }

    fn store_batch(&mut self, layer: i64, segments: &[Segment], values: &[C]) -> bool {
        let lanes = segments.iter().map(|it| it.length).sum();
        let sheet = self.lattice.sheet_of(layer);
        let mut chunks = values.chunks(MAX_LANES).map(|chunk| &chunk[..lanes]);
        let mut is_troubled = false;
        for planes in &mut self.planes {
            for (at, (plane, mut rest)) in planes.iter_mut().zip(&mut chunks).enumerate() {
                let plane: &mut [C] = plane;
                is_troubled |= at == 0 && has_trouble(rest);
                for segment in segments {
                    let own = rest.split_off(..segment.length).expect("a lane for each point");
                    plane[self.lattice.address(sheet, 0, segment.offset as i64)..][..own.len()]
                        .copy_from_slice(own);
                }
            }
        }
        is_troubled
    }

    pub fn is_troubled(&self, layer: i64, segment: &Segment) -> bool {
        let first = self.lattice.address(self.lattice.sheet_of(layer), 0, segment.offset as i64);
        self.planes.iter().any(|planes| has_trouble(&planes[0][first..][..segment.length]))
    }

    pub fn show(
        &self,
        worker: &mut LayerWorker<C>,
        layer: i64,
        segments: &[Segment],
        stream: &RowStream,
    ) -> Result<()> {
        let Context { arena, kind, .. } = *self.context;
        if let Audience::Batches(_) = stream.audience {
            spread(&self.lattice, segments, &mut worker.columns);
        }
        let offers = &mut worker.scratch.spare[..segments.iter().map(|it| it.length).sum()];
        let source = self.departure(layer, segments);
        for &turn in stream.turns {
            source.copy(0, 0, &plane_of(&self.planes, turn)[0], offers);
            match stream.audience {
                Audience::Tallies(add) => add(turn, tally(kind, turn, offers)),
                Audience::Batches(visit) => {
                    let columns = inputs(&worker.columns, &self.window.bounds);
                    visit(&worker.decoder.batch(arena, turn, &columns, offers))?;
                }
            }
        }
        Ok(())
    }
}

vectorised! {
    fn spread(lattice: &Lattice, segments: &[Segment], columns: &mut Vec<Vec<i64>>) {
        lattice.spread(segments, columns);
    }
}
