//! The `${Placeholders}` that SAM, CDK and Terraform fill in before AWS sees a definition.

use std::collections::BTreeMap;

use asl_value::Text;

use super::{Document, MAX_LENGTH, json, too_large};
use crate::{Member, Node, NodeKind, Notation, Placeholder, Span};

/// Beyond this, `${` is taken for ordinary text.
const LONGEST: usize = 256;

/// The length of the placeholder that `text` starts with. Terraform's can hold braces of their own.
pub(super) fn length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let inside = text.strip_prefix("${")?.bytes().take(LONGEST).take_while(|&byte| byte != b'\n').position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth < 0
    })?;
    (inside > 0).then_some(inside + 3)
}

/// Replaces each placeholder that has a value, spending `room` on the values. Gives nothing if that runs out.
pub(super) fn fill<V: AsRef<str>>(
    mut text: &str,
    room: &mut usize,
    mut value_of: impl FnMut(&str) -> Option<V>,
) -> Option<String> {
    let mut filled = String::new();
    while let Some(start) = text.find("${") {
        let length = length(&text[start..]);
        let end = start + length.unwrap_or(2);
        match length.and_then(|_| value_of(&text[start + 2..end - 1])) {
            Some(value) => {
                *room = room.checked_sub(value.as_ref().len())?;
                filled.extend([&text[..start], value.as_ref()]);
            }
            None => filled.push_str(&text[..end]),
        }
        text = &text[end..];
    }
    Some(filled + text)
}

/// Replaces each placeholder that has a value. Gives nothing if the values outgrow a definition.
pub fn fill_placeholders(text: &str, values: &BTreeMap<String, String>) -> Option<String> {
    fill(text, &mut { MAX_LENGTH }, |name| values.get(name))
}

/// Gives the document's placeholders their values, and lists them all.
pub(crate) fn substitute(document: &mut Document, text: &str, values: &BTreeMap<String, String>) -> Vec<Placeholder> {
    // YAML's tags become placeholders too.
    if !text.contains("${") && document.notation == Notation::Json {
        return Vec::new();
    }
    let mut substitution = Substitution { text, values, room: MAX_LENGTH, overflowed: false, found: Vec::new() };
    document.root = substitution.node(&document.root);
    if substitution.overflowed {
        document.diagnostics.push(too_large());
    }
    substitution.found.sort_by_key(|placeholder| placeholder.span);
    substitution.found
}

struct Substitution<'a> {
    text: &'a str,
    values: &'a BTreeMap<String, String>,
    room: usize,
    overflowed: bool,
    found: Vec<Placeholder>,
}

impl Substitution<'_> {
    fn node(&mut self, node: &Node) -> Node {
        let kind = match &node.kind {
            NodeKind::String(string) => {
                let filled = self.string(string, node.span);
                let is_bare = length(&self.text[node.span.range()]) == Some(node.span.range().len());
                let literal = is_bare.then(|| literal(&filled, node.span)).flatten();
                literal.unwrap_or(NodeKind::String(filled))
            }
            NodeKind::Array(items) => NodeKind::Array(items.iter().map(|item| self.node(item)).collect()),
            NodeKind::Object(members) => {
                let fill = |Member { key, key_span, value }: &Member| Member {
                    key: self.string(key, *key_span),
                    key_span: *key_span,
                    value: self.node(value),
                };
                NodeKind::Object(members.iter().map(fill).collect())
            }
            other => other.clone(),
        };
        Node { span: node.span, kind }
    }

    fn string(&mut self, string: &Text, span: Span) -> Text {
        if !string.contains("${") {
            return string.clone();
        }
        let filled = fill(string, &mut self.room, |name| {
            self.found.push(Placeholder { name: name.into(), span });
            self.values.get(name)
        });
        self.overflowed |= filled.is_none();
        filled.map_or_else(|| string.clone(), Text::from)
    }
}

/// An unquoted placeholder can stand for any JSON, all of which is then at the placeholder's place.
fn literal(value: &str, span: Span) -> Option<NodeKind> {
    let document = json::read(value, Span::new(0, value.len()));
    let is_json = document.diagnostics.is_empty() && !matches!(document.root.kind, NodeKind::Missing);
    is_json.then(|| moved(&document.root, span).kind)
}

fn moved(node: &Node, span: Span) -> Node {
    let member =
        |member: &Member| Member { key: member.key.clone(), key_span: span, value: moved(&member.value, span) };
    let kind = match &node.kind {
        NodeKind::Array(items) => NodeKind::Array(items.iter().map(|item| moved(item, span)).collect()),
        NodeKind::Object(members) => NodeKind::Object(members.iter().map(member).collect()),
        other => other.clone(),
    };
    Node { span, kind }
}
