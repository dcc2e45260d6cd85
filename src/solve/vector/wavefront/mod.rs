//! Backward induction over a box of integers, a layer at a time. A linear form falls with every
//! move, so the positions of one layer do not depend on one another, and are valued in batches on
//! all threads. A table that is only streamed keeps just the layers that a move can reach.

mod fetch;
mod layers;
mod plan;

use super::context::{Context, Setback, Tried};
use super::offer::Offer;
use super::stream::RowStream;
use super::window::WindowTable;
use crate::parallel::{PerThread, each};
use crate::position::{Region, Segment};
use crate::solve::solver::Usage;
use layers::{LayerWorker, Layers};
pub use plan::WavefrontPlan;

/// Fewer tasks are not worth waking another thread.
const LEAST_SHARED: usize = 4;

struct Wavefront<'a, 's, C> {
    context: &'a Context<'a>,
    layers: Layers<'a, C>,
    workers: PerThread<LayerWorker<'a, C>>,
    stream: Option<&'a mut RowStream<'s>>,
    /// By batch: the values of the layer in progress.
    values: Vec<C>,
}

/// A layer is shown while the next is computed, by which time it is known to have no trouble.
enum Task<'t, 's, C> {
    Compute(&'t [Segment], &'t mut [C]),
    Show(&'t [Segment], &'t RowStream<'s>),
}

/// With a stream, the table that it gives is of no use.
pub fn solve<C: Offer>(
    context: &Context,
    plan: &WavefrontPlan,
    window: &Region,
    stream: Option<&mut RowStream>,
) -> Tried<WindowTable<C>> {
    let usage = if stream.is_some() { Usage::Stream } else { Usage::Keep };
    context.admit::<C>(&plan.demands(usage))?;
    let layers = Layers::new(context, plan, window, usage)?;
    let mut wavefront =
        Wavefront { context, layers, workers: PerThread::default(), stream, values: Vec::new() };
    context.within_pool(|| wavefront.sweep(&plan.region, window))?;
    Ok(wavefront.layers.into_table())
}

impl<C: Offer> Wavefront<'_, '_, C> {
    /// Computes a region as far as the window's last layer. Only trouble within the window counts.
    fn sweep(&mut self, region: &Region, window: &Region) -> Tried<()> {
        let (first, _) = self.layers.lattice.layers(&region.bounds);
        let (_, last) = self.layers.lattice.layers(&window.bounds);
        let mut to_show = Vec::new();
        for layer in first..=last {
            let batches = self.layers.batches(layer, region);
            self.compute_and_show(layer, &batches, &std::mem::take(&mut to_show))?;
            let is_troubled = self.layers.store(layer, &batches, &self.values);
            let is_wanted = self.stream.as_ref().is_some_and(|it| it.lacks(layer));
            if is_troubled || is_wanted {
                let listed =
                    if window == region { batches } else { self.layers.batches(layer, window) };
                if is_troubled
                    && listed.iter().flatten().any(|it| self.layers.is_troubled(layer, it))
                {
                    return Err(Setback::Unfit);
                }
                if is_wanted {
                    to_show = listed;
                }
            }
            (self.context.progress)(1.0 / (last + 1 - first) as f64);
        }
        self.compute_and_show(last + 1, &[], &to_show)
    }

    /// Computes some batches of a layer, and meanwhile shows some of the layer before.
    fn compute_and_show(
        &mut self,
        layer: i64,
        to_compute: &[Vec<Segment>],
        to_show: &[Vec<Segment>],
    ) -> Tried<()> {
        let Self { context: Context { solver, .. }, layers, workers, stream, values } = self;
        solver.deadline.check()?;
        let room = layers.values_per_batch();
        values.resize(values.len().max(room * to_compute.len()), C::zero());
        let computing = to_compute.iter().zip(values.chunks_mut(room));
        let mut tasks = Vec::from_iter(computing.map(|(batch, out)| Task::Compute(batch, out)));
        if let Some(stream) = stream.as_deref() {
            tasks.extend(to_show.iter().map(|batch| Task::Show(batch, stream)));
        }
        // A setback must not cut the showing short, so it is a value here and no error.
        let work = |worker: &mut LayerWorker<C>, task| match task {
            Task::Compute(batch, out) => Ok(layers.compute(worker, layer, batch, out)),
            Task::Show(batch, stream) => layers.show(worker, layer - 1, batch, stream).map(Ok),
        };
        let attempts = each(solver.parallel && tasks.len() >= LEAST_SHARED, tasks, |task| {
            workers.with(|| layers.worker(), |worker| work(worker, task))
        })?;
        if let Some(stream) = stream {
            stream.has_shown_before(&layers.lattice.weights, layer);
        }
        attempts.into_iter().collect()
    }
}
