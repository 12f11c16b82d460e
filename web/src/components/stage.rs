//! One stage of the data flow: its field, a sentence that says what it did, and what it made.

use asl_playground::{
    explain::{Dropped, Losses},
    protocol::Children,
    view::{Child, Content, Shape, Stage, Tone, Window},
};
use leptos::prelude::*;

use super::{
    decisions,
    help::{failure, sentence},
    icon::{self, icon},
    list::{List, Rows},
    tree::tree,
};
use crate::{inspection::Inspection, model::Model};

pub fn stage(Stage { name, field, wire, is_default, note, tone, shape, contents }: Stage) -> AnyView {
    let class = match shape {
        Shape::InLine if is_default => "stage quiet",
        Shape::InLine => "stage",
        Shape::Merge => "stage merge",
        Shape::Beside => "stage beside",
    };
    view! {
        <li class=class aria-label=name.clone() data-tone=tone.name()>
            <header>
                <h3>{name.clone()}</h3>
                " "
                {field.map(|field| wired(view! { <code class="field">{field}</code> }.into_any(), wire))}
                " "
                {note.map(|note| view! { <span class="note sentence">{sentence(&note)}</span> })}
            </header>
            {contents.into_iter().map(|shown| content(shown, wire)).collect_view()}
        </li>
    }
    .into_any()
}

/// Pointing at the element, or giving it the focus, lights what the wire read and what it made.
pub fn wired(element: AnyView, wire: Option<usize>) -> AnyView {
    let inspection = Inspection::get();
    view! {
        <div
            class="wired"
            tabindex=wire.map(|_| "0")
            on:pointerenter=move |_| inspection.point(wire)
            on:pointerleave=move |_| inspection.point(None)
            on:focus=move |_| inspection.point(wire)
            on:blur=move |_| inspection.point(None)
        >
            {element}
        </div>
    }
    .into_any()
}

fn content(content: Content, wire: Option<usize>) -> AnyView {
    let framed = |class: &'static str, shown| view! { <div class=class>{tree(shown)}</div> }.into_any();
    match content {
        Content::Template(template) => framed("template", template),
        Content::Document(document) => framed("document", document),
        Content::Dropped(losses) => dropped(losses),
        Content::Attempts(attempts) => decisions::attempts(attempts),
        Content::Handlings(handlings) => decisions::handlings(handlings),
        Content::Rules(rules) => decisions::rules(rules, wire.unwrap_or_default()),
        Content::Children(window) => children(window),
        Content::Failure(found) => failure(found, Tone::Bad),
    }
}

fn dropped(Losses { listed, total }: Losses) -> AnyView {
    let more = total - listed.len();
    let one = |Dropped { path, value }| view! { <del title=value>{path}</del> " " };
    view! {
        <p class="dropped">
            "Dropped " {listed.into_iter().map(one).collect_view()} {(more > 0).then(|| format!("and {more} more"))}
        </p>
    }
    .into_any()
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
