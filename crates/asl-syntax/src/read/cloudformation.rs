//! CloudFormation's functions, reduced to text with `${Placeholders}` for what only a deployment knows.

use std::collections::BTreeMap;

use asl_value::Value;

use super::{MAX_LENGTH, placeholder};

/// Replaces each call such as `{"Ref": "Queue"}` or `{"Fn::Join": ...}`. Gives nothing if the result is too long.
pub fn resolve_functions(value: &Value) -> Option<Value> {
    resolve(value, &mut { 8 * MAX_LENGTH })
}

pub(super) fn resolve(value: &Value, room: &mut usize) -> Option<Value> {
    match value {
        Value::Array(items) => items.iter().map(|item| resolve(item, room)).collect(),
        Value::Object(object) => match object.entries() {
            [(name, argument)] if name.starts_with("Fn::") || (name == "Ref" && argument.as_str().is_some()) => {
                call(name.trim_start_matches("Fn::"), &resolve(argument, room)?, room).map(Value::from)
            }
            entries => {
                let entries = entries.iter().map(|(key, value)| Some((key.clone(), resolve(value, room)?)));
                entries.collect::<Option<_>>().map(Value::Object)
            }
        },
        _ => Some(value.clone()),
    }
}

/// Every result is paid for from `room`, because calls within calls can multiply.
pub(super) fn call(function: &str, argument: &Value, room: &mut usize) -> Option<String> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_json(), String::from);
    let arguments = argument.as_array().map_or(std::slice::from_ref(argument), |items| items);
    let result = match (function, arguments) {
        ("Sub", [Value::String(template), variables @ ..]) => {
            let variables = variables.iter().filter_map(Value::as_object).flat_map(|object| object.iter());
            let variables: BTreeMap<_, _> = variables.map(|(name, value)| (name.as_str(), plain(value))).collect();
            placeholder::fill(template, room, |name| match name.strip_prefix('!') {
                Some(escaped) => Some(format!("${{{escaped}}}")),
                None => variables.get(name).cloned(),
            })?
        }
        ("Join", [Value::String(separator), Value::Array(parts)]) => {
            *room = room.checked_sub(separator.len().checked_mul(parts.len())?)?;
            parts.iter().map(plain).collect::<Vec<_>>().join(separator)
        }
        ("ToJsonString", _) => argument.to_json(),
        _ => {
            let words = arguments.iter().filter_map(Value::as_str).map(|word| word.replace(['$', '{', '}', '\n'], ""));
            let name: Vec<_> = match function {
                "Ref" | "GetAtt" | "ImportValue" => words.collect(),
                _ => [function.to_string()].into_iter().chain(words.take(3)).collect(),
            };
            format!("${{{}}}", name.join("."))
        }
    };
    *room = room.checked_sub(result.len())?;
    Some(result)
}
