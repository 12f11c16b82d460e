//! The operators that are taken from the library, to bound their results or to quote their operands in errors.

use std::cmp::Ordering;

use jsonata_core::{functions::string, value::JValue};

use super::{
    error::{Outcome, failure, shown},
    host::State,
    meter::WORD,
};
use crate::text_order;

impl State {
    pub fn concatenate(&mut self, left: &JValue, right: &JValue) -> Outcome {
        let (left, right) = (self.stringify(left)?, self.stringify(right)?);
        let parts = [left.as_str().unwrap_or_default(), right.as_str().unwrap_or_default()];
        self.meter.allocate((parts[0].len() + parts[1].len()) as u64)?;
        Ok(JValue::string(parts.concat()))
    }

    /// `$string`, with every digit of a 64-bit integer.
    pub fn stringify(&mut self, value: &JValue) -> Outcome {
        if value.is_string() {
            return Ok(value.clone());
        }
        if let Some(integer) = value.as_f64().and_then(|float| self.bridge.long_integer(float)) {
            return Ok(JValue::string(integer.to_string()));
        }
        self.meter.print(value, &self.bridge, false)?;
        Ok(string::string(value, None)?)
    }

    pub fn range(&mut self, first: &JValue, last: &JValue) -> Outcome {
        let integer = |value: &JValue, code: &str, side: &str| match value {
            JValue::Undefined => Ok(None),
            JValue::Number(number) if number.fract() == 0.0 => Ok(Some(*number)),
            _ => {
                Err(failure(format!("{code}: The {side} side of the range operator (..) must evaluate to an integer")))
            }
        };
        let (Some(first), Some(last)) = (integer(first, "T2003", "left")?, integer(last, "T2004", "right")?) else {
            return Ok(JValue::Undefined);
        };
        let size = (last - first + 1.0).max(0.0);
        if size > 1e7 {
            return Err(failure(format!(
                "D2014: The size of the sequence allocated by the range operator (..) must not exceed 1e6.  \
                 Attempted to allocate {size}."
            )));
        }
        self.meter.allocate(size as u64 * WORD)?;
        Ok(JValue::sequence_flat((0..size as u32).map(|at| JValue::Number(first + f64::from(at))).collect(), true))
    }

    /// `operator` is `<`, `<=`, `>` or `>=`.
    pub fn compare(&mut self, operator: &str, left: &JValue, right: &JValue) -> Outcome {
        use JValue::{Number, String, Undefined};
        let order = match (left, right) {
            (Number(left), Number(right)) => left.partial_cmp(right),
            (String(left), String(right)) => {
                self.meter.spend(left.len().min(right.len()) as u64 / 8)?;
                Some(text_order(left, right))
            }
            (Undefined, Undefined | Number(_) | String(_)) | (Number(_) | String(_), Undefined) => {
                return Ok(Undefined);
            }
            (Number(_) | String(_), Number(_) | String(_)) => {
                let (left, right) = (shown(left), shown(right));
                return Err(failure(format!(
                    "T2009: The values {left} and {right} either side of operator \"{operator}\" \
                     must be of the same data type"
                )));
            }
            _ => {
                return Err(failure(format!(
                    "T2010: The expressions either side of operator \"{operator}\" \
                     must evaluate to numeric or string values"
                )));
            }
        };
        Ok(JValue::Bool(order.is_some_and(|order| match order {
            Ordering::Less => operator.starts_with('<'),
            Ordering::Equal => operator.ends_with('='),
            Ordering::Greater => operator.starts_with('>'),
        })))
    }

    pub fn negate(&mut self, value: &JValue) -> Outcome {
        match value {
            JValue::Undefined => Ok(JValue::Undefined),
            JValue::Number(number) => Ok(JValue::Number(-number)),
            _ => self
                .meter
                .print(value, &self.bridge, false)
                .and_then(|_| Err(failure(format!("D1002: Cannot negate a non-numeric value: {}", shown(value))))),
        }
    }
}
