//! The calls of built-in functions that the library answers otherwise than JSONata 2.0.6.

use jsonata_core::value::JValue;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    error::{Outcome, bad_argument, failure},
    host::State,
};
use crate::text_order;

/// Besides letters and digits, what JavaScript never escapes in a URL.
const UNRESERVED: &[u8] = b"-_.!~*'()";
/// What it escapes in a component, and neither escapes nor unescapes in a whole URL.
const RESERVED: &[u8] = b"#$&+,/:;=?@";
const ESCAPED_IN_COMPONENT: &AsciiSet = &without(NON_ALPHANUMERIC, UNRESERVED);
const ESCAPED_IN_URL: &AsciiSet = &without(ESCAPED_IN_COMPONENT, RESERVED);

impl State {
    /// `None` leaves the call to the library. `args` starts with the context, if that stands in for the first.
    pub fn call_mended(&mut self, name: &'static str, args: &[&JValue]) -> Option<Outcome> {
        use JValue::{Array, Number, Object, String, Undefined};
        let encode = |text, escaped| Ok(JValue::string(utf8_percent_encode(text, escaped).to_string()));
        let mut with_first = |first: JValue| {
            let args: Vec<_> = [first].into_iter().chain(args[1..].iter().copied().cloned()).collect();
            self.library.call(name, &Undefined, &args)
        };
        Some(match (name, args) {
            ("string", [value @ Number(_)]) => self.stringify(value),
            ("number", [String(text)]) if !is_number(text) => Err(failure(format!("D3030: '{text}'"))),
            ("fromMillis", [Number(time), ..]) => with_first(Number(time.trunc())),
            ("formatBase", [Number(number), ..]) => with_first(Number(number.round_ties_even())),
            ("encodeUrl", [String(text)]) => encode(text, ESCAPED_IN_URL),
            ("encodeUrlComponent", [String(text)]) => encode(text, ESCAPED_IN_COMPONENT),
            ("decodeUrl" | "decodeUrlComponent", [String(text)]) => {
                let kept = if name == "decodeUrl" { RESERVED } else { &[] };
                let decoded = protect_escapes(text, kept).and_then(|text| with_first(JValue::string(text)).ok());
                decoded.ok_or_else(|| failure(format!("D3140: Malformed URL passed to ${name}(): {}", args[0])))
            }
            ("clone", [value @ (Array(_) | Object(_) | Undefined)]) => Ok((*value).clone()),
            ("clone", _) => Err(bad_argument(name, args.len().clamp(1, 2))),
            ("single", [Array(items)]) => match &items[..] {
                [item] => Ok(item.clone()),
                items => Err(failure(if items.is_empty() { "D3139:" } else { "D3138:" })),
            },
            ("single", [item]) => Ok((*item).clone()),
            ("sort", [Array(items)]) if items.len() > 1 && items.iter().all(JValue::is_string) => {
                let mut items = items.to_vec();
                items.sort_by(|left, right| {
                    text_order(left.as_str().unwrap_or_default(), right.as_str().unwrap_or_default())
                });
                Ok(JValue::array(items))
            }
            _ => return None,
        })
    }
}

/// Rules out the white space, the `+` and the bare `.` that the library lets pass.
fn is_number(text: &str) -> bool {
    let is_bounded_by_digits = |part: &str| {
        part.starts_with(|it: char| it.is_ascii_digit()) && part.ends_with(|it: char| it.is_ascii_hexdigit())
    };
    text.strip_prefix('-').unwrap_or(text).split('.').all(is_bounded_by_digits)
}

/// Escapes again the escapes of `kept`, so that decoding leaves them. `None` if a `%` starts no escape.
fn protect_escapes(text: &str, kept: &[u8]) -> Option<String> {
    let mut parts = text.split('%');
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |protected, part| {
        let byte = hex::decode(part.get(..2)?).ok()?[0];
        Some(protected + if kept.contains(&byte) { "%25" } else { "%" } + part)
    })
}

const fn without(set: &AsciiSet, bytes: &[u8]) -> AsciiSet {
    match bytes {
        [] => set.union(AsciiSet::EMPTY),
        [first, rest @ ..] => without(&set.remove(*first), rest),
    }
}
