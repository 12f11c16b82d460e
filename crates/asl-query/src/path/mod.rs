//! JSONPath in AWS's dialect, which follows Jayway's rather than RFC 9535.

mod filter;
mod parse;
mod reference;
mod select;

use std::rc::Rc;

use asl_value::{Location, Step, Text};

pub use filter::{Operand, Operator, Pattern, Predicate};
pub use reference::Conflict;
pub use select::Miss;

#[derive(Clone, Debug)]
pub struct Path {
    pub root: Root,
    parsed: Rc<Parsed>,
}

#[derive(Debug)]
struct Parsed {
    text: Text,
    segments: Vec<Segment>,
    /// Whether the result is one node. Otherwise it is always an array of matches, even of none.
    definite: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    /// `$`
    Input,
    /// `$$`
    Context,
    /// `$name`
    Variable(Text),
}

#[derive(Debug)]
pub enum Segment {
    Key(Text),
    /// `['a','b']`. At the end of a path it makes an object of those keys.
    Keys(Vec<Text>),
    /// Negative indexes count from the end.
    Index(i64),
    Indexes(Vec<i64>),
    Slice {
        from: Option<i64>,
        to: Option<i64>,
    },
    Wildcard,
    /// `..`: the next segment applies at every depth.
    Descendants,
    Filter(Box<Predicate>),
}

impl Path {
    fn new(root: Root, text: &str, segments: Vec<Segment>) -> Path {
        let singles = match segments.as_slice() {
            [before @ .., Segment::Keys(_)] => before,
            all => all,
        };
        let definite = singles.iter().all(Segment::is_single);
        Path { root, parsed: Rc::new(Parsed { text: text.into(), segments, definite }) }
    }

    pub fn text(&self) -> &Text {
        &self.parsed.text
    }

    pub fn segments(&self) -> &[Segment] {
        &self.parsed.segments
    }

    /// Whether this is a Reference Path, which names one node.
    pub fn is_reference(&self) -> bool {
        self.parsed.segments.iter().all(Segment::is_single)
    }

    /// The plain keys and indexes that the path starts with.
    pub fn prefix(&self) -> Location {
        let step = |segment: &Segment| match segment {
            Segment::Key(key) => Some(Step::Key(key.clone())),
            Segment::Index(index) => usize::try_from(*index).ok().map(Step::Index),
            _ => None,
        };
        self.parsed.segments.iter().map_while(step).collect()
    }

    pub(crate) fn first_key(&self) -> Option<&str> {
        if let Some(Segment::Key(key)) = self.parsed.segments.first() { Some(key) } else { None }
    }
}

impl Segment {
    fn is_single(&self) -> bool {
        matches!(self, Segment::Key(_) | Segment::Index(_))
    }
}

fn resolve_index(index: i64, length: usize) -> Option<usize> {
    let index = if index < 0 { index + length as i64 } else { index };
    usize::try_from(index).ok().filter(|index| *index < length)
}
