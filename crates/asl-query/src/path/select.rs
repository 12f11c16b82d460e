//! Finds the nodes that a path matches, or where it runs out.

use std::cell::Cell;

use asl_value::{Location, Step, Value};

use super::{Path, Segment, resolve_index};

/// Chains of `..` and filters multiply. No sensible path looks at this many nodes of a 256 KiB document.
const MAX_NODES: u32 = 2_000_000;

/// Why a path selected nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Miss {
    /// The segment at this position found nothing in `node`.
    RanOut { position: usize, node: Value },
    /// The playground gave up.
    TooCostly,
}

impl Path {
    pub fn select(&self, document: &Value) -> Result<Value, Miss> {
        if self.parsed.definite {
            return self.select_one(document);
        }
        let mut matches = Vec::new();
        self.for_each_match(document, |_, node| matches.push(node.clone()))?;
        Ok(matches.into())
    }

    /// Where the matches are, in the order that [`Path::select`] lists them. There are none if that is too costly.
    pub fn locate(&self, document: &Value) -> Vec<Location> {
        // Each is as long as its match is deep, so together they can be far larger than the matches.
        let (mut locations, mut steps_left) = (Vec::new(), Some(MAX_NODES as usize));
        let finished = self.for_each_match(document, |location, _| {
            steps_left = steps_left.and_then(|left| left.checked_sub(location.len()));
            locations.extend(steps_left.map(|_| location.to_vec()));
        });
        finished.ok().and(steps_left).map(|_| locations).unwrap_or_default()
    }

    fn select_one(&self, document: &Value) -> Result<Value, Miss> {
        let mut node = document;
        for (position, segment) in self.parsed.segments.iter().enumerate() {
            crate::work::add(lookup_cost(segment, node) as u64);
            let next = match (segment, node) {
                (Segment::Key(key), _) => node.get(key),
                (Segment::Index(index), Value::Array(items)) => resolve_index(*index, items.len()).map(|at| &items[at]),
                (Segment::Keys(keys), Value::Object(_)) => return Ok(pick(keys, node)),
                _ => None,
            };
            node = next.ok_or_else(|| Miss::RanOut { position, node: node.clone() })?;
        }
        Ok(node.clone())
    }

    fn for_each_match(&self, document: &Value, mut found: impl FnMut(&[Step], &Value)) -> Result<(), Miss> {
        let search = Search { root: document, nodes_left: Cell::new(MAX_NODES) };
        search.walk(&self.parsed.segments, document, &mut Vec::new(), &mut found);
        crate::work::add((MAX_NODES - search.nodes_left.get()).into());
        if search.is_spent() { Err(Miss::TooCostly) } else { Ok(()) }
    }

    /// Jayway's account of a miss, which AWS quotes.
    pub fn describe(&self, position: usize, node: &Value) -> String {
        let spell = |segments: &[Segment]| segments.iter().map(Segment::bracketed).collect::<String>();
        let (reached, segment) = (spell(&self.parsed.segments[..position]), &self.parsed.segments[position]);
        let step = segment.bracketed();
        match (segment, node) {
            (Segment::Key(_), Value::Object(_)) if position + 1 < self.parsed.segments.len() => {
                format!("Missing property in path ${reached}{step}")
            }
            (Segment::Key(_), Value::Object(_)) | (Segment::Index(_), Value::Array(_)) => {
                format!("No results for path: ${}", spell(&self.parsed.segments))
            }
            (Segment::Index(_), Value::Null) => format!("The path ${reached} is null"),
            (Segment::Index(_), _) => {
                format!("Filter: {step} can only be applied to arrays. Current context is: {}", crate::java_text(node))
            }
            _ => format!("Property {step} not found in path ${reached}"),
        }
    }
}

impl Segment {
    fn bracketed(&self) -> String {
        match self {
            Segment::Key(key) => format!("['{key}']"),
            Segment::Keys(keys) => format!("['{}']", keys.join("','")),
            Segment::Index(index) => format!("[{index}]"),
            _ => "[*]".into(),
        }
    }
}

