//! What an address opens: saved work, a link or the example.

use asl_playground::{
    Workspace,
    course::{Collection, Place},
    link,
    view::Tone,
};
use leptos::{ev, prelude::*, task::spawn_local};

use crate::{address, course::Course, model::Model, saving};

/// Opens what the address stands for, now and whenever a link is followed or Back or Forward is pressed.
pub fn follow_links(model: Model) {
    let course = Course::get();
    saving::start(model);
    if !arrive(model, course) {
        // A new tab carries on with the latest work. One that is reloaded shows what it showed before.
        let is_resumed = address::is_new() && saving::resume_latest(model);
        if !is_resumed {
            open_example(model);
        }
    }
    window_event_listener(ev::popstate, move |_| {
        model.notice.set(None);
        match arrive(model, course) {
            true => {}
            false if address::fragment().is_empty() => open_example(model),
            false => saving::mark_address(model),
        }
    });
}

/// Says whether there was anything to open.
fn arrive(model: Model, course: Course) -> bool {
    if address::entry().is_some_and(|id| saving::resume(model, id)) {
        return true;
    }
    let fragment = address::fragment();
    if fragment.is_empty() {
        return false;
    }
    address::renew();
    if let Some(place) = Place::parse(&fragment) {
        return follow_short_link(model, course, place);
    }
    // Reading a long link is enough for one turn.
    let opened = link::decode(&fragment).map(|workspace| spawn_local(async move { model.open(workspace) }));
    opened.inspect_err(|error| model.notify(Tone::Bad, error.to_string())).is_ok()
}

fn follow_short_link(model: Model, course: Course, place: Place) -> bool {
    if place.collection == Collection::Glossary {
        course.define(place.id);
        return false;
    }
    let fragment = address::fragment();
    spawn_local(async move {
        match course.workspace(&place).await {
            // Another link was followed while the catalogue loaded.
            _ if address::fragment() != fragment => {}
            Some(workspace) => model.open(workspace),
            None if *model.workspace.read_untracked() == Workspace::default() => open_example(model),
            None => saving::mark_address(model),
        }
    });
    true
}

fn open_example(model: Model) {
    address::renew();
    model.open(Workspace {
        definition: include_str!("../example/definition.json").to_owned(),
        input: include_str!("../example/input.json").to_owned(),
        mocks: include_str!("../example/mocks.json").to_owned(),
        ..Workspace::default()
    });
}
