//! What one Task does, as a form. It reads and writes that Task's part of the mocks' text.

use asl_playground::{
    mocks::{Behaviour, MockForm},
    protocol::{ReadMock, Seek, WriteMock},
};
use leptos::prelude::*;

use super::drawer::empty;
use crate::model::Model;

const BEHAVIOURS: [(Behaviour, &str); 5] = [
    (Behaviour::Unmocked, "Has no mock"),
    (Behaviour::Return, "Returns a value"),
    (Behaviour::Compute, "Computes its result"),
    (Behaviour::Throw, "Throws an error"),
    (Behaviour::Hang, "Never answers"),
];

#[component]
pub fn MockFormPanel() -> impl IntoView {
    let model = Model::get();
    let chosen = RwSignal::new(None::<String>);
    let under_cursor = Memo::new(move |_| model.with_step(|step| step.task.clone()).flatten());
    Effect::new(move || _ = under_cursor.get().map(|task| chosen.set(Some(task))));
    let task = Memo::new(move |_| {
        let tasks = &model.outside.read().tasks;
        chosen.get().filter(|chosen| tasks.contains(chosen)).or_else(|| tasks.first().cloned())
    });
    let choose = move |name: String| {
        chosen.set(Some(name.clone()));
        model.seek(Seek::State(name));
    };
    let option = move |name: String| {
        let is_chosen = task.read().as_ref() == Some(&name);
        view! { <option value=name.clone() prop:selected=is_chosen>{name.clone()}</option> }
    };

    view! {
        <div class="settings mock-form" hidden=move || task.read().is_none()>
            <label>
                "Task"
                <select on:change:target=move |event| choose(event.target().value())>
                    {move || model.outside.read().tasks.iter().cloned().map(option).collect_view()}
                </select>
            </label>
            <For each=move || task.get() key=String::clone children=fields />
        </div>
        {move || task.read().is_none().then(|| empty("Each Task's answer can be set here. This workflow has no Task."))}
    }
}

/// The form, and the way to the text and back.
#[derive(Clone, Copy)]
struct Binding {
    model: Model,
    state: StoredValue<String>,
    /// Absent if the text says more than a form can.
    form: RwSignal<Option<MockForm>>,
    complaint: RwSignal<Option<String>>,
    /// The text that the form last wrote. Reading it back would respell what is being typed.
    written: StoredValue<Option<String>>,
}

impl Binding {
    fn new(state: String) -> Binding {
        let model = Model::get();
        let binding = Binding {
            model,
            state: StoredValue::new(state),
            form: RwSignal::new(Some(MockForm::default())),
            complaint: RwSignal::default(),
            written: StoredValue::default(),
        };
        let mocks = Memo::new(move |_| model.workspace.read().mocks.clone());
        Effect::new(move || {
            if binding.written.read_value().as_ref() != Some(&*mocks.read()) {
                let text = mocks.get();
                model.ask(Some("read mock"), binding.place(), move |form| {
                    binding.written.try_set_value(Some(text));
                    binding.form.try_set(form);
                });
            }
        });
        binding
    }

    fn place(self) -> ReadMock {
        ReadMock { mocks: self.model.workspace.read_untracked().mocks.clone(), state: self.state.get_value() }
    }

    fn read<T: Default>(self, field: impl Fn(&MockForm) -> T) -> T {
        self.form.read().as_ref().map(field).unwrap_or_default()
    }

    fn change(self, change: impl FnOnce(&mut MockForm)) {
        let mut form = self.form.get_untracked().unwrap_or_default();
        change(&mut form);
        self.form.set(Some(form.clone()));
        self.write(form);
    }

    fn write(self, form: MockForm) {
        self.model.ask(Some("write mock"), WriteMock { into: self.place(), form }, move |written| {
            self.complaint.try_set(written.clone().err());
            if let Ok(text) = written {
                self.written.try_set_value(Some(text.clone()));
                self.model.edit(|workspace| workspace.mocks = text);
            }
        });
    }
}

