//! Backward induction over a box of integers, a layer at a time. A linear form falls with every
//! move, so the positions of one layer do not depend on one another, and are valued in batches on
//! all threads. A table that is only streamed keeps just the layers that a move can reach.

mod fetch;
mod plan;

use super::context::{Context, Setback, Tried};
use super::decode::{Decoder, inputs, tally};
use super::kernel::{MoveKernel, Runner};
use super::negamax::BatchNegamax;
use super::offer::{Offer, has_trouble, keep_greater};
use super::stream::{Audience, RowStream};
use super::window::{WindowTable, plane_of};
use crate::error::Result;
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::parallel::{PerThread, each};
use crate::position::{Lattice, Region, Segment};
use crate::simd::vectorised;
use crate::solve::buffer::Buffer;
use fetch::{Departure, Gatherer};
pub use plan::WavefrontPlan;
use plan::{Route, slides};

/// Fewer tasks are not worth waking another thread.
const LEAST_SHARED: usize = 4;

/// A side's offers, and then for each of its slides the best of stopping here and of going on.
type SidePlanes<C> = Vec<Buffer<C>>;

struct Wavefront<'a, C> {
    context: &'a Context<'a>,
    plan: &'a WavefrontPlan,
    window: &'a Region,
    lattice: Lattice,
    /// By kernel.
    planes: Vec<SidePlanes<C>>,
}

struct LayerWorker<'a, C> {
    runners: Vec<Runner<'a, Route>>,
    negamax: BatchNegamax<C>,
    decoder: Decoder,
    columns: Vec<Vec<i64>>,
    gatherer: Gatherer,
    spare: Vec<C>,
}

/// A layer is shown while the next is computed, by which time it is known to have no trouble.
enum Task<'s, C> {
    /// With room for the lanes of each plane, one plane after another.
    Compute(&'s [Segment], &'s mut [C]),
    Show(&'s [Segment]),
}

/// With a stream, the table that it gives is of no use.
pub fn solve<C: Offer>(
    context: &Context,
    plan: &WavefrontPlan,
    window: &Region,
    stream: Option<&mut RowStream>,
) -> Tried<WindowTable<C>> {
    let mut lattice = plan.lattice.clone();
    if stream.is_some() {
        lattice.sheets = lattice.sheets.min(plan.sheets_needed);
    }
    let counts = Vec::from_iter(plan.kernels.iter().map(|kernel| 1 + slides(kernel)));
    let cells = (lattice.size() + lattice.sheet) * counts.iter().sum::<usize>();
    context.admit::<C>(
        MoveKernel::demands(&plan.kernels),
        cells * size_of::<C>() + 3 * lattice.bytes_of_segments(),
    )?;
    let planes_of = |&count| (0..count).map(|_| Buffer::zeroed(lattice.size())).collect();
    let planes = counts.iter().map(planes_of).collect::<Result<_, _>>()?;

    let mut wavefront = Wavefront { context, plan, window, lattice, planes };
    context.within_pool(|| wavefront.sweep(stream))?;
    Ok(WindowTable {
        window: window.clone(),
        solved: plan.region.clone(),
        lattice: wavefront.lattice,
        kind: context.kind,
        offers: wavefront.planes.into_iter().map(|mut planes| planes.swap_remove(0)).collect(),
        nimbers: None,
    })
}

impl<'a, C: Offer> Wavefront<'a, C> {
    fn sweep(&mut self, mut stream: Option<&mut RowStream>) -> Tried<()> {
        let Context { solver, progress, .. } = *self.context;
        let first = self.lattice.layers(&self.plan.region.bounds).0;
        let last = self.lattice.layers(&self.window.bounds).1;
        let workers = PerThread::default();
        let mut to_show = Vec::new();
        let room = MAX_LANES * self.planes.iter().map(Vec::len).sum::<usize>();
        let mut values = Vec::new();
        for layer in first..=last + 1 {
            solver.deadline.check()?;
            let batches =
                if layer <= last { self.batches(layer, &self.plan.region) } else { Vec::new() };
            values.resize(values.len().max(room * batches.len()), C::zero());
            let computing =
                batches.iter().zip(values.chunks_mut(room)).map(|(it, out)| Task::Compute(it, out));
            let tasks =
                Vec::from_iter(computing.chain(to_show.iter().map(|it: &Vec<_>| Task::Show(it))));
            let shown_to = stream.as_deref();
            // A setback must not cut the showing short, so it is a value here and no error.
            let attempts = each(solver.parallel && tasks.len() >= LEAST_SHARED, tasks, |task| {
                workers.with(
                    || self.worker(),
                    |worker| match task {
                        Task::Compute(segments, out) => {
                            Ok(self.compute(worker, layer, segments, out))
                        }
                        Task::Show(segments) => {
                            self.show(worker, layer - 1, segments, shown_to).map(Ok)
                        }
                    },
                )
            })?;
            if let Some(stream) = &mut stream {
                stream.has_shown_before(&self.lattice.weights, layer);
            }
            attempts.into_iter().collect::<Tried<()>>()?;
            let mut is_troubled = false;
            for (segments, values) in batches.iter().zip(values.chunks(room)) {
                is_troubled |= self.store(layer, segments, values);
            }
            let is_wanted = stream.as_ref().is_some_and(|it| it.lacks(layer));
            to_show = if !is_troubled && !is_wanted || layer > last {
                Vec::new()
            } else if self.window == &self.plan.region {
                batches
            } else {
                self.batches(layer, self.window)
            };
            if is_troubled && to_show.iter().flatten().any(|it| self.is_troubled(layer, it)) {
                return Err(Setback::Unfit);
            }
            if !is_wanted {
                to_show.clear();
            }
            progress(1.0 / (last + 2 - first) as f64);
        }
        Ok(())
    }

