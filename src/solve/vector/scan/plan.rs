//! The kernels of the scan.

use crate::formula::circuit::Wire;
use crate::game::wiring::{WiredMove, Wiring};
use crate::position::{Digit, Lattice, Side};
use crate::solve::vector::context::{Context, Demands};
use crate::solve::vector::kernel::{Address, Branch, KernelBuilder, MoveKernel};
use crate::solve::vector::window::BoxWindow;

/// The moves to evenly spaced addresses: by part, the first and the stride.
#[derive(PartialEq)]
pub struct Progression {
    pub count: Wire,
    pub parts: Vec<[Wire; 2]>,
}

impl Address for Progression {
    fn wires(&self) -> Vec<Wire> {
        self.parts.iter().flatten().copied().chain([self.count]).collect()
    }
}

pub struct ScanPlan {
    pub lattice: Lattice,
    pub kernels: Vec<MoveKernel<Progression>>,
    pub has_nimbers: bool,
}

impl ScanPlan {
    pub fn new(context: &Context, window: &BoxWindow, digits: Vec<Digit>) -> Option<Self> {
        let wiring = &Wiring::new(context.arena, &window.region.bounds, window.horizon);
        let lattice = Lattice::lexicographic(&window.region.bounds, digits);
        let planner = ScanPlanner { wiring, lattice: &lattice };
        let is_convex = window.is_convex && context.arena.game.illegal.is_none();
        let kernels = MoveKernel::for_each_side(|turn| planner.kernel(turn, is_convex))?;
        Some(Self { lattice, kernels, has_nimbers: context.wants_nimbers() })
    }

    pub fn demands(&self) -> Demands {
        let planes = self.kernels.len() + usize::from(self.has_nimbers);
        Demands { offers: planes * self.lattice.size(), ..MoveKernel::demands(&self.kernels) }
    }
}

struct ScanPlanner<'a> {
    wiring: &'a Wiring<'a>,
    lattice: &'a Lattice,
}

impl ScanPlanner<'_> {
    fn kernel(&self, turn: Side, is_convex: bool) -> Option<MoveKernel<Progression>> {
        let mut builder = KernelBuilder::of_points(self.wiring, turn)?;
        for wired in self.wiring.moves(turn)? {
            match is_convex.then(|| self.progression(&builder, &wired)).flatten() {
                Some(branch) => builder.branches.push(branch),
                None => builder.add(&wired, |parts| {
                    let parts_at =
                        parts.iter().map(|part| [self.address(part), Wire::ZERO]).collect();
                    (Progression { count: Wire::ONE, parts: parts_at }, self.is_not_earlier(parts))
                })?,
            }
        }
        builder.build()
    }

    fn address(&self, point: &[Wire]) -> Wire {
        let terms = point.iter().copied().zip(self.lattice.strides.iter().copied());
        self.wiring.circuit.sum(terms.chain([(Wire::ONE, self.lattice.origin)]))
    }

    fn is_not_earlier(&self, parts: &[Vec<Wire>]) -> Wire {
        let Wiring { circuit, columns, .. } = self.wiring;
        circuit.any(
            parts
                .iter()
                .map(|part| circuit.not(circuit.less(self.address(part), self.address(columns)))),
        )
    }

    /// Where positions fill a convex region, all steps of an even loop are fine if both ends are.
    fn progression(
        &self,
        builder: &KernelBuilder<Progression>,
        wired: &WiredMove,
    ) -> Option<Branch<Progression>> {
        let circuit = &self.wiring.circuit;
        let parts = wired.parts.iter().map(|part| self.wiring.canonical(part)).collect();
        let wired = WiredMove { parts, ..wired.clone() };
        let looping = wired.even_loop(circuit)?;
        let steps = [Wire::ZERO, Wire::ONE, circuit.offset(looping.length, -1)];
        let [first, second, last] = steps.map(|step| wired.at_step(circuit, step));
        let mut trouble = Wire::ZERO;
        for end in [&first, &last] {
            let is_lost = circuit.and(end.is_made, self.is_not_earlier(&end.parts));
            trouble = circuit.any([trouble, builder.arrival(end)?.trouble, is_lost]);
        }
        let part = |(near, far): (&Vec<Wire>, &Vec<Wire>)| {
            [self.address(near), circuit.subtract(self.address(far), self.address(near))]
        };
        let address = Progression {
            count: looping.length,
            parts: first.parts.iter().zip(&second.parts).map(part).collect(),
        };
        Some(Branch {
            status: builder.status(first.is_made, trouble),
            points: first.points,
            address,
        })
    }
}
