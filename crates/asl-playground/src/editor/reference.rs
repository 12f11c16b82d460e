//! The path or name under the caret in an expression, and the data that it stands for.

use asl_query::{Path, Root};
use asl_syntax::{Node, QueryLanguage, Shape, Span, StateType, Takes};
use asl_value::{Object, Value};

use super::{Documents, place::Place};

impl Place<'_> {
    pub(super) fn is_jsonata(&self) -> bool {
        self.language == QueryLanguage::Jsonata
    }

    /// Whether the string at this place is evaluated.
    pub(super) fn is_expression(&self, node: &Node) -> bool {
        match self.takes() {
            _ if self.is_jsonata() => node.as_str().is_some_and(|string| string.starts_with("{%")),
            Some(Takes::Path | Takes::PathOrNull) => true,
            Some(Takes::Template) => self.member.is_some_and(|member| member.key.ends_with(".$")),
            _ => false,
        }
    }

    pub(super) fn takes_intrinsic(&self) -> bool {
        let name = self.field.map_or("", |field| field.name);
        !self.is_jsonata() && (self.takes() == Some(Takes::Template) || matches!(name, "ErrorPath" | "CausePath"))
    }

    /// The members that `$states` has here, each with its value if the run has one.
    pub(super) fn states<'d>(&self, documents: &'d Documents) -> Vec<(&'static str, Option<&'d Value>)> {
        let is_exit = self.field.is_some_and(|field| matches!(field.name, "Output" | "Assign"));
        let outcome = match self.shape {
            Shape::Catcher => Some(("errorOutput", documents.error_output.as_ref())),
            Shape::State(StateType::Task | StateType::Parallel | StateType::Map) if is_exit => {
                Some(("result", documents.result.as_ref()))
            }
            _ => None,
        };
        let input = [("input", documents.input.as_ref())];
        input.into_iter().chain(outcome).chain([("context", documents.context.as_ref())]).collect()
    }

    /// What `$` is here.
    fn current<'d>(&self, documents: &'d Documents) -> Option<&'d Value> {
        let has_no_result = matches!(self.state_type, Some(StateType::Choice | StateType::Wait | StateType::Succeed));
        let document = match self.field?.name {
            "InputPath" | "ResultPath" => &documents.input,
            "Assign" if self.shape == Shape::Catcher => &documents.error_output,
            _ if has_no_result => &documents.effective_input,
            "ResultSelector" | "Assign" => &documents.result,
            "OutputPath" => &documents.merged,
            _ => &documents.effective_input,
        };
        document.as_ref()
    }

    /// What a path selects. Plain JSONata paths read the same way, as paths from a variable.
    pub(super) fn select(&self, path: &str, documents: &Documents) -> Option<Value> {
        let path = Path::parse(path).ok()?;
        let document = match &path.root {
            Root::Variable(name) if self.is_jsonata() && name == "states" => {
                let members = self.states(documents).into_iter();
                members.filter_map(|(name, value)| Some((name.into(), value?.clone()))).collect::<Object>().into()
            }
            Root::Variable(name) => documents.variables.get(name)?.clone(),
            _ if self.is_jsonata() => return None,
            Root::Context => documents.context.clone()?,
            Root::Input => self.current(documents)?.clone(),
        };
        path.select(&document).ok()
    }
}

/// The path or function name that ends at `end`, inside the string at `string`.
pub(super) fn reference_before(text: &str, string: Span, end: usize) -> Span {
    let before = text.get(string.start..end).unwrap_or_default();
    let run = &before[before.trim_end_matches(|c| is_word(c) || "$.[]*-".contains(c)).len()..];
    let from = run.rfind("$$").max(run.rfind('$').filter(|&at| !run[..at].ends_with('$'))).unwrap_or(0);
    Span::new(end - run.len() + from, end)
}

/// The end of the word that `offset` is in.
pub(super) fn word_end(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start_matches(is_word).len()
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The start of a value's JSON, cheaply even if the value is large.
pub(super) fn preview(value: &Value) -> String {
    match value {
        _ if value.size() <= 48 => value.to_json(),
        Value::String(string) => format!("\"{}…", string.chars().take(44).collect::<String>()),
        Value::Array(items) => format!("array of {}", items.len()),
        _ => value.type_name().into(),
    }
}
