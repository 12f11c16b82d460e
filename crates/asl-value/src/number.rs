//! JSON numbers that keep their spelling.

use std::{cmp::Ordering, fmt};

use crate::Text;

#[derive(Clone, Debug)]
pub struct Number(pub(crate) Spelling);

#[derive(Clone, Debug)]
pub(crate) enum Spelling {
    /// Written exactly as the integer prints.
    Integer(i64),
    Other(Text),
}

impl Number {
    /// `literal` must follow JSON's grammar for numbers.
    pub fn from_literal(literal: &str) -> Number {
        Number(match literal.parse() {
            Ok(integer) if literal != "-0" => Spelling::Integer(integer),
            _ => Spelling::Other(literal.into()),
        })
    }

    /// Spelt as JavaScript would. JSON has no infinities and no NaN.
    pub fn from_f64(float: f64) -> Option<Number> {
        const EXACT_UP_TO: f64 = (1u64 << 53) as f64;
        if float.fract() == 0.0 && float.abs() <= EXACT_UP_TO {
            return Some((float as i64).into());
        }
        float.is_finite().then(|| Number::from_literal(ryu_js::Buffer::new().format_finite(float)))
    }

    /// The value, if it is written as an integer that fits: `2.0` is not.
    pub fn as_i64(&self) -> Option<i64> {
        if let Spelling::Integer(integer) = self.0 { Some(integer) } else { None }
    }

    pub fn as_f64(&self) -> f64 {
        match &self.0 {
            Spelling::Integer(integer) => *integer as f64,
            Spelling::Other(literal) => literal.parse().unwrap_or(f64::NAN),
        }
    }

    pub(crate) fn size(&self) -> usize {
        match &self.0 {
            Spelling::Integer(integer) => {
                usize::from(*integer < 0) + integer.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1
            }
            Spelling::Other(literal) => literal.len(),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        match (self.as_i64(), other.as_i64()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Spelling::Integer(integer) => integer.fmt(f),
            Spelling::Other(literal) => literal.fmt(f),
        }
    }
}

macro_rules! from_integers {
    ($($source:ty),+) => {$(
        impl From<$source> for Number {
            fn from(integer: $source) -> Number {
                let spelt = || Spelling::Other(integer.to_string().into());
                Number(i64::try_from(integer).ok().map_or_else(spelt, Spelling::Integer))
            }
        }
    )+};
}

from_integers!(i64, i32, u32, u64, usize);
