//! Paths, payload templates, intrinsic functions and JSONata, as AWS evaluates them. Nothing here knows states.

mod ambient;
mod hash;
mod jsonata;

pub use ambient::Ambient;
pub use hash::Algorithm;
pub use jsonata::{Evaluator, JSONATA_FUNCTIONS, Jsonata, JsonataError, JsonataFunction, Read, Refusal, RefusalKind};

/// Why an expression's text was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// In bytes, from the start of the expression.
    pub offset: usize,
    pub message: String,
}
