//! Values to text.

use std::{collections::TryReserveError, fmt};

use jiter::{CompactFormat, JsonFormat, JsonWriter, PrettyFormat};

use crate::{Value, number::Spelling};

impl Value {
    /// Compact JSON, [`Value::size`] bytes long.
    pub fn to_json(&self) -> String {
        self.print(CompactFormat)
    }

    /// JSON indented by two spaces, unless it is nested so deep that the spaces would dwarf the rest.
    pub fn to_pretty_json(&self) -> String {
        const ALWAYS_INDENTED: u64 = 1 << 16;
        let is_readable = self.indents(0) <= ALWAYS_INDENTED + 4 * self.size() as u64;
        if is_readable { self.print(PrettyFormat::new(2)) } else { self.to_json() }
    }

    /// The sum of the levels at which it and all its members stand.
    fn indents(&self, level: u64) -> u64 {
        let mut sum = level;
        for (_, member) in self.children() {
            sum += member.indents(level + 1);
        }
        sum
    }

    fn print(&self, format: impl JsonFormat) -> String {
        print(self.size(), format, |writer| write(self, writer))
    }
}

/// A compact JSON array. Each item is dropped once it is written, so they are never all in memory.
pub fn array_to_json(items: impl IntoIterator<Item = Value>) -> String {
    print(0, CompactFormat, |writer| {
        writer.start_array()?;
        items.into_iter().try_for_each(|item| write(&item, writer))?;
        writer.end_array()
    })
}

fn print<F: JsonFormat>(size: usize, format: F, fill: impl FnOnce(&mut JsonWriter<'_, F>) -> Written) -> String {
    // With less than this to spare, the writer reallocates.
    const ROOM: usize = 64;
    let mut bytes = Vec::with_capacity(size.saturating_add(ROOM));
    let mut writer = JsonWriter::with_format(&mut bytes, format);
    // Writing fails only when memory runs out.
    let written = fill(&mut writer);
    writer.finish();
    written.ok().and_then(|()| String::from_utf8(bytes).ok()).unwrap_or_default()
}

type Written = Result<(), TryReserveError>;

/// It only recurses. The writer's methods are always inlined, and would fill an unoptimised worker's stack.
fn write<F: JsonFormat>(value: &Value, writer: &mut JsonWriter<'_, F>) -> Written {
    write_start(value, writer)?;
    if let Value::Array(items) = value {
        for item in items.iter() {
            write(item, writer)?;
        }
    } else if let Value::Object(object) = value {
        for (key, member) in object.iter() {
            write_key(key, writer)?;
            write(member, writer)?;
        }
    }
    write_end(value, writer)
}

/// All of a scalar, or the bracket that opens anything else.
fn write_start<F: JsonFormat>(value: &Value, writer: &mut JsonWriter<'_, F>) -> Written {
    match value {
        Value::Null => writer.write_null(),
        Value::Bool(flag) => writer.write_bool(*flag),
        Value::Number(number) => match &number.0 {
            Spelling::Integer(integer) => writer.write_i64(*integer),
            Spelling::Other(literal) => writer.write_raw(literal),
        },
        Value::String(text) => writer.write_str(text),
        Value::Array(_) => writer.start_array(),
        Value::Object(_) => writer.start_object(),
    }
}

fn write_key<F: JsonFormat>(key: &str, writer: &mut JsonWriter<'_, F>) -> Written {
    writer.write_key(key)
}

fn write_end<F: JsonFormat>(value: &Value, writer: &mut JsonWriter<'_, F>) -> Written {
    match value {
        Value::Array(_) => writer.end_array(),
        Value::Object(_) => writer.end_object(),
        _ => Ok(()),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for crate::Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::Object(self.clone()).fmt(f)
    }
}