    fn batches(&self, layer: i64, region: &Region) -> Vec<Vec<Segment>> {
        self.lattice.batches(layer, 0..self.lattice.sheet, region, MAX_LANES)
    }

    fn worker(&self) -> LayerWorker<'a, C> {
        LayerWorker {
            runners: self.plan.kernels.iter().map(Runner::new).collect(),
            negamax: BatchNegamax::new(self.context.kind, self.context.solver.deadline),
            decoder: Decoder::new(self.context.kind),
            columns: Vec::new(),
            gatherer: Gatherer::default(),
            spare: vec![C::zero(); MAX_LANES],
        }
    }

    fn compute(
        &self,
        worker: &mut LayerWorker<C>,
        layer: i64,
        segments: &[Segment],
        values: &mut [C],
    ) -> Tried<()> {
        let LayerWorker { runners, negamax, columns, gatherer, spare, .. } = worker;
        spread(&self.lattice, segments, columns);
        let lanes = columns[0].len();
        let source =
            Departure { lattice: &self.lattice, sheet: self.lattice.sheet_of(layer), segments };
        values.fill(C::no_move());
        let mut chunks = values.chunks_mut(MAX_LANES).map(|chunk| &mut chunk[..lanes]);
        let mut offers = Vec::new();
        let mut of_slides = Vec::new();
        for (side, (runner, own)) in runners.iter_mut().zip(&self.planes).enumerate() {
            let replies: &[C] = &self.planes[(side + 1) % self.planes.len()][0];
            let mut fetch = |machine: &Machine,
                             hops: &Route,
                             of_slide: &[C],
                             statuses: &[C],
                             out: &mut [C]| {
                let reads =
                    hops.rest.zip(Some(of_slide)).into_iter().chain(hops.next.zip(Some(replies)));
                for (at, (hop, plane)) in reads.enumerate() {
                    let into = if at == 0 { &mut *out } else { &mut spare[..statuses.len()] };
                    source.fetch(gatherer, machine, hop, plane, statuses, into);
                    if at > 0 {
                        keep_greater(out, spare);
                    }
                }
            };
            let best = chunks.next().expect("a side has offers");
            let mut slide_planes = own[1..].iter();
            runner.run(columns);
            for branch in &runner.kernel.branches {
                let plane: &[C] =
                    branch.address.rest.and_then(|_| slide_planes.next()).map_or(&[], |it| it);
                let fetch =
                    &mut |machine: &Machine, hops: &Route, statuses: &[C], out: &mut [C]| {
                        fetch(machine, hops, plane, statuses, out)
                    };
                if branch.address.rest.is_none() {
                    negamax.consider(&runner.machine, branch, best, fetch);
                    continue;
                }
                let of_slide = chunks.next().expect("a slide has a plane");
                negamax.consider(&runner.machine, branch, of_slide, fetch);
                keep_greater(best, of_slide);
                of_slides.push((side, of_slide));
            }
            negamax.finish(runner, columns, best, &mut |machine, hops, statuses, out| {
                fetch(machine, hops, &[], statuses, out)
            })?;
            offers.push(best);
        }
        for (side, of_slide) in of_slides {
            keep_greater(of_slide, offers[(side + 1) % offers.len()]);
        }
        Ok(())
    }

    /// Tells whether any offer is trouble.
    fn store(&mut self, layer: i64, segments: &[Segment], values: &[C]) -> bool {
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

    fn is_troubled(&self, layer: i64, segment: &Segment) -> bool {
        let first = self.lattice.address(self.lattice.sheet_of(layer), 0, segment.offset as i64);
        self.planes.iter().any(|planes| has_trouble(&planes[0][first..][..segment.length]))
    }

    fn show(
        &self,
        worker: &mut LayerWorker<C>,
        layer: i64,
        segments: &[Segment],
        stream: Option<&RowStream>,
    ) -> Result<()> {
        let Some(stream) = stream else { return Ok(()) };
        let Context { arena, kind, .. } = *self.context;
        if let Audience::Batches(_) = stream.audience {
            spread(&self.lattice, segments, &mut worker.columns);
        }
        let offers = &mut worker.spare[..segments.iter().map(|it| it.length).sum()];
        let source =
            Departure { lattice: &self.lattice, sheet: self.lattice.sheet_of(layer), segments };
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
