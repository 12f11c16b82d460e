//! How a run ended.

use serde::{Deserialize, Serialize};

use super::{
    ProblemView, Tone, Tree, Trees,
    words::{duration, error_and_cause, shorten},
};
use crate::{Run, RunStatus, report};

/// The most characters of an output, or of a cause, that are shown as plain text.
const MAX_TEXT: usize = 4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: String,
    pub tone: Tone,
    /// The output or the error, on one line.
    pub summary: String,
    pub output: Option<Tree>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// AWS's.
    pub error: Option<String>,
    pub cause: Option<String>,
    /// The playground's own.
    pub hint: Option<String>,
}

impl Outcome {
    pub(crate) fn of(run: &Run, problems: &[ProblemView], trees: &mut Trees) -> Outcome {
        let status = run.status();
        if let Some(output) = run.output() {
            let summary = shorten(&output.to_json(), MAX_TEXT);
            let output = Some(trees.show("output".to_owned(), output.clone(), None));
            return Outcome { status: status.name().to_owned(), tone: Tone::Good, summary, output, failure: None };
        }
        let took = || run.trace().map(|trace| duration(trace.now - trace.main().started)).unwrap_or_default();
        let explanation = report::hint(run).unwrap_or_else(|| match (status, problems.first()) {
            (RunStatus::Invalid, Some(problem)) => format!("{}: {}", problem.part_and_place(), problem.message),
            (RunStatus::TimedOut, _) => format!("The execution ran out of time after {}.", took()),
            (RunStatus::Waiting, _) => "A Task is waiting for an answer. Answer it, or give it a mock.".to_owned(),
            _ => "The execution failed with no error or cause.".to_owned(),
        });
        match run.failure().filter(|failure| failure.error.is_some() || failure.cause.is_some()) {
            Some(failure) => Outcome {
                failure: Some(Failure::of(run, failure)),
                ..Outcome::explained(status, error_and_cause(failure))
            },
            None => Outcome::explained(status, explanation),
        }
    }

    pub fn explained(status: RunStatus, explanation: String) -> Outcome {
        let tone = if matches!(status, RunStatus::Stopped | RunStatus::Waiting) { Tone::Warn } else { Tone::Bad };
        let failure = Some(Failure { error: None, cause: None, hint: Some(explanation.clone()) });
        Outcome { status: status.name().to_owned(), tone, summary: explanation, output: None, failure }
    }
}

impl Failure {
    pub(super) fn of(run: &Run, failure: &asl_engine::Failure) -> Failure {
        let ended_the_run = run.failure().is_some_and(|last| std::ptr::eq(&**last, failure));
        let hint = ended_the_run.then(|| report::hint(run)).flatten();
        let [error, cause] = [&failure.error, &failure.cause].map(|text| Some(shorten(text.as_ref()?, MAX_TEXT)));
        let is_bare = error.is_none() && cause.is_none();
        Failure { error, cause, hint: hint.or_else(|| is_bare.then(|| "No error or cause was given.".to_owned())) }
    }
}
