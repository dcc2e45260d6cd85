//! Numbers and lists, as formulas compute them and as parameters hold them.

use std::fmt;
use std::sync::Arc;

use super::Fault;

/// Ranges and products are never written out, so they cost nothing until they are walked.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Datum {
    Number(i64),
    Items(Arc<[Datum]>),
    /// With both ends.
    Range(i64, i64),
    /// Every way to take one item from each of these lists; the last varies fastest.
    Product(Arc<[Datum]>),
}

/// What one setting of a game fixes about the lists that its formulas name.
#[derive(Debug, Clone, Default)]
pub struct Lists {
    /// By parameter.
    pub params: Vec<Datum>,
    /// By slot.
    pub lengths: Vec<usize>,
}

impl Datum {
    pub fn of_numbers(numbers: impl IntoIterator<Item = i64>) -> Datum {
        Datum::Items(numbers.into_iter().map(Datum::Number).collect())
    }

    #[inline]
    pub fn number(&self) -> Result<i64, Fault> {
        match *self {
            Datum::Number(number) => Ok(number),
            _ => Err(Fault::NotANumber),
        }
    }

    #[inline]
    pub fn length(&self) -> Result<i64, Fault> {
        match self {
            Datum::Number(_) => Err(Fault::NotAList),
            Datum::Items(items) => Ok(items.len() as i64),
            Datum::Range(first, last) => {
                let length = (i128::from(*last) - i128::from(*first) + 1).max(0);
                length.try_into().map_err(|_| Fault::TooManySteps)
            }
            Datum::Product(factors) => {
                let mut product: i128 = 1;
                for factor in factors.iter() {
                    product = product.saturating_mul(factor.length()?.into());
                }
                product.try_into().map_err(|_| Fault::TooManySteps)
            }
        }
    }

    #[inline]
    pub fn item(&self, index: i64) -> Result<Datum, Fault> {
        let length = self.length()?;
        if !(0..length).contains(&index) {
            return Err(Fault::BadIndex { index, length: length.try_into().unwrap_or(u32::MAX) });
        }
        match self {
            Datum::Number(_) => Err(Fault::NotAList),
            Datum::Items(items) => Ok(items[index as usize].clone()),
            Datum::Range(first, _) => Ok(Datum::Number(first + index)),
            Datum::Product(factors) => {
                let mut combinations = length;
                let digit = |factor: &Datum| {
                    let length = factor.length()?;
                    combinations /= length;
                    factor.item(index / combinations % length)
                };
                factors.iter().map(digit).collect::<Result<_, _>>().map(Datum::Items)
            }
        }
    }

    pub fn items(&self) -> Result<impl Iterator<Item = Result<Datum, Fault>> + '_, Fault> {
        Ok((0..self.length()?).map(|index| self.item(index)))
    }

    /// The items of a list that must hold exactly `length` numbers.
    pub fn numbers(&self, length: usize) -> Option<Vec<i64>> {
        self.length().ok().filter(|&own| own == length as i64)?;
        self.items().ok()?.map(|item| item.ok()?.number().ok()).collect()
    }

    /// The items of a list that must hold only cells, each as its row and its column.
    pub fn cells(&self) -> Option<Vec<[i64; 2]>> {
        self.items().ok()?.map(|cell| cell.ok()?.numbers(2)?.try_into().ok()).collect()
    }
}

/// As in JSON, apart from a range or a product.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Number(number) => write!(f, "{number}"),
            Datum::Items(items) => write_list(f, items),
            Datum::Range(first, last) => write!(f, "{first}..{last}"),
            Datum::Product(factors) => {
                f.write_str("product(")?;
                write_list(f, factors)?;
                f.write_str(")")
            }
        }
    }
}

fn write_list(f: &mut fmt::Formatter<'_>, items: &[Datum]) -> fmt::Result {
    f.write_str("[")?;
    for (index, item) in items.iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
    }
    f.write_str("]")
}

impl serde::Serialize for Datum {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Datum::Number(number) => serializer.serialize_i64(*number),
            list => serializer.collect_seq(list.items().into_iter().flatten().flatten()),
        }
    }
}
