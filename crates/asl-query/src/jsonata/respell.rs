//! Where the library reads text otherwise than JSONata 2.0.6, respells the text or refuses it as 2.0.6 does.

use super::{Refusal, regex, syntax::not_unary};

/// These and white space end a name. Any other character can be part of one.
const OPERATORS: &str = ".[]{}(),@#;:?+-*/%|=<>^&!~";

pub(super) fn respell(source: &str) -> Result<String, Refusal> {
    let (mut out, mut rest) = (String::with_capacity(source.len()), source);
    let mut after_operand = false;
    // What closes each open bracket, and whether it builds an array.
    let mut open: Vec<(char, bool)> = Vec::new();
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            _ if first.is_whitespace() => {}
            '/' if rest.starts_with("/*") => length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            '/' if !after_operand => {
                let pattern = regex_pattern(&rest[1..])?;
                let after = &rest[pattern.len() + 2..];
                rest = after.trim_start_matches(['i', 'm']);
                let flags = &after[..after.len() - rest.len()];
                out += &format!("/{}/{flags} ", regex::from_javascript(pattern, flags.contains('i')));
                (length, after_operand) = (0, true);
            }
            '"' | '\'' | '`' => (length, after_operand) = (quoted_length(rest, first), true),
            // `??` and `?:` came later. To 2.0.6 they are a `?` and then a stray symbol.
            '?' if rest.starts_with("??") => return Err(Refusal::invalid(not_unary("\"?\""))),
            '?' if rest.starts_with("?:") => return Err(Refusal::invalid(not_unary("\":\""))),
            '.' if rest.starts_with("..") => match open.last() {
                Some((_, true)) => (length, after_operand) = (2, false),
                Some((closer, _)) => return Err(Refusal::invalid(format!("Expected \"{closer}\", got \"..\""))),
                None => return Err(Refusal::invalid("Syntax error: \"..\"")),
            },
            _ if OPERATORS.contains(first) => {
                match first {
                    '[' => open.push((']', !after_operand)),
                    '(' => open.push((')', false)),
                    '{' => open.push(('}', false)),
                    ']' | ')' | '}' => _ = open.pop(),
                    _ => {}
                }
                // Where no operand comes before them, `*` and `%` are operands themselves.
                after_operand =
                    "])}".contains(first) || ("*%".contains(first) && (!after_operand || out.ends_with('*')));
            }
            _ => {
                length = rest.find(|it: char| it.is_whitespace() || OPERATORS.contains(it)).unwrap_or(rest.len());
                let word = &rest[..length];
                let operator = ["and", "or", "in"].contains(&word) && after_operand;
                after_operand = !operator;
                let is_odd = word.contains(|it: char| !it.is_alphanumeric() && !"_$".contains(it));
                if is_odd && !word.starts_with(|it: char| it == '$' || it.is_ascii_digit()) && !word.contains('`') {
                    (out, rest, length) = (format!("{out}`{word}`"), &rest[length..], 0);
                }
            }
        }
        out += &rest[..length];
        rest = &rest[length..];
    }
    Ok(out)
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = text[1..].find(|it| {
        let ends = it == quote && !is_escaped;
        is_escaped = it == '\\' && !is_escaped && quote != '`';
        ends
    });
    end.map_or(text.len(), |end| end + 2)
}

/// A `/` ends a pattern only outside all brackets.
fn regex_pattern(text: &str) -> Result<&str, Refusal> {
    let (mut depth, mut is_escaped) = (0, false);
    let end = text.find(|it| {
        let is_plain = !is_escaped;
        is_escaped = it == '\\' && is_plain;
        depth += i32::from(is_plain && "([{".contains(it)) - i32::from(is_plain && ")]}".contains(it));
        it == '/' && is_plain && depth == 0
    });
    match end {
        None => Err(Refusal::invalid("No terminating / in regular expression")),
        Some(0) => Err(Refusal::invalid("Empty regular expressions are not allowed")),
        Some(end) => Ok(&text[..end]),
    }
}
