//! What stands beside the Input and Mocks editors: a made-up input, test cases, and the MockConfigFile.

use asl_playground::{
    protocol::{ExportMocks, SampleInput},
    view::Tone,
};
use leptos::prelude::*;

use super::icon::{self, icon};
use crate::{glue::download, model::Model};

#[component]
pub fn SampleInputOffer() -> impl IntoView {
    let model = Model::get();
    let is_empty = move || model.workspace.read().input.chars().all(|next| next.is_whitespace() || "{}".contains(next));
    let fill = move |_| {
        model.ask(None, SampleInput(model.snapshot()), move |input| match input {
            Some(input) => model.edit(|workspace| workspace.input = input),
            None => {
                model.notify(Tone::Plain, "On the route that it takes, this workflow reads nothing from its input.")
            }
        });
    };
    view! {
        <div class="offer" hidden=move || !is_empty() || model.is_stale.get()>
            <button class="button" on:click=fill>{icon(icon::PLUS)} <span>"Make an input from the paths it reads"</span></button>
        </div>
    }
}

#[component]
pub fn MockTools() -> impl IntoView {
    let model = Model::get();
    let names =
        Memo::new(move |_| model.workspace.read().test_cases.iter().map(|case| case.name.clone()).collect::<Vec<_>>());
    let current = Memo::new(move |_| {
        let workspace = model.workspace.read();
        workspace.test_cases.iter().position(|case| case.mocks == workspace.mocks)
    });
    let choose =
        move |index: String| _ = index.parse().map(|index| model.edit(|workspace| workspace.use_test_case(index)));
    let option = move |(index, name): (usize, String)| view! { <option value=index prop:selected=move || current.get() == Some(index)>{name}</option> };
    let export = move |_| {
        model.ask(None, ExportMocks(model.snapshot()), move |file| match file {
            Ok(file) => {
                download("MockConfigFile.json", &file.text);
                if !file.left_out.is_empty() {
                    model.notify(
                        Tone::Warn,
                        format!(
                            "Step Functions Local has no way to say these, so the file lacks them: {}.",
                            file.left_out.join("; ")
                        ),
                    );
                }
            }
            Err(message) => model.notify(Tone::Bad, message),
        });
    };

    view! {
        <div class="toolbar" hidden=move || names.read().is_empty() && model.workspace.read().mocks.trim().is_empty()>
            <select aria-label="Test case" hidden=move || names.read().is_empty() on:change:target=move |event| choose(event.target().value())>
                <option hidden prop:selected=move || current.get().is_none()>"Edited"</option>
                {move || names.get().into_iter().enumerate().map(option).collect_view()}
            </select>
            <button class="button trailing" on:click=export><span>"Save as a MockConfigFile"</span></button>
        </div>
    }
}
