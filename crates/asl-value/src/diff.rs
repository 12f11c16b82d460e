//! What differs between two documents.

use indexmap::IndexMap;

use crate::{Location, Step, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Added,
    Replaced,
    Dropped,
}

/// Objects are compared key by key, and anything else as a whole. A subtree that the two share is not entered.
pub fn diff(before: &Value, after: &Value) -> Vec<(Location, Difference)> {
    let mut differences = Vec::new();
    compare(before, after, &mut Vec::new(), &mut differences);
    differences
}

fn compare(before: &Value, after: &Value, at: &mut Location, differences: &mut Vec<(Location, Difference)>) {
    let (Value::Object(old), Value::Object(new)) = (before, after) else {
        return differences.extend((before != after).then(|| (at.clone(), Difference::Replaced)));
    };
    if before.address() == after.address() {
        return;
    }
    let mut unmatched: IndexMap<_, _> = old.iter().map(|(key, value)| (key, Some(value))).collect();
    for (key, value) in new.iter() {
        at.push(Step::Key(key.clone()));
        match unmatched.get_mut(key).and_then(Option::take) {
            Some(was) => compare(was, value, at, differences),
            None => differences.push((at.clone(), Difference::Added)),
        }
        at.pop();
    }
    for (key, _) in unmatched.into_iter().filter(|(_, value)| value.is_some()) {
        differences.push(([at.as_slice(), &[Step::Key(key.clone())]].concat(), Difference::Dropped));
    }
}
