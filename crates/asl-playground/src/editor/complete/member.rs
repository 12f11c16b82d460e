//! Completion of a whole member, with its punctuation: a field of an object, or a new state.

use asl_syntax::{Field, Notation, Span, StateType, Takes};
use asl_value::Value;

use super::{CompletionKind, Offers};
use crate::editor::{
    place::Place,
    snippet::{self, purpose},
};

impl Offers<'_> {
    /// A new JSON member needs a comma if another follows it.
    fn comma(&self) -> &'static str {
        let is_followed = self.rewriter.text[self.span.end..].trim_start().starts_with('"');
        if self.outline.notation == Notation::Json && is_followed { "," } else { "" }
    }

    pub(super) fn fields(&mut self, has_value: bool) {
        let Place { object, shape, language, .. } = *self.place;
        let span = self.span;
        let lead_in = if has_value { String::new() } else { self.lead_in() };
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
            let text = format!("{lead_in}{}: {blank}{}", self.rewriter.spell(field.name), self.comma());
            self.add(CompletionKind::Field, field.name, field.meaning, text, back + self.comma().len());
        }
    }

    pub(super) fn states(&mut self) {
        let others = self.place.container.members().iter().filter(|member| member.value.is_object());
        let target = others.map(|member| member.key.as_str()).next_back().unwrap_or_default();
        let line_break = format!("{}{}", self.rewriter.newline(), self.indent);
        let (awaited, lead_in) = (self.awaited_name().map(String::from), self.lead_in());
        for state_type in StateType::ALL {
            let state = snippet::state(self.outline, state_type, target);
            let name = awaited.clone().unwrap_or_else(|| snippet::free_name(self.outline, state_type.name()));
            let name = self.rewriter.spell(&name);
            let text = match (&state, self.outline.notation) {
                (Value::Object(fields), Notation::Yaml) => {
                    let fields = fields.iter().map(|(key, value)| format!("\n  {}", self.rewriter.member(key, value)));
                    format!("{name}:{}", fields.collect::<String>())
                }
                _ => format!("{name}: {}{}", state.to_pretty_json(), self.comma()),
            };
            let label = format!("{} state", state_type.name());
            let (text, offered) = (lead_in.clone() + &text.replace('\n', &line_break), self.list.len());
            self.add(CompletionKind::Snippet, &label, purpose(state_type), text, self.comma().len());
            // A name that was made up is there to be typed over.
            if let Some(offer) = self.list.get_mut(offered).filter(|_| awaited.is_none()) {
                let quote = usize::from(name.starts_with('"'));
                offer.selection = Span::new(lead_in.len() + quote, lead_in.len() + name.len() - quote);
            }
        }
    }

    /// Takes in the gap after the member before, if that lacks its comma, and gives what the gap becomes.
    fn lead_in(&mut self) -> String {
        let ends = self.place.container.members().iter().map(|member| member.span().end);
        let gap = ends.take_while(|&end| end <= self.span.start).last().map(|end| Span::new(end, self.span.start));
        match gap.map(|gap| (gap, &self.rewriter.text[gap.range()])) {
            Some((gap, written)) if self.outline.notation == Notation::Json && !written.contains(',') => {
                self.span.start = gap.start;
                format!(",{written}")
            }
            _ => String::new(),
        }
    }

    /// A name that this scope already leads to, and that no state has.
    fn awaited_name(&self) -> Option<&str> {
        let outline = self.outline;
        let scope = outline.scopes.iter().find(|scope| scope.node.span.start == self.place.object.span.start)?;
        let transitions = scope.states.iter().flat_map(|&id| &outline[id].transitions);
        let targets = scope.start_at.iter().chain(transitions.map(|transition| &transition.target));
        let mut missing = targets.filter(|target| target.state.is_none()).map(|target| target.name.as_str());
        missing.find(|name| !name.is_empty() && outline.state_named(name).is_none())
    }
}
