//! Places inside a document.

use crate::Text;

/// The steps from a document's root to one of its nodes.
pub type Location = Vec<Step>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(Text),
    Index(usize),
}