/// An object is searched key by key.
fn lookup_cost(segment: &Segment, node: &Value) -> usize {
    let lookups = match segment {
        Segment::Key(_) => 1,
        Segment::Keys(keys) => keys.len(),
        _ => 0,
    };
    node.as_object().map_or(0, |object| (object.len() / 16).saturating_mul(lookups))
}

fn pick(keys: &[asl_value::Text], node: &Value) -> Value {
    Value::Object(keys.iter().filter_map(|key| Some((key.clone(), node.get(key)?.clone()))).collect())
}

pub(super) struct Search<'a> {
    pub(super) root: &'a Value,
    nodes_left: Cell<u32>,
}

type Found<'a> = dyn FnMut(&[Step], &Value) + 'a;

impl Search<'_> {
    pub(super) fn spend(&self, nodes: usize) {
        self.nodes_left.set(self.nodes_left.get().saturating_sub(nodes.try_into().unwrap_or(u32::MAX)));
    }

    pub(super) fn is_spent(&self) -> bool {
        self.nodes_left.get() == 0
    }

    pub(super) fn walk(&self, segments: &[Segment], node: &Value, at: &mut Location, found: &mut Found) {
        self.spend(1);
        if self.is_spent() {
            return;
        }
        let Some((segment, rest)) = segments.split_first() else { return found(at, node) };
        self.spend(lookup_cost(segment, node));
        let items = node.as_array().map_or(&[][..], |items| items);
        let mut descend = |segments: &[Segment], step: Step, child: &Value| {
            at.push(step);
            self.walk(segments, child, at, found);
            at.pop();
        };
        let mut by_key =
            |key: &asl_value::Text| node.get(key).map(|child| descend(rest, Step::Key(key.clone()), child));
        match segment {
            Segment::Key(key) => drop(by_key(key)),
            Segment::Keys(keys) if rest.is_empty() && node.as_object().is_some() => found(at, &pick(keys, node)),
            Segment::Keys(keys) => keys.iter().filter_map(by_key).for_each(drop),
            Segment::Index(_) | Segment::Indexes(_) | Segment::Slice { .. } => {
                for index in segment.indexes(items.len()) {
                    descend(rest, Step::Index(index), &items[index]);
                }
            }
            Segment::Wildcard => node.children().for_each(|(step, child)| descend(rest, step, child)),
            Segment::Filter(predicate) if node.as_array().is_some() => {
                for (step, item) in node.children().filter(|(_, item)| predicate.holds(item, self)) {
                    descend(rest, step, item);
                }
            }
            Segment::Filter(predicate) => {
                if node.as_object().is_some() && predicate.holds(node, self) {
                    self.walk(rest, node, at, found);
                }
            }
            Segment::Descendants => self.walk_descendants(segments, node, at, found),
        }
    }

    fn walk_descendants(&self, segments: &[Segment], node: &Value, at: &mut Location, found: &mut Found) {
        match &segments[1..] {
            // Every item is reached in its own right, so a filter must not also try it through its array.
            [Segment::Filter(_), ..] if node.as_array().is_some() => {}
            rest => self.walk(rest, node, at, found),
        }
        for (step, child) in node.children().filter(|(_, child)| child.depth() > 0) {
            at.push(step);
            self.walk(segments, child, at, found);
            at.pop();
        }
    }
}

impl Segment {
    fn indexes(&self, length: usize) -> Vec<usize> {
        let clamp =
            |bound: i64| (if bound < 0 { bound + length as i64 } else { bound }).clamp(0, length as i64) as usize;
        match self {
            Segment::Index(index) => resolve_index(*index, length).into_iter().collect(),
            Segment::Indexes(indexes) => indexes.iter().filter_map(|index| resolve_index(*index, length)).collect(),
            Segment::Slice { from, to } => (from.map_or(0, clamp)..to.map_or(length, clamp)).collect(),
            _ => Vec::new(),
        }
    }
}
