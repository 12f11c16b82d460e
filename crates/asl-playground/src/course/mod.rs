//! Learning and teaching: exercises, how they are marked, and the catalogue of lessons, examples and puzzles.

mod catalogue;
mod exercise;
mod mark;
mod prose;

pub use catalogue::{Catalogue, Entry, Place, Prediction, Shelf, Term, Version};
pub use exercise::{Behaviour, Check, Exercise};
pub use mark::{Verdict, mark};
pub use prose::{Block, Inline, Prose};
