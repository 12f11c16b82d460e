//! An execution's events, as rows of a list.

use std::ops::Range;

use asl_engine::{EventKind, ExecutionId, Trace};
use serde::{Deserialize, Serialize};

use super::{Tone, Window, words::elapsed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventRow {
    /// One less than its `id`.
    pub index: usize,
    pub name: String,
    pub tone: Tone,
    pub state: Option<String>,
    pub step: Option<usize>,
    pub elapsed: String,
}

pub fn event_rows(trace: &Trace, execution: ExecutionId, range: Range<usize>) -> Window<EventRow> {
    let events = &trace[execution].events;
    Window::of(events.len(), range, |index| {
        let event = &events[index];
        EventRow {
            index,
            name: trace.event_type(event),
            tone: tone(&event.kind),
            state: event.visit.map(|visit| trace.state(visit).name.to_string()),
            step: event.visit.map(|visit| visit.0 as usize),
            elapsed: elapsed(trace, event.time),
        }
    })
}

fn tone(kind: &EventKind) -> Tone {
    use EventKind::*;
    match kind {
        ExecutionSucceeded => Tone::Good,
        ExecutionFailed(_) | ExecutionTimedOut | StateFailed | EvaluationFailed(_) => Tone::Bad,
        CallFailed(_) | CallTimedOut | IterationFailed(_) | MapRunFailed(_) => Tone::Bad,
        ExecutionAborted | StateAborted | IterationAborted(_) | MapRunAborted => Tone::Warn,
        _ => Tone::Plain,
    }
}
