//! Filters, such as `[?(@.price < 10 && @.tag)]`.

use std::cmp::Ordering;

use asl_value::Value;
use regex_lite::{Regex, RegexBuilder};

use super::{
    Segment,
    parse::{Setting, segments, string},
    select::Search,
};
use crate::{SyntaxError, cursor::Cursor, work};

const MAX_NESTING: usize = 32;
/// Compiled, which is room for 1,000 counted repeats. A definition can hold thousands of patterns.
const MAX_PATTERN_BYTES: usize = 128 << 10;

#[derive(Debug)]
pub enum Predicate {
    Any(Vec<Predicate>),
    All(Vec<Predicate>),
    Not(Box<Predicate>),
    /// A bare path asks only whether the node is there, so `false` and `null` pass.
    Exists(Operand),
    Compare(Operand, Operator, Operand),
    /// A comparison that may try each item of one array against each of the other.
    Pair(Operand, Operator, Operand),
    Matches(Operand, Pattern),
}

#[derive(Debug)]
pub enum Operand {
    Literal(Value),
    /// From `@` if `relative`, else from `$`.
    Path {
        relative: bool,
        segments: Vec<Segment>,
    },
}

#[derive(Debug)]
pub struct Operator {
    pub token: &'static str,
    holds: Comparison,
}

/// `/source/flags`, which must match the whole text.
#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    pub flags: String,
    regex: Regex,
}

type Comparison = fn(&Value, &Value) -> bool;

/// A token comes before any that it starts with.
const OPERATORS: [(&str, Comparison); 13] = [
    ("===", |left, right| left == right),
    ("==", loosely_equal),
    ("<=", |left, right| order(left, right).is_some_and(Ordering::is_le)),
    (">=", |left, right| order(left, right).is_some_and(Ordering::is_ge)),
    ("<", |left, right| order(left, right).is_some_and(Ordering::is_lt)),
    (">", |left, right| order(left, right).is_some_and(Ordering::is_gt)),
    ("in", |left, right| items(right).iter().any(|item| loosely_equal(left, item))),
    ("subsetof", |left, right| left.as_array().is_some() && items(left).iter().all(|item| items(right).contains(item))),
    ("anyof", |left, right| items(left).iter().any(|item| items(right).contains(item))),
    ("noneof", |left, right| left.as_array().is_some() && !items(left).iter().any(|item| items(right).contains(item))),
    ("contains", |left, right| match left.as_str().zip(right.as_str()) {
        Some((whole, part)) => whole.contains(part),
        None => items(left).contains(right),
    }),
    ("size", |left, right| length(left).is_some_and(|length| Value::from(length) == *right)),
    ("empty", |left, right| length(left).is_some_and(|length| Some(length == 0) == right.as_bool())),
];

/// Each is the opposite of another operator, and so holds when the node is missing.
const NEGATIONS: [(&str, &str); 3] = [("!==", "==="), ("!=", "=="), ("nin", "in")];

impl Predicate {
    /// Reads a predicate in its parentheses.
    pub(super) fn read(cursor: &mut Cursor, depth: usize) -> Result<Predicate, SyntaxError> {
        if !cursor.eat_spaced("(") {
            return Err(cursor.expected("`(`"));
        }
        let all =
            |cursor: &mut Cursor| joined(cursor, "&&", |cursor| Predicate::term(cursor, depth + 1), Predicate::All);
        let any = joined(cursor, "||", all, Predicate::Any)?;
        cursor.close(")").map(|()| any)
    }

    fn term(cursor: &mut Cursor, depth: usize) -> Result<Predicate, SyntaxError> {
        if depth > MAX_NESTING {
            return Err(cursor.error(format!("the playground reads filters nested up to {MAX_NESTING} deep")));
        }
        if cursor.eat_spaced("!") {
            return Ok(Predicate::Not(Box::new(Predicate::term(cursor, depth + 1)?)));
        }
        if cursor.peek() == Some('(') {
            return Predicate::read(cursor, depth);
        }
        let left = Operand::read(cursor, depth)?;
        if cursor.eat_spaced("=~") {
            return Ok(Predicate::Matches(left, pattern(cursor)?));
        }
        let opposite = NEGATIONS.iter().find(|(token, _)| cursor.eat(token)).map(|(_, opposite)| opposite);
        let operator =
            OPERATORS.iter().find(|(token, _)| opposite.map_or_else(|| cursor.eat(token), |name| name == token));
        let Some(&(token, holds)) = operator else { return Ok(Predicate::Exists(left)) };
        cursor.skip_spaces();
        let kind = if matches!(token, "subsetof" | "anyof" | "noneof") { Predicate::Pair } else { Predicate::Compare };
        let comparison = kind(left, Operator { token, holds }, Operand::read(cursor, depth)?);
        Ok(if opposite.is_some() { Predicate::Not(Box::new(comparison)) } else { comparison })
    }

