//! An exercise as a learner meets it: the task, its checks as they stand, the hints and the solution.

use asl_playground::{
    course::{Check, Exercise, Verdict, one_line},
    view::Tone,
};
use leptos::prelude::*;

use super::{
    guide::title,
    prose::{line, listing, plain},
};
use crate::{components::icon, course::Course, model::Model};

/// The guide's caption and body, for an exercise that came with the workspace.
pub fn handout() -> (AnyView, AnyView) {
    let model = Model::get();
    let given = Memo::new(move |_| model.workspace.read().exercise.clone());
    let body = move |given: Exercise| {
        let hints = given.hints.iter().filter(|hint| !hint.trim().is_empty()).map(|hint| plain(hint)).collect();
        let heading = if given.title.trim().is_empty() { "Exercise".to_owned() } else { given.title };
        view! { {title(heading)} <section aria-label="Exercise">{exercise(plain(&given.task), hints)}</section> }
    };
    // Each exercise gets new elements, so that one's open hints are not another's.
    let body = view! { <For each=move || given.get() key=|given| (given.title.clone(), given.task.clone(), given.hints.clone(), given.solution.clone()) children=body /> };
    (view! { <span class="muted">"Exercise"</span> }.into_any(), body.into_any())
}

pub fn checks() -> Memo<Vec<Check>> {
    let model = Model::get();
    Memo::new(move |_| model.workspace.read().exercise.iter().flat_map(|exercise| exercise.checks.clone()).collect())
}

pub fn exercise(task: AnyView, hints: Vec<AnyView>) -> AnyView {
    let (model, course, checks) = (Model::get(), Course::get(), checks());
    let score = Memo::new(move |_| match course.score() {
        (_, 0) => "Checking…".to_owned(),
        _ if course.is_solved() => "Solved! Every check passes.".to_owned(),
        (passed, marked) => format!("{passed} of {marked} checks pass"),
    });
    let rows = move || {
        let verdicts = course.verdicts.read();
        // The first that fails is spelled out. The others wait their turn.
        let first = verdicts.iter().position(|verdict| verdict.difference.is_some());
        let rows = checks.get().into_iter().enumerate();
        rows.map(|(index, found)| check(found, verdicts.get(index), first == Some(index))).collect_view()
    };
    let count = hints.len();
    let hints = hints.into_iter().zip(1..).map(|(hint, number)| {
        let label = if count == 1 { "Hint".to_owned() } else { format!("Hint {number}") };
        view! { <details><summary>{label}</summary> {hint}</details> }
    });
    let solution = model.workspace.read_untracked().exercise.as_ref().and_then(|exercise| exercise.solution.clone());
    let solution = solution.map(|solution| {
        let shown = listing(&solution);
        let adopt = move |_| model.edit(|workspace| workspace.definition = solution.clone());
        view! {
            <details>
                <summary>"Solution"</summary>
                {shown}
                <button class="button outlined" on:click=adopt><span>"Put it in the editor"</span></button>
            </details>
        }
    });
    view! {
        {task}
        <div class="checks" hidden=move || checks.read().is_empty() data-tone=move || course.is_solved().then_some("good")>
            <p class="score" role="status" aria-label="Checks">{score}</p>
            <ul>{rows}</ul>
        </div>
        <div>{hints.collect_view()} {solution}</div>
    }
    .into_any()
}

pub fn standing(verdict: Option<&Verdict>) -> AnyView {
    let (tone, label) = match verdict.map(|verdict| &verdict.difference) {
        None => (Tone::Plain, "Not checked yet"),
        Some(None) => (Tone::Good, "Passes"),
        Some(Some(_)) => (Tone::Bad, "Fails"),
    };
    view! { <span class="standing" role="img" aria-label=label>{icon::verdict(tone)}</span> }.into_any()
}

fn check(check: Check, verdict: Option<&Verdict>, is_spelled_out: bool) -> AnyView {
    let model = Model::get();
    let detail = verdict.filter(|_| is_spelled_out).map(|verdict| {
        view! {
            <dl class="prose">
                <dt>"Input"</dt> <dd><code>{one_line(&check.input)}</code></dd>
                <dt>"Wanted"</dt> <dd>{line(&check.expect.describe())}</dd>
                <dt>"Yours"</dt> <dd>{line(&verdict.actual.describe())}</dd>
            </dl>
            <p class="difference">{verdict.difference.clone()}</p>
        }
    });
    let (name, label) = (check.name.clone(), format!("Run {}", check.name));
    let run = move |_| model.edit(|workspace| check.apply(workspace));
    view! {
        <li>
            <header>
                {standing(verdict)}
                <span class="spacer">{name}</span>
                <button class="button" aria-label=label title="Step through it, with its input and mocks" on:click=run><span>"Run"</span></button>
            </header>
            {detail}
        </li>
    }
    .into_any()
}
