//! Counts the memory that values take, so that a caller can bound a computation.

use std::cell::Cell;

thread_local!(static ALLOCATED: Cell<u64> = const { Cell::new(0) });

/// The bytes of every string, array and object ever made on this thread, by weights that are the same everywhere.
pub fn allocated_bytes() -> u64 {
    ALLOCATED.get()
}

pub(crate) fn add(members: usize, weight: u64) {
    const HEADER: u64 = 16;
    ALLOCATED.set(ALLOCATED.get() + HEADER + members as u64 * weight);
}
