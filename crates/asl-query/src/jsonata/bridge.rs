//! Carries values to the library and back. What comes back unchanged is the very value that went in.

use std::rc::Rc;

use asl_value::{Number, Object, Text, Value};
use indexmap::IndexMap;
use jsonata_core::value::{JArray, JValue};
use rustc_hash::FxHashMap;

use super::{
    error::{Outcome, unsupported_result},
    names::Reach,
};

/// A shorter string is quicker to copy than to look up.
const LONG_TEXT: usize = 128;
/// Roughly the bytes that are held before everything is forgotten.
const CAPACITY: usize = 32 << 20;
const EXACT_UP_TO: f64 = (1u64 << 53) as f64;

/// Both tables go by address, and each holds alive the values that the other's addresses point to.
#[derive(Default)]
pub(super) struct Bridge {
    converted: FxHashMap<usize, JValue>,
    originals: FxHashMap<usize, Value>,
    held: usize,
    /// The integers that a double cannot hold, by the bits of the nearest one. `None` where two share it.
    long_integers: FxHashMap<u64, Option<i64>>,
}

impl Bridge {
    /// Call between evaluations only.
    pub fn tidy(&mut self) {
        if self.held > CAPACITY {
            *self = Bridge::default();
        }
    }

    pub fn import_part(&mut self, value: &Value, reach: &Reach) -> JValue {
        match (value, reach) {
            (Value::Object(object), Reach::Keys(keys)) => {
                let import =
                    |(key, reach): (&Text, _)| Some((key.to_string(), self.import_part(object.get(key)?, reach)));
                JValue::object(keys.iter().filter_map(import).collect())
            }
            _ => self.import(value),
        }
    }

    /// Plain loops take least stack, which data 1,000 levels deep needs in an unoptimised worker.
    fn import(&mut self, value: &Value) -> JValue {
        let address = match value {
            Value::String(text) if text.len() >= LONG_TEXT => Some(text.as_ptr().addr()),
            _ => value.address(),
        };
        if let Some(known) = address.and_then(|address| self.converted.get(&address)) {
            return known.clone();
        }
        let converted = match value {
            Value::Null => JValue::Null,
            Value::Bool(flag) => JValue::Bool(*flag),
            Value::Number(number) => JValue::Number(self.import_number(number)),
            Value::String(text) => JValue::string(text.as_str()),
            Value::Array(items) => {
                let is_flat = !items.iter().any(|item| matches!(item, Value::Array(_)));
                let mut imported = Vec::with_capacity(items.len());
                for item in items.iter() {
                    imported.push(self.import(item));
                }
                JValue::Array(JArray::new_flat(imported, is_flat))
            }
            Value::Object(object) => {
                let mut entries = IndexMap::with_capacity(object.len());
                for (key, member) in object.iter() {
                    entries.insert(String::from(key.as_str()), self.import(member));
                }
                JValue::object(entries)
            }
        };
        self.remember(value, address, &converted);
        converted
    }

    /// For `$parse`, after which AWS spells numbers afresh. `None` if one is beyond a double.
    pub fn import_parsed(&mut self, value: &Value) -> Option<JValue> {
        Some(match value {
            Value::Number(number) => JValue::Number(Some(self.import_number(number)).filter(|it| it.is_finite())?),
            Value::String(text) => JValue::string(text.as_str()),
            Value::Array(items) => JValue::array(items.iter().map(|it| self.import_parsed(it)).collect::<Option<_>>()?),
            Value::Object(object) => {
                let entries = object.iter().map(|(key, member)| Some((key.to_string(), self.import_parsed(member)?)));
                JValue::object(entries.collect::<Option<_>>()?)
            }
            Value::Null | Value::Bool(_) => self.import(value),
        })
    }

    fn import_number(&mut self, number: &Number) -> f64 {
        let float = number.as_f64();
        if let Some(integer) = number.as_i64().filter(|integer| is_long(*integer)) {
            self.long_integers.entry(float.to_bits()).or_insert(Some(integer)).take_if(|other| *other != integer);
        }
        float
    }

    fn remember(&mut self, value: &Value, value_address: Option<usize>, converted: &JValue) {
        self.held += 48 + converted.as_str().map_or(0, str::len);
        if let (Some(from), Some(to)) = (value_address, address(converted)) {
            self.converted.insert(from, converted.clone());
            self.originals.insert(to, value.clone());
        }
    }

    pub fn original(&self, converted: &JValue) -> Option<&Value> {
        self.originals.get(&address(converted)?)
    }

    /// The 64-bit integer that the double stands for.
    pub fn long_integer(&self, float: f64) -> Option<i64> {
        *self.long_integers.get(&float.to_bits())?
    }

    /// The meter must have weighed the value, which bounds its size and depth.
    pub fn export(&self, value: &JValue) -> Outcome<Value> {
        if let Some(original) = self.original(value) {
            return Ok(original.clone());
        }
        Ok(match value {
            JValue::Null | JValue::Undefined => Value::Null,
            JValue::Bool(flag) => Value::Bool(*flag),
            JValue::Number(float) => self.export_number(*float),
            JValue::String(text) => Value::from(&**text),
            JValue::Array(items) => {
                let mut exported = Vec::with_capacity(items.len());
                for item in items.iter() {
                    exported.push(self.export(item)?);
                }
                exported.into()
            }
            JValue::Object(entries) => {
                let mut exported = Vec::with_capacity(entries.len());
                for (key, member) in entries.iter().filter(|(_, member)| !member.is_undefined()) {
                    exported.push((key.as_str().into(), self.export(member)?));
                }
                Object::from_distinct(exported).into()
            }
            _ => return Err(unsupported_result()),
        })
    }

    fn export_number(&self, float: f64) -> Value {
        match self.long_integer(float).map(Number::from).or_else(|| Number::from_f64(float)) {
            Some(number) => number.into(),
            None if float.is_nan() => "NaN".into(),
            None if float > 0.0 => "Infinity".into(),
            None => "-Infinity".into(),
        }
    }
}

fn is_long(integer: i64) -> bool {
    (integer as f64).abs() >= EXACT_UP_TO
}

/// Where a container or a long string keeps its contents.
pub(super) fn address(value: &JValue) -> Option<usize> {
    match value {
        JValue::Array(items) => Some(std::ptr::from_ref::<Vec<JValue>>(items).addr()),
        JValue::Object(entries) => Some(Rc::as_ptr(entries).addr()),
        JValue::String(text) if text.len() >= LONG_TEXT => Some(text.as_ptr().addr()),
        _ => None,
    }
}
