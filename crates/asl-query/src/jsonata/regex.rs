//! JavaScript's regular expressions, respelt for the `regex` crate.

const WORD: &str = "0-9A-Za-z_";

/// The result has no unescaped `/`. What the crate lacks is left as it is, and fails when it is used.
pub(super) fn from_javascript(pattern: &str) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    let (mut in_class, mut after_set) = (false, false);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let follows_set = std::mem::take(&mut after_set);
        match first {
            '\\' => {
                let escaped = rest.chars().next().unwrap_or('\\');
                rest = rest.get(escaped.len_utf8()..).unwrap_or_default();
                after_set = is_set(escaped);
                out += &escape(escaped, in_class);
            }
            '[' if !in_class && rest.starts_with("^]") => (out, rest) = (out + r"[\s\S]", &rest[2..]),
            '[' if !in_class && rest.starts_with(']') => (out, rest) = (out + r"[^\s\S]", &rest[1..]),
            '[' | ']' if in_class == (first == ']') => {
                in_class = !in_class;
                out.push(first);
            }
            // Next to a set such as `\w`, a hyphen makes no range.
            '-' if in_class && (follows_set || out.ends_with(['[', '-']) || starts_with_set(rest)) => out += r"\-",
            '[' | '&' | '~' if in_class => out.extend(['\\', first]),
            '{' if !in_class && !starts_with_count(rest) => out += r"\{",
            '.' if !in_class => out += r"[^\n\r\u2028\u2029]",
            '/' => out += r"\/",
            _ => out.push(first),
        }
    }
    out
}

fn escape(escaped: char, in_class: bool) -> String {
    match escaped {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        'w' => format!("[{WORD}]"),
        'W' => format!("[^{WORD}]"),
        'b' if in_class => r"\x08".into(),
        'b' | 'B' if !in_class => format!(r"(?-u:\{escaped})"),
        '0' => r"\x00".into(),
        's' | 'S' | 'n' | 'r' | 't' | 'f' | 'v' | 'x' | 'u' | 'k' | '1'..='9' | '/' => format!(r"\{escaped}"),
        _ => regex::escape(&escaped.to_string()),
    }
}

fn is_set(escaped: char) -> bool {
    "dDwWsS".contains(escaped)
}

fn starts_with_set(text: &str) -> bool {
    text.strip_prefix('\\').is_some_and(|text| text.starts_with(is_set))
}

/// As in `2}` or `2,5}`.
fn starts_with_count(text: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    text.starts_with(is_digit) && text.trim_start_matches(|it| is_digit(it) || it == ',').starts_with('}')
}
