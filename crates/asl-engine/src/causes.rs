//! AWS's wording for the failures that evaluating a state can raise.

use asl_query::{Conflict, Expression, Path, Problem, QueryError};
use asl_value::{Step, Value};

use crate::{Failure, Field, Reason, Section};

pub(crate) const RUNTIME: &str = "States.Runtime";
pub(crate) const QUERY_EVALUATION: &str = "States.QueryEvaluationError";

/// The state visit that a cause names.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) state: &'a str,
    pub(crate) event_id: u32,
}

impl Place<'_> {
    pub(crate) fn failure(self, error: &str, detail: &str, reason: Reason) -> Failure {
        let Place { state, event_id } = self;
        let cause = format!(
            "An error occurred while executing the state '{state}' (entered at the event id #{event_id}). {detail}"
        );
        Failure::new(error, cause, reason)
    }

    pub(crate) fn query_failure(self, field: Field, error: Box<QueryError>) -> Failure {
        let text = error.expression.as_deref().unwrap_or_default();
        let jsonata = |ending: &str| (QUERY_EVALUATION, jsonata_detail(text, &field.spell(&error.location), ending));
        let (name, detail) = match &error.problem {
            Problem::NotFound { path, position, node, .. } if field.name == "ItemsPath" => {
                return conflict(path, Conflict { position: *position, node: node.clone() }).at(field);
            }
            Problem::NotFound { path, position, node, document } if path.text().as_str() == text => {
                (RUNTIME, missing_path(field, &error, || path.describe(*position, node), document))
            }
            Problem::NotFound { path, document, .. } => {
                let path = path.text();
                let inner = format!(
                    "The JsonPath argument for the field '{path}' could not be found in the input '{document}'"
                );
                (RUNTIME, format!("The function '{text}' had the following error: {inner}"))
            }
            Problem::NullInput => (RUNTIME, "Unable to apply Path transformation to null or empty input.".into()),
            Problem::UnassignedVariable(name) => (
                RUNTIME,
                format!("The JSONPath '{text}' references the variable '${name}', which has not been assigned."),
            ),
            Problem::Intrinsic(detail) => {
                (RUNTIME, format!("There was an error while evaluating the intrinsic function: {text}. {detail}"))
            }
            Problem::Undefined => jsonata("returned nothing (undefined)."),
            Problem::Jsonata(problem) if problem.is_playground_limit() => {
                return Failure::stopped(format!("The playground cannot evaluate {text}: {}", problem.message))
                    .at(field);
            }
            Problem::Jsonata(problem) => jsonata(&problem.ending()),
            Problem::TooLarge => return too_large(self.state, usize::MAX).at(field),
            Problem::TooCostly => {
                return Failure::stopped(format!("At {text}, the run had done more work than the playground allows."))
                    .at(field);
            }
        };
        self.failure(name, &detail, Reason::Query(error)).at(field)
    }

    /// A computed field gave `value`. JSONata words that one way; each JSONPath field has its own `detail`.
    pub(crate) fn unfit(
        self,
        field: Field,
        expression: &Expression,
        value: Value,
        expected: &'static str,
        detail: &str,
    ) -> Failure {
        let (name, detail) = match expression {
            Expression::Jsonata(jsonata) => {
                let found = value.type_name();
                let ending = format!(
                    "returned an unexpected result type. Expected '{expected}', but was '{found}' for value: {value}"
                );
                (QUERY_EVALUATION, jsonata_detail(jsonata.source(), &field.to_string(), &ending))
            }
            _ => (RUNTIME, detail.to_owned()),
        };
        self.failure(name, &detail, Reason::Unfit { value, expected }).at(field)
    }

    /// A computed field gave a value of the right type that is still not allowed.
    pub(crate) fn refused(self, field: Field, value: Value, expected: &'static str, detail: &str) -> Failure {
        let name = if field.name.ends_with("Path") { RUNTIME } else { QUERY_EVALUATION };
        self.failure(name, detail, Reason::Unfit { value, expected }).at(field)
    }
}

fn jsonata_detail(expression: &str, field: &str, ending: &str) -> String {
    format!("The JSONata expression '{expression}' specified for the field '{field}' {ending}")
}

fn missing_path(field: Field, error: &QueryError, describe: impl Fn() -> String, document: &Value) -> String {
    let path = error.expression.as_deref().unwrap_or_default();
    let not_found = |name: &str| {
        format!("The JSONPath '{path}' specified for the field '{name}' could not be found in the input '{document}'")
    };
    match (error.location.last(), field.section, field.name) {
        (Some(Step::Key(key)), ..) => not_found(&format!("{key}.$")),
        (_, Section::Choices(_), _) => {
            format!("Invalid path '{path}': The choice state's condition path references an invalid value.")
        }
        (_, _, name @ ("ErrorPath" | "CausePath")) => not_found(name),
        (_, _, name @ ("SecondsPath" | "TimestampPath")) => {
            format!("The {name} parameter does not reference an input value: {path}")
        }
        _ => format!("Invalid path '{path}' : {}", describe()),
    }
}

pub(crate) fn conflict(path: &Path, conflict: Conflict) -> Failure {
    let cause = path.describe_conflict(&conflict);
    Failure::new("States.ReferencePathConflict", cause, Reason::Conflict { path: path.clone(), conflict })
}

/// `source` is a state's name or a Task's resource.
pub(crate) fn too_large(source: &str, bytes: usize) -> Failure {
    let cause = format!(
        "The state/task '{source}' returned a result with a size exceeding the maximum number of bytes service limit."
    );
    Failure::new("States.DataLimitExceeded", cause, Reason::TooLarge { bytes })
}
