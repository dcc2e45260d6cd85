//! Colours, and scales of them.

use std::fmt;
use std::str::FromStr;

use crate::error::{excerpt, suggest};

/// The colours that are kept of a named scale.
const STOPS: u32 = 33;
const SCALES: [(&str, colorous::Gradient); 8] = [
    ("viridis", colorous::VIRIDIS),
    ("magma", colorous::MAGMA),
    ("cividis", colorous::CIVIDIS),
    ("turbo", colorous::TURBO),
    ("blues", colorous::BLUES),
    ("greens", colorous::GREENS),
    ("reds", colorous::REDS),
    ("greys", colorous::GREYS),
];

/// Red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const PAPER: Colour = Colour::hex(0xffffff);
    pub const TEXT: Colour = Colour::hex(0x111111);
    pub const FAINT: Colour = Colour::hex(0x555555);
    pub const BLACK: Colour = Colour::hex(0);

    pub const fn hex(rgb: u32) -> Colour {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Colour([red, green, blue])
    }

    /// With this share of `other`, from 0 to 1.
    pub fn mixed(self, other: Colour, share: f64) -> Colour {
        let part =
            |at: usize| f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share;
        Colour([0, 1, 2].map(|at| part(at).round() as u8))
    }

    /// For text on this colour.
    pub fn contrast(self) -> Colour {
        let [red, green, blue] = self.0.map(u32::from);
        if 2 * red + 7 * green + blue > 1350 { Colour::TEXT } else { Colour::PAPER }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02X}{green:02X}{blue:02X}")
    }
}

impl serde::Serialize for Colour {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// As in CSS. What is transparent is seen against the paper.
impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = color::parse_color(text.trim()).map_err(|_| {
            format!(
                "`{}` is not a colour; write it as in CSS, such as navy or #0072b2",
                excerpt(text)
            )
        })?;
        let [red, green, blue, alpha] =
            parsed.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array();
        Ok(Colour::PAPER.mixed(Colour([red, green, blue]), f64::from(alpha) / 255.0))
    }
}

/// Two colours or more, evenly spaced.
#[derive(Debug, Clone, PartialEq)]
pub struct Gradient(Vec<Colour>);

impl Gradient {
    pub fn through<const N: usize>(stops: [Colour; N]) -> Gradient {
        const { assert!(N >= 2) };
        Gradient(stops.into())
    }

    /// The part of a scale between two shares of it.
    pub fn part_of(scale: colorous::Gradient, from: f64, to: f64) -> Gradient {
        let share = |stop| from + (to - from) * f64::from(stop) / f64::from(STOPS - 1);
        Gradient(
            (0..STOPS).map(|stop| Colour(scale.eval_continuous(share(stop)).as_array())).collect(),
        )
    }

    /// From 0 to 1.
    pub fn at(&self, share: f64) -> Colour {
        let place = share.clamp(0.0, 1.0) * (self.0.len() - 1) as f64;
        let before = (place as usize).min(self.0.len() - 2);
        self.0[before].mixed(self.0[before + 1], place - before as f64)
    }
}

/// A scale's name, or colours with `..` between them.
impl FromStr for Gradient {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains("..") {
            return text.split("..").map(str::parse).collect::<Result<_, _>>().map(Gradient);
        }
        let Some(&(_, scale)) =
            SCALES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()))
        else {
            let remedy = suggest(text, SCALES.map(|(name, _)| name));
            return Err(format!("a scale is colours, as in white..navy, or a name; {remedy}"));
        };
        Ok(Gradient::part_of(scale, 0.0, 1.0))
    }
}
