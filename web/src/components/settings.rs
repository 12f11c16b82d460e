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
        </div>
        <FirstError part=Part::Settings />
    }
}
