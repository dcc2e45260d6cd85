//! The lists and the window, which all the settings of one sweep share.

use crate::formula::{Datum, Lists};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Common {
    pub has_board: bool,
    /// By parameter: the values that a list takes, and nothing for a number.
    pub list_values: Vec<Vec<Datum>>,
    /// By variable: how much of an open range is listed, either side of 0.
    pub upto: Vec<i64>,
    /// How far play is followed at an open end, if that was said.
    pub horizon: Option<i64>,
}

impl Common {
    /// Whether a parameter has a column. A list has one only in a sweep, for its value's number.
    pub fn has_column(&self, param: usize) -> bool {
        self.list_values[param].len() != 1
    }

    /// The parameters' values, with no lengths yet.
    pub fn lists(&self, params: &[i64]) -> Lists {
        let value = |(values, &number): (&Vec<Datum>, &i64)| {
            values.get(number as usize).cloned().unwrap_or(Datum::Number(number))
        };
        Lists {
            params: self.list_values.iter().zip(params).map(value).collect(),
            lengths: Vec::new(),
        }
    }
}
