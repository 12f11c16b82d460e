//! Finds where a run first departs from the real execution that it replays.

use std::collections::{HashMap, VecDeque};

use asl_engine::{Ending, ExecutionId, VisitId};
use asl_query::spelling::json_path;
use asl_value::{Location, Value};
use serde::{Deserialize, Serialize};

use crate::{RecordedStep, Recording, Run, view::shorten};

const PREVIEW_CHARACTERS: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The step of this run at which it shows.
    pub step: Option<usize>,
    pub message: String,
}

struct Real {
    input: Value,
    output: Option<Value>,
}

/// Branches race on AWS, so a step is matched by its state and its input, not by its place.
pub fn first_difference(recording: &Recording, run: &Run) -> Option<Difference> {
    let trace = run.trace()?;
    let mut unmatched: HashMap<&str, VecDeque<Real>> = HashMap::new();
    for RecordedStep { name, input, output } in &recording.steps {
        let real = Real {
            input: input.parse().unwrap_or_default(),
            output: output.as_ref().and_then(|output| output.parse().ok()),
        };
        unmatched.entry(name).or_default().push_back(real);
    }
    let own =
        trace.visits_with_ids().filter(|(_, visit)| visit.execution == ExecutionId::MAIN && visit.redrives.is_none());
    let mut differences = Vec::new();
    for (step, visit) in own {
        let name = &trace.state(step).name;
        let visits = unmatched.entry(name).or_default();
        let real = visits.remove(visits.iter().position(|real| real.input == visit.input).unwrap_or(0));
        let (at_exit, message) = match (real, &visit.output) {
            (None, _) if matches!(visit.ending, Ending::Aborted) => continue,
            (None, _) => (false, format!("This run enters \"{name}\" where the real one did not.")),
            (Some(real), _) if real.input != visit.input => {
                (false, format!("The input of \"{name}\" {}.", contrast(&visit.input, &real.input)))
            }
            (Some(Real { output: Some(real), .. }), Some(output)) if real != *output => {
                (true, format!("The output of \"{name}\" {}.", contrast(output, &real)))
            }
            (Some(Real { output: None, .. }), Some(_)) => {
                (true, format!("\"{name}\" finishes here, but did not in the real run."))
            }
            (Some(Real { output: Some(_), .. }), None) if visit.failure().is_some() => {
                (true, format!("\"{name}\" fails here, but finished in the real run."))
            }
            _ => continue,
        };
        // A Map or Parallel ends after the states inside it, which are where its difference comes from.
        let is_consequence = at_exit && visit.fork().is_some();
        differences.push((
            is_consequence.then_some(visit.ended).flatten().unwrap_or(visit.entered),
            is_consequence,
            step,
            message,
        ));
    }
    let earliest =
        differences.iter().filter(|(_, is_consequence, ..)| !is_consequence).min().or(differences.iter().min());
    if let Some((_, _, step, message)) = earliest.map(|first| root_cause(first, &differences, run)) {
        return Some(Difference { step: Some(step.0 as usize), message: message.clone() });
    }
    let (status, error) = (run.status().name(), run.failure().and_then(|failure| failure.error.as_deref()));
    let ending = |status: &str, error: Option<&str>| {
        [Some(status), error].into_iter().flatten().collect::<Vec<_>>().join(" with ")
    };
    let missed = recording.steps.iter().find(|step| {
        unmatched.get(step.name.as_str()).is_some_and(|left| left.iter().any(|real| real.output.is_some()))
    });
    let message = match missed {
        Some(step) => format!("The real run entered \"{}\" where this one does not.", step.name),
        None if (status, error) == (&recording.status, recording.error.as_deref()) => return None,
        None => format!(
            "This run ends {}; the real one, {}.",
            ending(status, error),
            ending(&recording.status, recording.error.as_deref())
        ),
    };
    Some(Difference { step: trace.visits.len().checked_sub(1), message })
}

type Found = (asl_engine::Time, bool, VisitId, String);

/// A difference in a state's input is better shown at the Map or Parallel whose output it was.
fn root_cause<'a>(first: &'a Found, all: &'a [Found], run: &Run) -> &'a Found {
    let previous = run.trace().and_then(|trace| trace[first.2].previous);
    all.iter().find(|(_, _, step, _)| Some(*step) == previous).unwrap_or(first)
}

fn contrast(here: &Value, real: &Value) -> String {
    let mut location = Location::new();
    while let Some((here, real)) =
        here.at(&location).zip(real.at(&location)).filter(|(here, real)| here.type_name() == real.type_name())
    {
        let differs =
            |step: &asl_value::Step| here.at(std::slice::from_ref(step)) != real.at(std::slice::from_ref(step));
        let Some(step) = here.children().chain(real.children()).map(|(step, _)| step).find(differs) else { break };
        location.push(step);
    }
    let show = |document: &Value| {
        document.at(&location).map_or("nothing".into(), |node| shorten(&node.to_json(), PREVIEW_CHARACTERS))
    };
    format!("has {} at {}, where the real run had {}", show(here), json_path("$", &location), show(real))
}
