//! The data flow: each stage of the state under the cursor, in order.

use asl_playground::{
    protocol::Children,
    view::{Child, Content, Crumb, Entry, Failure, Stage, StepView, Tone, Window},
};
use leptos::{html, prelude::*};

use super::{
    drawer::empty,
    icon::{self, IconButton, icon},
    list::{List, Rows},
    present::presented,
    splitter::Size,
    tree::tree,
};
use crate::model::Model;

#[component]
pub fn DataFlow(size: Size) -> impl IntoView {
    let model = Model::get();
    let title = move |step: &StepView| {
        view! {
            <span class="state-name clipped">{step.name.clone()}</span>
            " "
            <span class="badge">{icon(icon::of_state(&step.state_type))} {step.state_type.clone()}</span>
        }
    };
    let stages = NodeRef::<html::Ol>::new();
    let name = Memo::new(move |_| model.with_step(|step| step.name.clone()));
    // Another state starts from the top. Another visit to the same one stays put, so that the two can be compared.
    Effect::new(move || {
        name.track();
        stages.get_untracked().inspect(|stages| stages.set_scroll_top(0));
    });
    let body = move || {
        match model.step.get() {
        None if model.outcome.read().is_none() => empty("Loading the engine…"),
        None => empty("Each stage of a state's data appears here once the workflow runs."),
        Some(step) => view! {
            <ol class="crumbs">{step.crumbs.into_iter().map(crumb).collect_view()}</ol>
            <ol class="stages" node_ref=stages class:stale=model.is_stale>{step.stages.into_iter().map(stage).enumerate().map(presented).collect_view()}</ol>
        }
        .into_any(),
    }
    };

    view! {
        <section class="pane flow" aria-label="Data flow" style=size.style()>
            <header class="bar">
                <h2>"Data flow"</h2>
                {move || model.with_step(title)}
                <span class="spacer" />
                <StaleBadge />
            </header>
            <super::learn::StateNote />
            {body}
        </section>
    }
}

#[component]
pub fn StaleBadge() -> impl IntoView {
    let model = Model::get();
    let badge =
        || view! { <span class="badge" data-tone="warn" title="This is the last run that worked">"Stale"</span> };
    move || (model.is_stale.get() && model.step.read().is_some()).then(badge)
}

/// A Parallel or Map that the state is inside, with the ways out and sideways.
fn crumb(Crumb { step, name, label, previous, next }: Crumb) -> AnyView {
    let model = Model::get();
    let go = move |step: Option<usize>| move |_| _ = step.map(|step| model.go_to(step));
    view! {
        <li>
            <button class="button" title="Step out" on:click=go(Some(step))>{icon(icon::OUT)} <span>{name}</span></button>
            <span class="spacer" />
            <IconButton label="Previous sibling" icon=icon::BACK attr:disabled=previous.is_none() on:click=go(previous) />
            <span>{label}</span>
            <IconButton label="Next sibling" icon=icon::FORWARD attr:disabled=next.is_none() on:click=go(next) />
        </li>
    }
    .into_any()
}

fn stage(stage: Stage) -> AnyView {
    view! {
        <li class="stage" class:quiet=stage.is_default aria-label=stage.name.clone() data-tone=stage.tone.name()>
            <header>
                <h3>{stage.name.clone()}</h3>
                " "
                {stage.field.map(|field| view! { <code class="field">{field}</code> " " })}
                {stage.note.map(|note| view! { <span class="note">{note}</span> })}
            </header>
            {stage.contents.into_iter().map(content).collect_view()}
        </li>
    }
    .into_any()
}

fn content(content: Content) -> AnyView {
    match content {
        Content::Template(template) => view! { <div class="template">{tree(template)}</div> }.into_any(),
        Content::Document(document) => view! { <div class="document">{tree(document)}</div> }.into_any(),
        Content::Entries(entries) => {
            view! { <div class="list table">{entries.into_iter().map(entry).collect_view()}</div> }.into_any()
        }
        Content::Children(window) => children(window),
        Content::Failure(found) => failure(found, Tone::Bad),
    }
}

fn entry(entry: Entry) -> impl IntoView {
    view! {
        <div class="row">
            {icon::verdict(entry.tone)}
            <span>{entry.label}</span>
            " "
            <span class="clipped spacer muted" title=entry.summary.clone()>{entry.summary.clone()}</span>
            " "
            <span class="muted">{entry.aside}</span>
        </div>
    }
}

fn children(window: Window<Child>) -> AnyView {
    let (model, rows) = (Model::get(), Rows::new(window));
    let fetch = Callback::new(move |range| model.ask(Some("children"), Children(range), rows.receive()));
    let row = move |Child { label, tone, summary, step }: Child| {
        view! {
            <button class="row" title="Step into" disabled=step.is_none() on:click=move |_| _ = step.map(|step| model.go_to(step))>
                {icon::verdict(tone)}
                <span>{label}</span>
                " "
                <code class="clipped spacer muted">{summary}</code>
                {icon(icon::FORWARD)}
            </button>
        }
        .into_any()
    };
    view! { <List class="table" rows fetch row /> }.into_any()
}

pub fn failure(Failure { error, cause, hint }: Failure, tone: Tone) -> AnyView {
    view! {
        <div class="failure" data-tone=tone.name()>
            {error.map(|error| view! { <code>{error}</code> })}
            {cause.map(|cause| view! { <p>{cause}</p> })}
            {hint.map(|hint| view! { <p class="hint">{hint}</p> })}
        </div>
    }
    .into_any()
}
