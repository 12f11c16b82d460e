//! Learning and teaching: exercises, how they are marked, and the catalogue of lessons, examples and puzzles.

mod catalogue;
mod exercise;
mod mark;
mod prose;
mod wording;

pub use catalogue::{Catalogue, Collection, Entry, Place, Prediction, Term, Version};
pub use exercise::{Behaviour, Check, Exercise};
pub use mark::{Verdict, mark};
pub use prose::{Block, Inline, Prose};
pub use wording::one_line;
