//! Paths, payload templates, intrinsic functions and JSONata, as AWS evaluates them. Nothing here knows states.

mod ambient;
mod cursor;
mod expression;
mod hash;
mod intrinsic;
mod java;
mod jsonata;
mod path;
pub mod spelling;
mod template;
pub mod timestamp;
pub mod work;

pub use ambient::Ambient;
pub use expression::{Expression, Problem, QueryError, Scope};
pub use hash::Algorithm;
pub use intrinsic::{Argument, Call, Intrinsic, format_pieces};
pub use java::{java_text, text_order};
pub use jsonata::{Evaluator, JSONATA_FUNCTIONS, Jsonata, JsonataError, JsonataFunction, Read, Refusal, RefusalKind};
pub use path::{Conflict, Miss, Operand, Operator, Path, Pattern, Predicate, Root, Segment};
pub use template::Template;

/// Why an expression's text was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// In bytes, from the start of the expression.
    pub offset: usize,
    pub message: String,
}
