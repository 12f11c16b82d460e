//! The events of the execution that the cursor is in, as AWS lists them.

use asl_playground::{
    protocol::{self, Event},
    view::{EventRow, Tone, Window},
};
use leptos::prelude::*;

use super::{
    drawer::empty,
    list::{List, Rows},
    tree::tree,
};
use crate::model::Model;

#[component]
pub fn History() -> impl IntoView {
    let model = Model::get();
    let rows = Rows::new(Window::default());
    let fetch = Callback::new(move |range| model.ask(Some("history"), protocol::History(range), rows.receive()));
    let entered = Signal::derive(move || model.with_step(|step| step.first_event));
    // The event that was clicked, with its step. It is shown for as long as the cursor is there.
    let clicked = RwSignal::new(None::<(Option<usize>, usize)>);
    let selected = Signal::derive(move || {
        let is_current = |&(step, _): &(Option<usize>, usize)| step.is_none_or(|step| step == model.cursor.get());
        clicked.get().filter(is_current).map(|(_, index)| index).or(entered.get())
    });
    let details = RwSignal::new(None);
    Effect::new(move || {
        model.step.track();
        fetch.run(rows.wanted.get_value());
        if let Some(index) = selected.get() {
            model.ask(Some("event"), Event(index), move |event| _ = details.try_set(event));
        }
    });

    let row = move |event: EventRow| {
        let (index, step) = (event.index, event.step);
        let select = move |_| {
            clicked.set(Some((step, index)));
            step.inspect(|&step| model.go_to(step));
        };
        view! {
            <button
                class="row"
                aria-current=move || (step == Some(model.cursor.get())).to_string()
                aria-pressed=move || (selected.get() == Some(index)).to_string()
                on:click=select
            >
                <span class="id muted">{index + 1}</span>
                <span class="type clipped" data-tone=(event.tone != Tone::Plain).then(|| event.tone.name())>{event.name}</span>
                <span class="state clipped">{event.state}</span>
                <span class="muted">{event.elapsed}</span>
            </button>
        }
        .into_any()
    };
    view! {
        <div class="history" class:stale=model.is_stale>
            <List class="table" rows fetch row reveal=selected />
            {move || details.get().map_or_else(|| empty("No events."), tree)}
        </div>
    }
}
