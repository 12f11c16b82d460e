//! Java's habits, which show through AWS's results.

use std::{borrow::Cow, cmp::Ordering};

use asl_value::Value;

/// A value as Java's `toString` prints it: `{a=1, b=[x, y]}`.
pub fn java_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => format!("[{}]", items.iter().map(java_text).collect::<Vec<_>>().join(", ")).into(),
        Value::Object(object) => {
            let entries: Vec<_> = object.iter().map(|(key, member)| format!("{key}={}", java_text(member))).collect();
            format!("{{{}}}", entries.join(", ")).into()
        }
        scalar => scalar.to_json().into(),
    }
}

/// Java orders strings by their UTF-16 units, and so does JavaScript.
pub fn text_order(left: &str, right: &str) -> Ordering {
    if left == right { Ordering::Equal } else { left.encode_utf16().cmp(right.encode_utf16()) }
}
