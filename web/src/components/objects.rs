//! The workspace's S3 objects: those that an ItemReader may read, and those that the run wrote.

use asl_playground::{Part, protocol::Written, view::Tone};
use leptos::{ev::SubmitEvent, prelude::*};

use super::{
    editor::Editor,
    icon::{self, IconButton},
};
use crate::model::Model;

#[derive(Clone, PartialEq)]
struct Object {
    key: String,
    is_written: bool,
}

#[component]
pub fn Objects() -> impl IntoView {
    let model = Model::get();
    let objects = Memo::new(move |_| {
        let object = |is_written| move |key: &String| Object { key: key.clone(), is_written };
        let (workspace, written) = (model.workspace.read(), model.written.read());
        workspace.objects.keys().map(object(false)).chain(written.iter().map(object(true))).collect::<Vec<_>>()
    });
    let chosen = RwSignal::new(None::<Object>);
    let shown = Memo::new(move |_| {
        let objects = objects.read();
        chosen.get().filter(|chosen| objects.contains(chosen)).or_else(|| objects.first().cloned())
    });
    let new_key = RwSignal::new(String::new());
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = new_key.get_untracked();
        let key = typed.trim().trim_start_matches("s3://").to_owned();
        if !key.split_once('/').is_some_and(|(bucket, key)| !bucket.is_empty() && !key.is_empty()) {
            return model.notify(Tone::Warn, "Name an object by its bucket and its key, as in orders/today.csv.");
        }
        model.edit(|workspace| _ = workspace.objects.entry(key.clone()).or_default());
        chosen.set(Some(Object { key, is_written: false }));
        new_key.set(String::new());
    };
    let option = move |(index, object): (usize, Object)| {
        let name = format!("{}{}", object.key, if object.is_written { " (written)" } else { "" });
        view! { <option value=index prop:selected=move || shown.read().as_ref() == Some(&object)>{name}</option> }
    };
    let choose =
        move |index: String| chosen.set(index.parse().ok().and_then(|index: usize| objects.get().get(index).cloned()));
    let remove = move |_| {
        if let Some(Object { key, .. }) = shown.get_untracked()
            && window().confirm_with_message(&format!("Delete {key}?")) == Ok(true)
        {
            model.edit(|workspace| workspace.objects.retain(|other, _| *other != key));
        }
    };

    view! {
        <form class="toolbar" on:submit=add>
            <select aria-label="Object" hidden=move || shown.read().is_none() on:change:target=move |event| choose(event.target().value())>
                {move || objects.get().into_iter().enumerate().map(option).collect_view()}
            </select>
            <IconButton
                label="Delete object"
                icon=icon::BIN
                hidden=move || shown.read().as_ref().is_none_or(|object| object.is_written)
                on_click=remove
            />
            <input aria-label="Name of a new object" placeholder="bucket/key" bind:value=new_key />
            <button class="button" aria-label="Add object" title="Add object">{icon::icon(icon::PLUS)}</button>
        </form>
        // Keyed, so that each object gets an editor of its own.
        <For each=move || shown.get() key=|object| (object.key.clone(), object.is_written) let:object>
            <div class="tab-panel">
                {match object.is_written {
                    true => written(object.key),
                    false => view! { <Editor part=Part::Object(object.key) example="JSON, JSON Lines or CSV" /> }.into_any(),
                }}
            </div>
        </For>
        <p class="empty" hidden=move || shown.read().is_some()>
            "Add the S3 objects that a Distributed Map reads. Those that it writes appear here too."
        </p>
    }
}

fn written(key: String) -> AnyView {
    let (model, text) = (Model::get(), RwSignal::new(None));
    Effect::new(move || {
        model.written.track();
        model.ask(Some("written"), Written(key.clone()), move |answer| _ = text.try_set(answer));
    });
    view! { <pre class="written" tabindex="0">{move || text.get()}</pre> }.into_any()
}
