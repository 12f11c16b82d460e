//! Why an expression is refused or fails, in the words of JSONata 2.0.6 and of AWS.

use std::fmt;

use asl_value::Text;
use jsonata_core::{
    evaluator::{EvaluatorError, error_code_prefix},
    value::JValue,
};

use super::wording;

/// Why AWS would refuse a definition that holds the expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub kind: RefusalKind,
    pub message: String,
    /// The field that was named with no variable before it, such as `phone`.
    pub bare_name: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// `INVALID_JSONATA_EXPRESSION`
    Invalid,
    /// `UNSUPPORTED_JSONATA_EXPRESSION`
    Unsupported,
}

impl Refusal {
    pub(super) fn invalid(message: impl Into<String>) -> Refusal {
        Refusal { kind: RefusalKind::Invalid, message: message.into(), bare_name: None }
    }
}

/// Why an evaluation failed. It prints as what AWS puts after `threw an error during evaluation. `.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonataError {
    /// JSONata's code, such as `T1006`. AWS's own bounds have none.
    pub code: Option<String>,
    pub message: String,
}

const UNSUPPORTED_RESULT: &str = "returned an unsupported result type.";
const MISSING_REGEX_FEATURE: &str =
    "The playground's regular expressions lack look-around and backreferences, which AWS has";

impl JsonataError {
    /// What AWS puts after `The JSONata expression '...' specified for the field '...' `.
    pub fn ending(&self) -> String {
        if self.code.is_none() && self.message == UNSUPPORTED_RESULT {
            return self.message.clone();
        }
        format!("threw an error during evaluation. {self}")
    }

    /// The message, if the expression itself raised it with `$error` or `$assert`.
    pub fn raised(&self) -> Option<&str> {
        matches!(self.code.as_deref(), Some("D3137" | "D3141")).then_some(&self.message)
    }

    /// Whether the fault is the playground's, and AWS would have gone on.
    pub fn is_playground_limit(&self) -> bool {
        self.code.is_none() && self.message == MISSING_REGEX_FEATURE
    }

    /// `function` is the one that was being called.
    pub(super) fn reworded(error: &EvaluatorError, function: Option<&str>) -> JsonataError {
        let message = error.message();
        let message = match error.code() {
            Some("D1011") => return JsonataError::reworded(&stack_overflow(), None),
            Some("D2015") => return JsonataError::reworded(&out_of_memory(), None),
            Some(code) => wording::reword(code, message, function),
            None if message.contains("Invalid regex") && message.ends_with("not supported") => {
                MISSING_REGEX_FEATURE.into()
            }
            None => message.into(),
        };
        JsonataError { code: error.code().map(Into::into), message }
    }
}

impl fmt::Display for JsonataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.code {
            Some(code) => write!(f, "{code}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for JsonataError {}

pub(super) type Outcome<T = JValue> = Result<T, EvaluatorError>;

pub(super) fn failure(message: impl Into<String>) -> EvaluatorError {
    EvaluatorError::EvaluationError(message.into())
}

pub(super) fn timeout() -> EvaluatorError {
    failure("Expression evaluation timeout: Check for infinite loop")
}

pub(super) fn out_of_memory() -> EvaluatorError {
    failure("Expression evaluation memory limit exceeded")
}

pub(super) fn stack_overflow() -> EvaluatorError {
    failure(
        "Stack overflow error: Check for non-terminating recursive function.  \
         Consider rewriting as tail-recursive. Depth=101 max=100",
    )
}

pub(super) fn unsupported_result() -> EvaluatorError {
    failure(UNSUPPORTED_RESULT)
}

/// `position` counts from 1.
pub(super) fn bad_argument(function: &str, position: usize) -> EvaluatorError {
    failure(format!("T0410: Argument {position} of function \"{function}\" does not match function signature"))
}

/// A value as JSONata shows it in a message.
pub(super) fn shown(value: &JValue) -> String {
    if value.is_undefined() { "undefined".into() } else { value.to_json_string().unwrap_or_default() }
}

pub(super) fn without_code(message: &str) -> &str {
    error_code_prefix(message).map_or(message, |code| message[code.len() + 1..].strip_prefix(' ').unwrap_or_default())
}
