//! What can be typed at the caret.

mod expression;

use asl_syntax::{ERROR_NAMES, Field, Node, Notation, Outline, Rewriter, Span, StateType, Takes};
use asl_value::Value;

use super::{
    Documents,
    place::{Place, Spot},
    reference::{is_word, word_end},
    snippet::{self, purpose},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Its meaning, or its current value.
    pub detail: String,
    /// What `text` replaces.
    pub span: Span,
    pub text: String,
    /// Where in `text` the caret goes.
    pub caret: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Field,
    Value,
    State,
    Error,
    Snippet,
    Function,
    Variable,
    /// A key in the run's data.
    Key,
}

const MOST_OFFERED: usize = 200;

/// Already narrowed to what has been typed, with those that start with it first.
pub fn complete(text: &str, outline: &Outline, offset: usize, documents: &Documents) -> Vec<Completion> {
    let offset = text.floor_char_boundary(offset);
    let line = &text[text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..offset];
    let rest = text[word_end(text, offset)..].lines().next().unwrap_or_default();
    // A YAML key that has no colon yet does not parse, so the text is read again as if it had one.
    let lacks_colon = outline.notation == Notation::Yaml
        && line.trim_start_matches([' ', '-']).chars().all(is_word)
        && rest.trim().is_empty();
    let probe = lacks_colon.then(|| format!("{}x:{}", &text[..offset], &text[word_end(text, offset)..]));
    let document = probe.as_ref().map_or_else(|| outline.document.clone(), |probe| asl_syntax::read(probe).root);
    let Some(place) = Place::find(probe.as_deref().unwrap_or(text), outline, &document, offset) else {
        return Vec::new();
    };
    let (span, has_value) = match place.spot {
        _ if lacks_colon => {
            (Span::new(offset - line.trim_start_matches([' ', '-']).len(), word_end(text, offset)), false)
        }
        Spot::Key(member) => (member.key_span, text[member.key_span.end..].trim_start().starts_with(':')),
        Spot::Scalar(node) if !node.span.range().is_empty() => (node.span, true),
        _ => (Span::empty(offset), false),
    };
    let rewriter = Rewriter { text, notation: outline.notation };
    let typed = text.get(span.start..offset).unwrap_or_default().trim_matches(['"', '\'']).to_lowercase();
    let indent = " ".repeat(line.len() - line.trim_start_matches([' ', '-', '\t']).len());
    let mut offers = Offers { rewriter, outline, place: &place, span, typed, indent, list: Vec::new() };
    match (place.spot, place.takes()) {
        (Spot::Scalar(node), _) if place.is_expression(node) && !lacks_colon => {
            offers.references(node, offset, documents)
        }
        (Spot::Key(_) | Spot::Gap, None) => offers.fields(has_value),
        (Spot::Key(_) | Spot::Gap, Some(Takes::States)) if !has_value => offers.states(),
        (_, Some(Takes::Texts)) if place.field.is_some_and(|field| field.name == "ErrorEquals") => offers.errors(),
        (Spot::Scalar(_), Some(takes)) => offers.values(takes),
        _ => {}
    }
    let Offers { mut list, typed, .. } = offers;
    list.sort_by_key(|completion| !completion.label.to_lowercase().starts_with(&typed));
    list
}

struct Offers<'a> {
    rewriter: Rewriter<'a>,
    outline: &'a Outline,
    place: &'a Place<'a>,
    /// What an offer replaces, and the part of it before the caret, in lower case.
    span: Span,
    typed: String,
    indent: String,
    list: Vec<Completion>,
}

