//! Paths, payload templates, intrinsic functions and JSONata, as AWS evaluates them. Nothing here knows states.

mod ambient;
mod hash;

pub use ambient::Ambient;
pub use hash::Algorithm;

/// Why an expression's text was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// In bytes, from the start of the expression.
    pub offset: usize,
    pub message: String,
}
