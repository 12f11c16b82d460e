//! JavaScript's regular expressions, respelt for `regex-lite`, whose `\s` and letter case stop at ASCII.

use std::ops::RangeInclusive;

const SPACE: &str = r"\t-\r \xA0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF";
const NOT_SPACE: &str = concat!(
    r"\x00-\x08\x0E-\x1F!-\x9F\xA1-\u167F\u1681-\u1FFF\u200B-\u2027\u202A-\u202E",
    r"\u2030-\u205E\u2060-\u2FFF\u3001-\uFEFE\uFF00-\U0010FFFF"
);

enum Atom {
    Character(char),
    /// As it is written inside a class.
    Set(&'static str),
    /// `regex-lite` lacks these. One is left as it is, and fails when it is used.
    Backreference(char),
}

/// The result has no unescaped `/`.
pub(super) fn from_javascript(pattern: &str, ignores_case: bool) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (text, length) = match first {
            '[' => {
                rest = after;
                (class(&mut rest, ignores_case), 0)
            }
            '.' => (r"[^\n\r\u2028\u2029]".into(), 1),
            '{' if !starts_with_count(after) => (r"\{".into(), 1),
            '\\' if after.starts_with(['b', 'B']) => (format!("(?:{})", &rest[..2]), 2),
            '\\' if after.starts_with('k') => (r"\1".into(), 2),
            _ if first.is_ascii() && !matches!(first, '\\' | '/') => (first.into(), 1),
            _ => (format!("[{}]", spell(&atom(&mut rest), ignores_case)), 0),
        };
        out += &text;
        rest = &rest[length..];
    }
    out
}

/// Reads from after the opening bracket.
fn class(rest: &mut &str, ignores_case: bool) -> String {
    let is_negated = eat(rest, "^");
    let mut members = String::new();
    while !rest.is_empty() && !eat(rest, "]") {
        let first = atom(rest);
        if rest.starts_with("-]") || !eat(rest, "-") {
            members += &spell(&first, ignores_case);
            continue;
        }
        members += &match (first, atom(rest)) {
            (Atom::Character(low), Atom::Character(high)) => range(low..=high, ignores_case),
            // Next to a set such as `\w`, a hyphen makes no range.
            (first, last) => [first, Atom::Character('-'), last].map(|atom| spell(&atom, ignores_case)).concat(),
        };
    }
    match (is_negated, members.is_empty()) {
        (true, true) => r"[\s\S]".into(),
        (false, true) => r"[^\s\S]".into(),
        (true, false) => format!("[^{members}]"),
        (false, false) => format!("[{members}]"),
    }
}

fn atom(rest: &mut &str) -> Atom {
    let is_escaped = eat(rest, "\\");
    let mut characters = rest.chars();
    let first = characters.next().unwrap_or('\\');
    *rest = characters.as_str();
    Atom::Character(match first {
        _ if !is_escaped => first,
        'd' => return Atom::Set(r"\d"),
        'D' => return Atom::Set(r"\D"),
        'w' => return Atom::Set(r"\w"),
        'W' => return Atom::Set(r"\W"),
        's' => return Atom::Set(SPACE),
        'S' => return Atom::Set(NOT_SPACE),
        '1'..='9' => return Atom::Backreference(first),
        'x' => hexadecimal(rest, 2).unwrap_or(first),
        'u' => hexadecimal(rest, 4).unwrap_or(first),
        '0' => '\0',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0B',
        'f' => '\x0C',
        'r' => '\r',
        _ => first,
    })
}

/// Half of a surrogate pair is no character, so the next one stands in for it, which keeps a range's meaning.
fn hexadecimal(rest: &mut &str, digits: usize) -> Option<char> {
    let code = u32::from_str_radix(rest.get(..digits)?, 16).ok()?;
    *rest = &rest[digits..];
    Some(char::from_u32(code).unwrap_or('\u{E000}'))
}

fn spell(atom: &Atom, ignores_case: bool) -> String {
    match *atom {
        Atom::Character(character) => range(character..=character, ignores_case),
        Atom::Set(members) => members.into(),
        Atom::Backreference(name) => format!(r"\{name}"),
    }
}

fn range(range: RangeInclusive<char>, ignores_case: bool) -> String {
    // Where case is ignored, `regex-lite` takes an escaped letter as a set, which cannot end a range.
    let code = |it: char| if it.is_ascii_alphabetic() { it.into() } else { format!(r"\U{:08X}", u32::from(it)) };
    let mut text = format!("{}-{}", code(*range.start()), code(*range.end()));
    if ignores_case {
        let letters = range.clone().take_while(|&letter| letter <= '\u{FFFF}');
        let cases = letters.flat_map(|letter| [only(letter.to_uppercase()), only(letter.to_lowercase())]).flatten();
        text.extend(cases.filter(|other| !other.is_ascii() && !range.contains(other)));
    }
    text
}

fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    (characters.len() == 1).then(|| characters.next())?
}

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

/// As in `2}` or `2,5}`.
fn starts_with_count(text: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    text.starts_with(is_digit) && text.trim_start_matches(|it| is_digit(it) || it == ',').starts_with('}')
}
