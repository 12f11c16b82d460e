//! The type of the machine, and where the virtual clock and the generator start.

use asl_playground::{Part, WorkflowType, Workspace};
use leptos::prelude::*;

use super::editor::FirstError;
use crate::model::Model;

#[component]
pub fn Settings() -> impl IntoView {
    let model = Model::get();
    let set_type = move |name: String| {
        let machine_type = if name == "Express" { WorkflowType::Express } else { WorkflowType::Standard };
        model.edit(|workspace| workspace.machine_type = machine_type);
    };
    let set_start =
        move |text: String| model.edit(|workspace| workspace.start_time = (!text.is_empty()).then_some(text));
    // A number that does not fit gives way to the last one that did.
    let set_seed =
        move |text: String| model.edit(|workspace| workspace.seed = text.trim().parse().unwrap_or(workspace.seed));

    view! {
        <div class="settings">
            <label>
                "Type"
                <select on:change:target=move |event| set_type(event.target().value())>
                    <option prop:selected=move || model.workspace.read().machine_type == WorkflowType::Standard>"Standard"</option>
                    <option prop:selected=move || model.workspace.read().machine_type == WorkflowType::Express>"Express"</option>
                </select>
            </label>
            <label>
                "Start time"
                <input
                    placeholder=Workspace::DEFAULT_START_TIME
                    prop:value=move || model.workspace.read().start_time.clone().unwrap_or_default()
                    on:input:target=move |event| set_start(event.target().value())
                />
            </label>
            <label title="Decides jitter, UUIDs and random numbers">
                "Seed"
                <input
                    type="number"
                    min="0"
                    prop:value=move || model.workspace.read().seed.to_string()
                    on:change:target=move |event| set_seed(event.target().value())
                />
            </label>
            <For each=move || model.outside.read().placeholders.clone() key=String::clone children=placeholder />
            <For each=move || model.outside.read().activities.clone() key=String::clone children=workers />
        </div>
        <FirstError part=Part::Settings />
    }
}

fn placeholder(name: String) -> AnyView {
    let (model, label) = (Model::get(), format!("${{{name}}}"));
    let name = StoredValue::new(name);
    let set = move |value: String| {
        model.edit(|workspace| match value.is_empty() {
            true => _ = workspace.substitutions.remove(&*name.read_value()),
            false => _ = workspace.substitutions.insert(name.get_value(), value),
        });
    };
    view! {
        <label>
            <code class="clipped" title=label.clone()>{label.clone()}</code>
            <input
                placeholder="Runs as it is"
                prop:value=move || model.workspace.read().substitutions.get(&*name.read_value()).cloned().unwrap_or_default()
                on:input:target=move |event| set(event.target().value())
            />
        </label>
    }
    .into_any()
}

/// The size of one activity's pool.
fn workers(activity: String) -> AnyView {
    let (model, label) = (Model::get(), format!("Workers for {activity}"));
    let activity = StoredValue::new(activity);
    let set = move |count: String| {
        model.edit(|workspace| match count.parse() {
            Ok(count) => _ = workspace.workers.insert(activity.get_value(), count),
            Err(_) => _ = workspace.workers.remove(&*activity.read_value()),
        });
    };
    view! {
        <label>
            <span class="clipped">{label}</span>
            <input
                type="number"
                min="0"
                placeholder="One is always free"
                prop:value=move || model.workspace.read().workers.get(&*activity.read_value()).map(usize::to_string).unwrap_or_default()
                on:input:target=move |event| set(event.target().value())
            />
        </label>
    }
    .into_any()
}