fn fields(state: String) -> AnyView {
    let binding = Binding::new(state);
    let behaviour = Memo::new(move |_| binding.read(|form| form.behaviour));
    let option = move |(value, label): (Behaviour, &'static str)| view! { <option prop:selected=move || behaviour.get() == value>{label}</option> };
    let choose = move |index: i32| binding.change(|form| form.behaviour = BEHAVIOURS[index as usize].0);
    let is = move |wanted| behaviour.get() == wanted;
    let is_mocked = move || !is(Behaviour::Unmocked);
    let throws = move || is(Behaviour::Throw) || (is_mocked() && binding.read(|form| form.failures > 0));
    let number = |value: f64| if value == 0.0 { String::new() } else { value.to_string() };

    view! {
        <p class="muted wide" hidden=move || binding.form.read().is_some()>
            "The Mocks tab says more about this Task than the form can, or its text is broken. Edit it there."
        </p>
        <label hidden=move || binding.form.read().is_none()>
            "It"
            <select aria-label="Behaviour" on:change:target=move |event| choose(event.target().selected_index())>
                {BEHAVIOURS.map(option)}
            </select>
        </label>
        {code(binding, Signal::derive(move || is(Behaviour::Return)), ("Response", "The service's whole response, as JSON"), |form| &mut form.value)}
        {code(binding, Signal::derive(move || is(Behaviour::Compute)), ("JSONata", "$input.a + $input.b"), |form| &mut form.function)}
        <p class="toned wide" data-tone="bad" role="alert" hidden=move || binding.complaint.read().is_none()>{binding.complaint}</p>
        {input(
            binding,
            Signal::derive(move || is_mocked() && !is(Behaviour::Throw)),
            ("Failures first", "number", "0"),
            Signal::derive(move || binding.read(|form| number(form.failures as f64))),
            |form, text| form.failures = text.parse().unwrap_or(0),
        )}
        {input(binding, Signal::derive(throws), ("Error", "text", "Busy"), Signal::derive(move || binding.read(|form| form.error.clone())), |form, text| form.error = text)}
        {input(binding, Signal::derive(throws), ("Cause", "text", ""), Signal::derive(move || binding.read(|form| form.cause.clone())), |form, text| form.cause = text)}
        {input(
            binding,
            Signal::derive(move || is_mocked() && !is(Behaviour::Hang)),
            ("Seconds taken", "number", "0"),
            Signal::derive(move || binding.read(|form| number(form.seconds))),
            |form, text| form.seconds = text.parse().unwrap_or(0.0),
        )}
        {input(
            binding,
            Signal::derive(is_mocked),
            ("Heartbeat every", "number", "No heartbeats"),
            Signal::derive(move || binding.read(|form| number(form.heartbeat_every))),
            |form, text| form.heartbeat_every = text.parse().unwrap_or(0.0),
        )}
    }
    .into_any()
}

fn input(
    binding: Binding,
    is_shown: Signal<bool>,
    (label, kind, example): (&'static str, &'static str, &'static str),
    value: Signal<String>,
    set: fn(&mut MockForm, String),
) -> AnyView {
    let element = NodeRef::<leptos::html::Input>::new();
    // A number is not written back while it is typed, or `0.` would turn into nothing.
    Effect::new(move || {
        let value = value.get();
        if let Some(element) = element.get().filter(|element| element.matches(":focus") != Ok(true)) {
            element.set_value(&value);
        }
    });
    view! {
        <label hidden=move || !is_shown.get()>
            {label}
            <input
                node_ref=element
                type=kind
                min="0"
                step="any"
                placeholder=example
                on:input:target=move |event| binding.change(|form| set(form, event.target().value()))
            />
        </label>
    }
    .into_any()
}

fn code(
    binding: Binding,
    is_shown: Signal<bool>,
    (label, example): (&'static str, &'static str),
    field: fn(&mut MockForm) -> &mut String,
) -> AnyView {
    view! {
        <label hidden=move || !is_shown.get()>
            {label}
            <textarea
                spellcheck="false"
                placeholder=example
                prop:value=move || binding.read(|form| field(&mut form.clone()).clone())
                on:input:target=move |event| binding.change(|form| *field(form) = event.target().value())
            />
        </label>
    }
    .into_any()
}
