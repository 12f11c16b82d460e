//! Writes through a Reference Path, as `ResultPath` does.

use asl_value::{Object, Value};

use super::{Path, Segment, resolve_index};

/// The segment at `position` cannot be applied to `node`.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub position: usize,
    pub node: Value,
}

impl Path {
    /// A copy of `document` with `value` at this path. Missing objects on the way are made; the rest is shared.
    pub fn put(&self, document: &Value, value: Value) -> Result<Value, Conflict> {
        self.put_from(0, document, value)
    }

    fn put_from(&self, position: usize, node: &Value, value: Value) -> Result<Value, Conflict> {
        let conflict = || Conflict { position, node: node.clone() };
        match (self.parsed.segments.get(position), node) {
            (None, _) => Ok(value),
            (Some(Segment::Key(key)), Value::Object(object)) => {
                let child = match object.get(key) {
                    _ if position + 1 == self.parsed.segments.len() => value,
                    Some(child) => self.put_from(position + 1, child, value)?,
                    None => self.put_from(position + 1, &Object::default().into(), value)?,
                };
                Ok(object.with(key, child).into())
            }
            (Some(Segment::Index(index)), Value::Array(items)) => {
                let index = resolve_index(*index, items.len()).ok_or_else(conflict)?;
                let mut items = items.to_vec();
                items[index] = self.put_from(position + 1, &items[index], value)?;
                Ok(items.into())
            }
            _ => Err(conflict()),
        }
    }

    /// AWS's cause for `States.ReferencePathConflict`.
    pub fn describe_conflict(&self, Conflict { position, node }: &Conflict) -> String {
        match &self.parsed.segments[*position] {
            Segment::Key(key) if *position > 0 || node.depth() > 0 => {
                format!("Unable to apply step \"{key}\" to input {node}")
            }
            Segment::Index(index) if *position > 0 || node.depth() > 0 => {
                format!("Unable to apply step {index} to input {node}")
            }
            _ => format!("Unable to apply ReferencePath {} to input {node}", self.parsed.text),
        }
    }
}
