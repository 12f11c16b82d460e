//! Whether two runs of one workflow agree, step by step.

use asl_engine::{Ending, Failure, Reason, Trace, Visit, VisitId};
use asl_value::Value;
use serde::{Deserialize, Serialize};

use crate::{
    Run,
    view::{Tone, count, duration, shorten},
};

const SHOWN: usize = 600;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// `Good` if they agree, and `Warn` if they agree only on failing, or could not be run.
    pub tone: Tone,
    pub summary: String,
    /// What JSONPath and JSONata each gave where they first differ, or else at the end.
    pub sides: Vec<String>,
}

/// Also gives the step where they part, if they do.
pub fn compare(before: &Run, after: &Run) -> (Verdict, Option<VisitId>) {
    let Some((old, new)) = before.trace().zip(after.trace()) else {
        let summary = "Not compared: the workspace has a problem that keeps it from running.".to_owned();
        return (Verdict { tone: Tone::Warn, summary, sides: Vec::new() }, None);
    };
    let ends = vec![ending(before), ending(after)];
    let place = |id: VisitId| format!("step {}, {}", id.0 + 1, old.state(id).name);
    let ends_alike =
        old.visits.len() == new.visits.len() && before.status() == after.status() && before.output() == after.output();
    let (tone, summary, sides, step) = match first_difference([old, new]) {
        Some((id, _)) if [before, after].iter().all(|run| run.failure().is_some_and(|it| is_about_data(it, id))) => {
            let summary = format!("Both fail at {}, each with its own language's error.", place(id));
            (Tone::Warn, summary, ends, None)
        }
        Some((id, (what, sides))) => (Tone::Bad, format!("They differ at {}: {what}.", place(id)), sides, Some(id)),
        None if !ends_alike => (Tone::Bad, "They end differently.".to_owned(), ends, None),
        None => {
            let steps = count(old.visits.len(), "step");
            let summary =
                format!("They agree on this input: the same requests, outputs and variables through {steps}.");
            (Tone::Good, summary, ends, None)
        }
    };
    (Verdict { tone, summary, sides }, step)
}

/// What differs, and what each side has there.
type Difference = (&'static str, Vec<String>);

fn first_difference(traces @ [old, new]: [&Trace; 2]) -> Option<(VisitId, Difference)> {
    // A step is cancelled because of what some other step did.
    let is_cancelled = |id: VisitId| traces.iter().any(|trace| matches!(trace[id].ending, Ending::Aborted));
    let steps = (0..old.visits.len().min(new.visits.len()) as u32).map(VisitId);
    let differences = || steps.clone().filter_map(|id| Some((id, difference(traces, id)?)));
    let mut causes = differences().filter(|&(id, _)| !is_cancelled(id));
    let mut first = causes.next().or_else(|| differences().next())?;
    // What a Parallel or Map does follows from its branches, which say more about where a difference began.
    for next in causes {
        if !std::iter::successors(old[next.0].parent, |it| old[it.visit].parent).any(|it| it.visit == first.0) {
            break;
        }
        first = next;
    }
    Some(first)
}

/// Whether it began at this step, in a path or an expression.
fn is_about_data(failure: &Failure, id: VisitId) -> bool {
    failure.visit == Some(id)
        && matches!(failure.reason, Reason::Query(_) | Reason::Unfit { .. } | Reason::Conflict { .. })
}

/// The first thing that a step did differently. Requests count, since a mock answers whatever it is sent.
fn difference(traces: [&Trace; 2], id: VisitId) -> Option<Difference> {
    type Facet = fn(&Trace, VisitId) -> Option<Value>;
    const FACETS: [(&str, Facet); 8] = [
        ("the state", |trace, id| Some((&trace.state(id).name).into())),
        ("the input", |trace, id| Some(trace[id].input.clone())),
        ("the error", |trace, id| own_failure(&trace[id], id).map(|failure| failure.error.clone().into())),
        ("the request", |trace, id| trace[id].call().map(|call| call.arguments.clone())),
        ("the next state", |trace, id| match trace[id].ending {
            Ending::Exited { next, .. } => Some((&trace[trace.machine_of(id)].definition[next?].name).into()),
            _ => None,
        }),
        ("the output", |trace, id| trace[id].output.clone()),
        ("the variables", |trace, id| trace[id].assigned.clone().filter(|it| !it.is_empty()).map(Value::from)),
        ("the time taken", |trace, id| Some(duration(trace[id].ended? - trace[id].entered).into())),
    ];
    FACETS.iter().find_map(|(what, facet)| {
        let sides = traces.map(|trace| facet(trace, id));
        let show = |side: &Option<Value>| side.as_ref().map_or("(none)".to_owned(), |it| shorten(&it.to_json(), SHOWN));
        (sides[0] != sides[1]).then(|| (*what, sides.iter().map(show).collect()))
    })
}

fn own_failure(visit: &Visit, id: VisitId) -> Option<&Failure> {
    visit.failure().map(|failure| &**failure).filter(|failure| failure.visit == Some(id))
}

fn ending(run: &Run) -> String {
    let error = run.failure().and_then(|failure| failure.error.as_ref()).map(ToString::to_string);
    let detail = run.output().map(Value::to_json).or(error).unwrap_or_default();
    shorten(format!("{} {detail}", run.status().name()).trim_end(), SHOWN)
}
