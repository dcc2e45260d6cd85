//! Wires, and linear combinations of them in a normal form: `(a - 1) - a` is just `-1`.

/// The output of a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(pub(super) u32);

impl Wire {
    pub const ZERO: Wire = Wire(0);
    pub const ONE: Wire = Wire(1);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct WireSum {
    /// Each wire with its coefficient, which is not 0, in the order of the wires.
    pub terms: Vec<(Wire, i64)>,
    pub constant: i64,
}

impl WireSum {
    pub fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn of(wire: Wire) -> Self {
        Self { terms: vec![(wire, 1)], constant: 0 }
    }

    /// `self + factor * other`, unless a coefficient overflows.
    pub fn plus(mut self, factor: i64, other: &WireSum) -> Option<Self> {
        self.constant = self.constant.checked_add(factor.checked_mul(other.constant)?)?;
        for &(wire, coefficient) in &other.terms {
            let more = factor.checked_mul(coefficient)?;
            match self.terms.binary_search_by_key(&wire, |term| term.0) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.checked_add(more)?,
                Err(at) => self.terms.insert(at, (wire, more)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        Some(self)
    }

    /// Two sides with positive coefficients, of which this is the left less the right.
    pub fn sides(&self) -> Option<[WireSum; 2]> {
        let terms = Vec::from_iter(self.terms.iter().copied().filter(|term| term.1 > 0));
        let constant = if terms.is_empty() { self.constant } else { 0 };
        let left = WireSum { terms, constant };
        let right = left.clone().plus(-1, self)?;
        Some([left, right])
    }
}
