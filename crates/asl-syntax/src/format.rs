//! Re-indenting JSON.

use crate::{
    MAX_LENGTH, Notation, Span, read,
    read::token::{Kind, Lexer},
};

/// Puts each member on its own line, indented by two spaces, and changes no token.
///
/// YAML, text whose structure is in doubt and text that would outgrow AWS's limit come back as they are.
pub fn format(text: &str) -> String {
    let document = read(text);
    if document.is_broken || document.notation == Notation::Yaml || !document.root.is_object() {
        return text.into();
    }
    // Where a quote or a bracket is amiss, the reader goes by the lines, and new ones can change what it finds.
    let reads_the_same = |formatted: &String| {
        document.diagnostics.is_empty()
            || read(formatted).root.to_value().to_json() == document.root.to_value().to_json()
    };
    indent(text, document.root.span).filter(reads_the_same).unwrap_or_else(|| text.into())
}

fn indent(text: &str, root: Span) -> Option<String> {
    let Span { start, end } = root;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lexer = Lexer::new(text, root, false);
    let mut formatted = String::from(text[..start].trim_start());
    let (mut depth, mut previous) = (0usize, Kind::End);
    loop {
        let token = lexer.token();
        let is_closer = matches!(token.kind, Kind::Mark(b'}' | b']'));
        depth = depth.saturating_sub(is_closer.into());
        let breaks = match (&previous, &token.kind) {
            (_, Kind::End) => return Some(formatted + text[end..].trim_end() + newline),
            (Kind::End, _) => false,
            (Kind::Comment, _) => true,
            (_, Kind::Comment) => token.starts_line,
            (Kind::Mark(b'{' | b'['), _) => !is_closer,
            (_, Kind::Mark(b':' | b',')) | (Kind::Mark(b':'), _) => false,
            _ => true,
        };
        if breaks {
            formatted.extend([newline].into_iter().chain(std::iter::repeat_n("  ", depth)));
        } else if previous == Kind::Mark(b':') || token.kind == Kind::Comment {
            formatted.push(' ');
        }
        formatted.push_str(&text[token.span.range()]);
        if formatted.len() > MAX_LENGTH {
            return None;
        }
        depth += usize::from(matches!(token.kind, Kind::Mark(b'{' | b'[')));
        previous = token.kind;
    }
}
