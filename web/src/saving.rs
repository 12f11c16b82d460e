//! Saves the workspace as it is typed, and ties each place in the tab's history to what was saved there.

use std::time::Duration;

use asl_playground::{
    Workspace, link,
    shelf::{Refusal, Shelf},
    view::Tone,
};
use leptos::{ev, prelude::*};

use crate::{address, model::Model, storage::Local};

/// The longest that a change waits to be saved.
const DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub struct Saving {
    pub shelf: StoredValue<Shelf<Local>>,
    /// The entry that the workspace is, or is an edit of. One that came from a link has none until it is edited.
    pub entry: StoredValue<Option<String>>,
    pub refusal: RwSignal<Option<Refusal>>,
    is_due: StoredValue<bool>,
}

impl Saving {
    pub fn new() -> Saving {
        let visit = (js_sys::Math::random() * 2f64.powi(52)) as u64;
        Saving {
            shelf: StoredValue::new(Shelf::new(Local, visit)),
            entry: StoredValue::default(),
            refusal: RwSignal::default(),
            is_due: StoredValue::default(),
        }
    }

    fn owns_entry(self) -> bool {
        self.entry.read_value().as_ref().is_some_and(|id| self.shelf.read_value().owns(id))
    }
}

pub fn start(model: Model) {
    Effect::new(move || {
        model.cursor.track();
        if model.saving.owns_entry() {
            save_soon(model);
        }
    });
    window_event_listener(ev::pagehide, move |_| flush(model));
    window_event_listener(ev::visibilitychange, move |_| flush(model));
    window_event_listener(ev::beforeunload, move |event| {
        flush(model);
        if model.saving.refusal.get_untracked().is_some() {
            event.prevent_default();
        }
    });
}

/// Puts away the workspace that is open, and gives the next a place in the tab's history.
pub fn make_way(model: Model, next: &Workspace) {
    flush(model);
    let saving = model.saving;
    if address::is_new() {
        saving.entry.set_value(None);
        mark_address(model);
    } else {
        let id = saving.shelf.write_value().keep(next, now());
        address::push(&id);
        saving.entry.set_value(Some(id));
        report(model);
    }
}

/// Shows a saved entry at this place in the tab's history, and says whether it could.
pub fn resume(model: Model, id: String) -> bool {
    flush(model);
    let Some(workspace) = model.saving.shelf.read_value().load(&id) else { return false };
    model.saving.entry.set_value(Some(id));
    mark_address(model);
    model.restore(workspace);
    true
}

pub fn resume_latest(model: Model) -> bool {
    let entries = model.saving.shelf.read_value().entries();
    entries.into_iter().any(|entry| resume(model, entry.id))
}

pub fn mark_address(model: Model) {
    address::set_entry(model.saving.entry.read_value().as_deref().unwrap_or_default());
}

pub fn save_edit(model: Model) {
    // The first edit makes an entry, which this place must know of before Back can leave it.
    if model.saving.owns_entry() {
        save_soon(model);
    } else {
        save(model);
        mark_address(model);
    }
    // The link no longer says what is here. It stays if it is all that a reload would have.
    if model.saving.shelf.read_value().refusal().is_none() && address::fragment().starts_with(link::VERSION) {
        address::set_fragment("");
    }
}

pub fn delete(model: Model, id: &str) {
    model.saving.shelf.write_value().remove(id);
    report(model);
}

pub fn now() -> u64 {
    js_sys::Date::now() as u64
}

fn save_soon(model: Model) {
    if !std::mem::replace(&mut *model.saving.is_due.write_value(), true) {
        set_timeout(move || flush(model), DELAY);
    }
}

fn flush(model: Model) {
    if std::mem::take(&mut *model.saving.is_due.write_value()) {
        save(model);
    }
}

fn save(model: Model) {
    let Saving { shelf, entry, .. } = model.saving;
    let id = shelf.write_value().save(entry.read_value().as_deref(), &model.snapshot(), now());
    entry.set_value(Some(id));
    report(model);
}

fn report(model: Model) {
    // An embedded page is not meant to save.
    let refusal = model.saving.shelf.read_value().refusal().filter(|_| !address::is_embedded());
    if refusal == model.saving.refusal.get_untracked() {
        return;
    }
    model.saving.refusal.set(refusal);
    match refusal {
        Some(refusal) => model.notify(Tone::Warn, advice(refusal)),
        None => model.notify(Tone::Good, "Your work is saved again."),
    }
}

pub fn advice(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Full => {
            "This browser's storage is full, so your work is not saved. \
             Delete recent workspaces under Open, or download this one under Share."
        }
        Refusal::Blocked => {
            "This browser blocks the page's storage, so your work is not saved. \
             To keep it, copy its link or download it under Share."
        }
    }
}
