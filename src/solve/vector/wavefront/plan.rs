//! The kernels of the wavefront engine, for one box.

use std::cell::Cell;

use crate::formula::Binary;
use crate::formula::circuit::Wire;
use crate::game::Arena;
use crate::game::wiring::{WiredMove, Wiring};
use crate::position::{Lattice, Region, Side};
use crate::solve::solver::Usage;
use crate::solve::vector::context::Demands;
use crate::solve::vector::kernel::{Address, Branch, KernelBuilder, MoveKernel};
use crate::solve::vector::survey::Sample;
use crate::solve::vector::window::{BoxWindow, ascending};

/// Where a point is, from the one that has the move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Displacement {
    /// By the same layers and offset in every lane, so that whole segments can be copied.
    Fixed {
        back: i64,
        shift: i64,
    },
    Varying {
        back: Wire,
        offset: Wire,
    },
}

/// Where a move finds the offer that it leads to.
#[derive(PartialEq)]
pub enum Route {
    /// Among the other side's offers.
    Step(Displacement),
    Slide {
        /// To its first step, in its own plane.
        rest: Displacement,
        /// To the offer of that step, where sorting puts it elsewhere.
        next: Option<Displacement>,
    },
}

impl Route {
    pub fn is_slide(&self) -> bool {
        matches!(self, Route::Slide { .. })
    }
}

impl Address for Route {
    fn wires(&self) -> Vec<Wire> {
        let of_hop = |hop| match hop {
            Displacement::Fixed { .. } => Vec::new(),
            Displacement::Varying { back, offset } => vec![back, offset],
        };
        match *self {
            Route::Step(next) => of_hop(next),
            Route::Slide { rest, next } => {
                [rest].into_iter().chain(next).flat_map(of_hop).collect()
            }
        }
    }
}

pub struct WavefrontPlan {
    lattice: Lattice,
    /// The points that are computed.
    pub region: Region,
    pub kernels: Vec<MoveKernel<Route>>,
    /// How many sheets hold all that a move can reach.
    sheets_needed: usize,
}

struct WavefrontPlanner<'a> {
    wiring: &'a Wiring<'a>,
    lattice: &'a Lattice,
    sample: &'a Sample,
    furthest_back: Cell<i64>,
}

impl WavefrontPlan {
    pub fn new(
        arena: &Arena,
        window: &BoxWindow,
        sample: &Sample,
        weights: &[i64],
        bounds: Vec<(i64, i64)>,
    ) -> Option<Self> {
        BoxWindow::box_volume(&bounds)?;
        let lattice = Lattice::layered(&bounds, weights)?;
        let wiring = &Wiring::new(arena, &bounds, window.horizon);
        let planner =
            WavefrontPlanner { wiring, lattice: &lattice, sample, furthest_back: 0.into() };
        let kernels = MoveKernel::for_each_side(|turn| planner.kernel(turn))?;
        let mut half_spaces = Vec::from_iter(wiring.half_spaces()?.into_iter().flatten());
        // A slide passes through lists that are out of order.
        if kernels.iter().all(|kernel| slides(kernel) == 0) {
            half_spaces.extend(ascending(arena));
        }
        let sheets_needed = planner.furthest_back.get() as usize + 1;
        Some(Self { lattice, region: Region { bounds, half_spaces }, kernels, sheets_needed })
    }

    pub fn lattice(&self, usage: Usage) -> Lattice {
        let mut lattice = self.lattice.clone();
        if usage == Usage::Stream {
            lattice.sheets = lattice.sheets.min(self.sheets_needed);
        }
        lattice
    }

    pub fn demands(&self, usage: Usage) -> Demands {
        /// Those of a layer in the box and in the window, and of the one that is being shown.
        const LISTS_OF_SEGMENTS: usize = 3;
        let lattice = self.lattice(usage);
        let planes: usize = self.kernels.iter().map(|kernel| 1 + slides(kernel)).sum();
        Demands {
            // A layer is computed in a sheet of its own, and then stored.
            offers: planes * (lattice.size() + lattice.sheet),
            other_bytes: LISTS_OF_SEGMENTS * lattice.bytes_of_segments(),
            ..MoveKernel::demands(&self.kernels)
        }
    }
}

pub fn slides(kernel: &MoveKernel<Route>) -> usize {
    kernel.branches.iter().filter(|branch| branch.address.is_slide()).count()
}

