//! What to say about the thing under the pointer.

use asl_query::JSONATA_FUNCTIONS;
use asl_syntax::{ERROR_NAMES, Node, Outline, Span, StateType, Takes};
use asl_value::Value;

use super::{
    Documents,
    place::{Place, Spot},
    reference::{reference_before, word_end},
    snippet::{INTRINSICS, purpose},
    state_name_at,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Hover {
    pub span: Span,
    pub title: String,
    pub text: String,
    /// What the path under the pointer selects in the current run.
    pub value: Option<Value>,
}

pub fn hover(text: &str, outline: &Outline, offset: usize, documents: &Documents) -> Option<Hover> {
    let offset = text.floor_char_boundary(offset);
    let place = Place::find(text, outline, &outline.document, offset)?;
    let says =
        |span, title: &str, text: &str| Some(Hover { span, title: title.into(), text: text.into(), value: None });
    let span = match place.spot {
        Spot::Key(member) => member.key_span,
        Spot::Scalar(node) => node.span,
        Spot::Gap => return None,
    };
    if let Some(state) = state_name_at(outline, offset).map(|id| &outline[id]) {
        let state_type = state.state_type?;
        let title = format!("{}: {} state, {}", state.name, state_type.name(), state.language.name());
        return says(span, &title, state.node.get("Comment").and_then(Node::as_str).unwrap_or(purpose(state_type)));
    }
    match (place.spot, place.takes()) {
        (Spot::Key(member), None) => says(span, &member.key, place.shape.field(&member.key)?.meaning),
        (Spot::Scalar(node), _) if place.is_expression(node) => expression(text, &place, node, offset, documents),
        (Spot::Scalar(node), Some(Takes::Texts)) => {
            let (name, meaning) = ERROR_NAMES.iter().find(|(name, _)| node.as_str() == Some(name))?;
            says(span, name, meaning)
        }
        (Spot::Scalar(node), Some(Takes::OneOf(_))) => {
            let state_type = StateType::named(node.as_str()?)?;
            says(span, state_type.name(), purpose(state_type))
        }
        _ => None,
    }
}

fn expression(text: &str, place: &Place, node: &Node, offset: usize, documents: &Documents) -> Option<Hover> {
    let whole = node.as_str().filter(|path| !place.is_jsonata() && path.starts_with('$'));
    let ahead = text[offset..].len() - text[offset..].trim_start_matches(['$', '.']).len();
    let span = whole.map_or_else(|| reference_before(text, node.span, word_end(text, offset + ahead)), |_| node.span);
    let mut name = whole.unwrap_or(&text[span.range()]);
    if name == "States" {
        name = &text[span.start..word_end(text, text.ceil_char_boundary(span.end + 1))];
    }
    let function = JSONATA_FUNCTIONS.iter().find(|function| name.strip_prefix('$') == Some(function.name));
    let intrinsic = INTRINSICS.iter().find(|(signature, _)| signature.split('(').next() == Some(name));
    let value = place.select(name, documents);
    let (title, text) = match (&value, function, intrinsic) {
        (Some(value), ..) => (name.into(), value.type_name()),
        (_, Some(function), _) if place.is_jsonata() => (function.signature(), function.summary),
        (.., Some((signature, summary))) => (signature.to_string(), *summary),
        _ if name.starts_with('$') && documents.input.is_some() => (name.into(), "Nothing is here in this run."),
        _ => return None,
    };
    Some(Hover { span, title, text: text.into(), value })
}