    pub(super) fn holds(&self, node: &Value, search: &Search) -> bool {
        let value =
            |operand: &Operand| operand.value(node, search).inspect(|value| search.spend(1 + value.size() / 256));
        match self {
            _ if search.is_spent() => false,
            Predicate::Any(predicates) => predicates.iter().any(|predicate| predicate.holds(node, search)),
            Predicate::All(predicates) => predicates.iter().all(|predicate| predicate.holds(node, search)),
            Predicate::Not(predicate) => !predicate.holds(node, search),
            Predicate::Exists(operand) => value(operand).is_some(),
            Predicate::Compare(left, operator, right) => {
                value(left).zip(value(right)).is_some_and(|(left, right)| (operator.holds)(&left, &right))
            }
            Predicate::Pair(left, operator, right) => value(left).zip(value(right)).is_some_and(|(left, right)| {
                search.spend(items(&left).len().saturating_mul(items(&right).len()) / 16);
                !search.is_spent() && (operator.holds)(&left, &right)
            }),
            Predicate::Matches(operand, Pattern { regex, .. }) => {
                value(operand).filter(|value| value.depth() == 0).is_some_and(|value| {
                    search.spend(work::of_matching(regex.as_str(), value.size()).try_into().unwrap_or(usize::MAX));
                    !search.is_spent() && regex.is_match(&crate::java_text(&value))
                })
            }
        }
    }
}

impl Operand {
    fn read(cursor: &mut Cursor, depth: usize) -> Result<Operand, SyntaxError> {
        let relative = cursor.eat("@");
        if relative || cursor.eat("$") {
            return Ok(Operand::Path { relative, segments: segments(cursor, Setting::Filter { depth })? });
        }
        if !cursor.eat_spaced("[") {
            return literal(cursor).map(Operand::Literal);
        }
        let items = if cursor.peek() == Some(']') { Vec::new() } else { cursor.comma_separated(literal)? };
        cursor.close("]").map(|()| Operand::Literal(items.into()))
    }

    fn value(&self, node: &Value, search: &Search) -> Option<Value> {
        let (start, segments) = match self {
            Operand::Literal(value) => return Some(value.clone()),
            Operand::Path { relative, segments } => (if *relative { node } else { search.root }, segments),
        };
        let mut matches = Vec::new();
        search.walk(segments, start, &mut Vec::new(), &mut |_, found| matches.push(found.clone()));
        if segments.iter().all(Segment::is_single) || matches.is_empty() { matches.pop() } else { Some(matches.into()) }
    }
}

fn joined(
    cursor: &mut Cursor,
    connective: &str,
    part: impl Fn(&mut Cursor) -> Result<Predicate, SyntaxError>,
    join: fn(Vec<Predicate>) -> Predicate,
) -> Result<Predicate, SyntaxError> {
    let mut parts = vec![part(cursor)?];
    while cursor.eat_spaced(connective) {
        parts.push(part(cursor)?);
    }
    Ok(join(parts))
}

fn literal(cursor: &mut Cursor) -> Result<Value, SyntaxError> {
    if matches!(cursor.peek(), Some('\'' | '"')) {
        return string(cursor).map(Value::from);
    }
    cursor.scalar().ok_or_else(|| cursor.expected("`@`, a number or a string in quotes"))
}

fn pattern(cursor: &mut Cursor) -> Result<Pattern, SyntaxError> {
    if cursor.peek() != Some('/') {
        return Err(cursor.expected("a pattern between slashes"));
    }
    let source = cursor.quoted()?.to_owned();
    let flags = cursor.take_while(char::is_alphabetic);
    let mut builder = RegexBuilder::new(&format!(r"\A(?:{source})\z"));
    builder
        .size_limit(MAX_PATTERN_BYTES)
        .case_insensitive(flags.contains('i'))
        .multi_line(flags.contains('m'))
        .dot_matches_new_line(flags.contains('s'));
    builder.build().map(|regex| Pattern { source, flags: flags.to_owned(), regex }).map_err(|_| {
        cursor.error("the pattern is not valid, repeats too much, or uses look-around, a backreference or a \\p or nested class, which the playground lacks")
    })
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |items| items)
}

fn length(value: &Value) -> Option<usize> {
    value.as_array().map(|items| items.len()).or_else(|| value.as_str().map(|text| text.encode_utf16().count()))
}

/// Jayway reads a string as a number when it meets one.
fn loosely_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::String(text), Value::Number(number)) | (Value::Number(number), Value::String(text)) => {
            text.parse() == Ok(number.as_f64())
        }
        _ => left == right,
    }
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.partial_cmp(right),
        (Value::String(left), Value::String(right)) => Some(crate::text_order(left, right)),
        _ => None,
    }
}
