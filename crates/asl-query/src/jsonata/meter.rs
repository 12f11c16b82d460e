//! AWS's bounds on time, memory and depth, as counts that are the same on every machine.

use std::rc::Rc;

use asl_value::MAX_DEPTH;
use jsonata_core::{evaluator::StoredLambda, value::JValue};
use rustc_hash::FxHashMap;

use super::{
    bridge::{Bridge, address},
    error::{Outcome, out_of_memory, stack_overflow, timeout},
};

pub(super) const MAX_NESTING: usize = 100;
/// For one value, where a number weighs [`WORD`] and a character 1.
pub(super) const MAX_BYTES: u64 = 6_990_256;
pub(super) const WORD: u64 = 8;
/// Stands for AWS's second. A step is one node evaluated or one item handled.
const MAX_STEPS: u64 = 20_000_000;
/// Weighing a value again is cheaper than remembering it, up to this many steps.
const WORTH_REMEMBERING: u64 = 32;

/// The library's printer needs much of a browser's stack for each level.
const MAX_PRINTED_DEPTH: usize = 400;
/// A function takes this much more stack to free than an array does.
const CLOSURE_LEVELS: usize = 2;

#[derive(Default)]
pub(super) struct Meter {
    steps: u64,
    nesting: usize,
    /// Of the argument that was read last. A pattern follows the text that it is matched against.
    pub subject_bytes: usize,
    /// By address. Each entry holds its value, so that no other can take that address.
    weighed: FxHashMap<usize, (JValue, Weight)>,
    remembered_steps: u64,
}

#[derive(Clone, Copy)]
struct Weight {
    bytes: u64,
    depth: usize,
}

impl Weight {
    fn within(self, room: usize) -> Outcome<Weight> {
        if self.depth > room { Err(stack_overflow()) } else { Ok(self) }
    }
}

impl Meter {
    pub fn spend(&mut self, steps: u64) -> Outcome<()> {
        crate::work::add(steps.min(MAX_STEPS));
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS { Err(timeout()) } else { Ok(()) }
    }

    /// Pays for bytes that are about to be written.
    pub fn allocate(&mut self, bytes: u64) -> Outcome<()> {
        if bytes > MAX_BYTES { Err(out_of_memory()) } else { self.spend(bytes / 16) }
    }

    pub fn enter(&mut self, levels: usize) -> Outcome<()> {
        self.nesting += levels;
        if self.nesting > MAX_NESTING { Err(stack_overflow()) } else { Ok(()) }
    }

    pub fn leave(&mut self, levels: usize) {
        self.nesting = self.nesting.saturating_sub(levels);
    }

    /// The value's bytes, counting a shared subtree each time that it appears.
    pub fn weigh(&mut self, value: &JValue, bridge: &Bridge) -> Outcome<u64> {
        if self.remembered_steps > MAX_STEPS / 16 {
            (self.weighed, self.remembered_steps) = Default::default();
        }
        Ok(self.weight(value, bridge, MAX_DEPTH)?.bytes)
    }

    /// Pays for writing the value as JSON text.
    pub fn print(&mut self, value: &JValue, bridge: &Bridge, is_indented: bool) -> Outcome<()> {
        let Weight { bytes, depth } = self.weight(value, bridge, MAX_PRINTED_DEPTH)?;
        self.spend(bytes / 2)?;
        self.allocate(if is_indented { bytes / WORD * depth as u64 } else { 0 })
    }

    /// Functions that hold functions nest as data does, and are freed by recursion.
    fn closure(&mut self, value: &JValue, lambda: &Rc<StoredLambda>, bridge: &Bridge, room: usize) -> Outcome<Weight> {
        let address = Rc::as_ptr(lambda).addr();
        if let Some(&(_, known)) = self.weighed.get(&address) {
            return known.within(room);
        }
        let (room, mut depth) = (room.checked_sub(CLOSURE_LEVELS).ok_or_else(stack_overflow)?, 0);
        let mut captured: Vec<_> = lambda.captured_env.iter().collect();
        captured.sort_by_key(|(name, _)| *name);
        for held in captured.into_iter().map(|(_, held)| held).chain(&lambda.captured_data) {
            depth = depth.max(self.weight(held, bridge, room)?.depth);
        }
        let weight = Weight { bytes: WORD, depth: depth + CLOSURE_LEVELS };
        self.weighed.insert(address, (value.clone(), weight));
        self.remembered_steps += WORTH_REMEMBERING;
        Ok(weight)
    }

    fn weight(&mut self, value: &JValue, bridge: &Bridge, room: usize) -> Outcome<Weight> {
        let (items, entries) = match value {
            JValue::String(text) => return Ok(Weight { bytes: text.len().max(1) as u64, depth: 0 }),
            JValue::Array(items) => (&items[..], None),
            JValue::Object(entries) => (&[][..], Some(entries.iter())),
            JValue::Lambda(lambda) => return self.closure(value, lambda, bridge, room),
            _ => return Ok(Weight { bytes: WORD, depth: 0 }),
        };
        let original = || bridge.original(value).map(|it| Weight { bytes: it.size() as u64, depth: it.depth() });
        let remembered = || Some(self.weighed.get(&address(value)?)?.1);
        if let Some(known) = original().or_else(remembered) {
            return known.within(room);
        }
        let room = room.checked_sub(1).ok_or_else(stack_overflow)?;
        let (before, mut total) = (self.steps, Weight { bytes: 0, depth: 1 });
        let entries = entries.into_iter().flatten().map(|(key, member)| (key.len() as u64, member));
        for (key, member) in items.iter().map(|item| (0, item)).chain(entries) {
            let weight = self.weight(member, bridge, room)?;
            total = Weight { bytes: total.bytes + key + weight.bytes, depth: total.depth.max(weight.depth + 1) };
            if total.bytes > MAX_BYTES {
                return Err(out_of_memory());
            }
            self.spend(1)?;
        }
        total.bytes = total.bytes.max(WORD);
        if let Some(address) = address(value).filter(|_| self.steps - before > WORTH_REMEMBERING) {
            self.weighed.insert(address, (value.clone(), total));
            self.remembered_steps += self.steps - before;
        }
        Ok(total)
    }
}