impl WavefrontPlanner<'_> {
    fn kernel(&self, turn: Side) -> Option<MoveKernel<Route>> {
        let mut builder = KernelBuilder::of_points(self.wiring, turn)?;
        for wired in self.wiring.moves(turn)? {
            if let Some(slide) =
                [false, true].into_iter().find_map(|it| self.slide(&builder, &wired, it))
            {
                builder.branches.push(slide);
                continue;
            }
            builder.add(&wired, |parts| {
                let (next, is_not_earlier) = self.hop(&parts[0], &wired);
                (Route::Step(next), is_not_earlier)
            })?;
        }
        builder.build()
    }

    /// Also gives where the point is in no earlier layer.
    fn hop(&self, to: &[Wire], wired: &WiredMove) -> (Displacement, Wire) {
        let Wiring { circuit, columns, .. } = self.wiring;
        let Lattice { weights, strides, origin, sheet, sheets, .. } = self.lattice;
        let changes =
            Vec::from_iter(to.iter().zip(columns).map(|(&to, &from)| circuit.subtract(to, from)));
        let form = |factors: &[i64], wires: &[Wire]| {
            circuit.sum(wires.iter().copied().zip(factors.iter().copied()))
        };
        let fall = circuit.subtract(Wire::ZERO, form(weights, &changes));
        let not_negative = circuit.binary(Binary::Max, fall, Wire::ZERO);
        let back = circuit.binary(Binary::Modulo, not_negative, circuit.constant(*sheets as i64));
        let furthest = circuit.range(not_negative).as_i64().1.min(*sheets as i64 - 1);
        self.furthest_back.set(self.furthest_back.get().max(furthest));
        let hop = match (circuit.as_constant(back), circuit.as_constant(form(strides, &changes))) {
            // The lanes of a loop are not those of the segments.
            (Some(back), Some(shift))
                if wired.looping.is_none() && shift.unsigned_abs() <= *sheet as u64 =>
            {
                Displacement::Fixed { back, shift }
            }
            _ => Displacement::Varying { back, offset: circuit.offset(form(strides, to), *origin) },
        };
        (hop, circuit.less(fall, Wire::ONE))
    }

    /// A loop is a *slide* if its further steps are just the steps of the same loop from where its
    /// first one leads. Then the best of them is known already. `backwards` starts from its last.
    fn slide(
        &self,
        builder: &KernelBuilder<Route>,
        wired: &WiredMove,
        backwards: bool,
    ) -> Option<Branch<Route>> {
        let Wiring { circuit, columns, .. } = self.wiring;
        let looping = wired.even_loop(circuit).filter(|_| wired.points == Wire::ZERO)?;
        let start = if backwards { circuit.offset(looping.length, -1) } else { Wire::ZERO };
        let first = wired.at_step(circuit, start);
        let second = wired.at_step(circuit, circuit.offset(start, if backwards { -1 } else { 1 }));
        let landing = &first.parts[0];
        let replacements = Vec::from_iter(columns.iter().copied().zip(landing.iter().copied()));
        let there = |wire| circuit.substitute(wire, &replacements);

        let mut goes_on = there(first.is_made);
        for (&near, &far) in landing.iter().zip(&second.parts[0]) {
            let stride = circuit.subtract(far, near);
            goes_on = circuit.all([
                goes_on,
                circuit.equal(there(near), far),
                circuit.equal(there(stride), stride),
            ]);
        }
        let is_one_shorter =
            circuit.equal(there(looping.length), circuit.offset(looping.length, -1));
        let has_more = circuit.less(Wire::ONE, looping.length);
        let breaks = circuit
            .or(circuit.not(is_one_shorter), circuit.and_then(has_more, circuit.not(goes_on)));
        let breaks = circuit.and_then(first.is_made, breaks);
        if self.sample.values(self.wiring, &[circuit.and(builder.is_open, breaks)])?[0].contains(&1)
        {
            return None;
        }

        let arrival = builder.arrival(&first)?;
        let unsorted = self.wiring.admission(landing, Side::Alice)?;
        let (next, is_not_earlier) = self.hop(&arrival.parts[0], &first);
        let (rest, _) = self.hop(landing, &first);
        let is_lost =
            circuit.any([is_not_earlier, circuit.not(unsorted.is_in_range), unsorted.is_far]);
        let trouble =
            circuit.any([arrival.trouble, breaks, circuit.and_then(arrival.is_made, is_lost)]);
        let status = builder.status(arrival.is_made, trouble);
        Some(Branch {
            status,
            points: Wire::ZERO,
            address: Route::Slide { rest, next: (next != rest).then_some(next) },
        })
    }
}