impl Offers<'_> {
    /// The caret goes `back` bytes before the end of `text`.
    fn add(&mut self, kind: CompletionKind, label: &str, detail: &str, text: String, back: usize) {
        if self.list.len() < MOST_OFFERED && label.to_lowercase().contains(self.typed.trim_start_matches('$')) {
            let (label, detail, caret) = (label.into(), detail.into(), text.len() - back);
            self.list.push(Completion { label, kind, detail, span: self.span, text, caret });
        }
    }

    fn add_string(&mut self, kind: CompletionKind, string: &str, detail: &str) {
        self.add(kind, string, detail, self.rewriter.string(self.span, string).text, 0);
    }

    /// A new JSON member needs a comma if another follows it.
    fn comma(&self) -> &'static str {
        let is_followed = self.rewriter.text[self.span.end..].trim_start().starts_with('"');
        if self.outline.notation == Notation::Json && is_followed { "," } else { "" }
    }

    fn fields(&mut self, has_value: bool) {
        let Place { object, shape, language, .. } = *self.place;
        let span = self.span;
        let has = |name: &str| object.member(name).is_some_and(|member| member.key_span.start != span.start);
        let rival = |name: &str| match name {
            "Next" => "End".into(),
            "End" => "Next".into(),
            _ => name.strip_suffix("Path").filter(|&stem| stem != "Result").map_or(format!("{name}Path"), String::from),
        };
        let is_free = |field: &&Field| !has(field.name) && (field.name == "Result" || !has(&rival(field.name)));
        for field in shape.fields().filter(|field| field.is_in(language)).filter(is_free) {
            if has_value {
                self.add_string(CompletionKind::Field, field.name, field.meaning);
                continue;
            }
            let (blank, back) = match field.takes {
                _ if field.name == "Condition" => ("\"{%  %}\"", 4),
                Takes::Flag => ("true", 0),
                Takes::Integer(..) | Takes::Number(..) | Takes::Anything => ("", 0),
                Takes::Path | Takes::PathOrNull => ("\"$.\"", 1),
                Takes::Template | Takes::States | Takes::Object(_) => ("{}", 1),
                Takes::Items | Takes::Texts => ("[]", 1),
                Takes::List(_) => ("[{}]", 2),
                Takes::Text | Takes::Timestamp | Takes::OneOf(_) | Takes::StateName => ("\"\"", 1),
            };
            let needs_marks = self.outline.notation == Notation::Json || back == 0 || back == 4;
            let (blank, back) = if needs_marks { (blank, back) } else { ("", 0) };
            let text = format!("{}: {blank}{}", self.rewriter.spell(field.name), self.comma());
            self.add(CompletionKind::Field, field.name, field.meaning, text, back + self.comma().len());
        }
    }

    fn states(&mut self) {
        let others = self.place.container.members().iter().filter(|member| member.value.is_object());
        let target = others.map(|member| member.key.as_str()).next_back().unwrap_or_default();
        let line_break = format!("{}{}", self.rewriter.newline(), self.indent);
        for state_type in StateType::ALL {
            let state = snippet::state(self.outline, state_type, target);
            let name = self.rewriter.spell(&snippet::free_name(self.outline, state_type.name()));
            let text = match (&state, self.outline.notation) {
                (Value::Object(fields), Notation::Yaml) => {
                    let fields = fields.iter().map(|(key, value)| format!("\n  {}", self.rewriter.member(key, value)));
                    format!("{name}:{}", fields.collect::<String>())
                }
                _ => format!("{name}: {}{}", state.to_pretty_json(), self.comma()),
            };
            let label = format!("{} state", state_type.name());
            self.add(CompletionKind::Snippet, &label, purpose(state_type), text.replace('\n', &line_break), 0);
        }
    }

    fn errors(&mut self) {
        ERROR_NAMES.iter().for_each(|(name, meaning)| self.add_string(CompletionKind::Error, name, meaning));
        let outline = self.outline;
        for state in outline.states.iter().filter(|state| state.state_type == Some(StateType::Fail)) {
            let name = state.node.get("Error").and_then(Node::as_str).filter(|name| !name.starts_with("{%"));
            if let Some(name) = name.filter(|name| self.list.iter().all(|offered| offered.label != *name)) {
                self.add_string(CompletionKind::Error, name, &format!("Raised by {}.", state.name));
            }
        }
    }

    fn values(&mut self, takes: Takes) {
        let outline = self.outline;
        match takes {
            Takes::OneOf(values) => values.iter().for_each(|value| {
                self.add_string(CompletionKind::Value, value, StateType::named(value).map_or("", purpose));
            }),
            Takes::Flag => {
                ["true", "false"].into_iter().for_each(|flag| self.add(CompletionKind::Value, flag, "", flag.into(), 0))
            }
            Takes::StateName => {
                let own = outline.scopes.iter().find(|scope| scope.node.span.start == self.place.object.span.start);
                let around = outline.state_at(self.place.object.span.start).map(|id| &outline[outline[id].scope]);
                for state in own.or(around).iter().flat_map(|scope| &scope.states).map(|&id| &outline[id]) {
                    self.add_string(CompletionKind::State, &state.name, state.state_type.map_or("", StateType::name));
                }
            }
            _ => {}
        }
    }
}
