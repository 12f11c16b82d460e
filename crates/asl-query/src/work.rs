//! Counts the work that queries do. Each has bounds of its own, but a loop can repeat one thousands of times.

use std::cell::Cell;

/// For a whole run. A step is about one JSONata node, so this is some seconds.
pub const MAX_QUERY_STEPS: u64 = 100_000_000;

thread_local!(static STEPS: Cell<u64> = const { Cell::new(0) });

pub(crate) fn add(steps: u64) {
    STEPS.set(STEPS.get().saturating_add(steps));
}

/// On this thread, ever.
pub(crate) fn total() -> u64 {
    STEPS.get()
}
