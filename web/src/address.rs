//! The address bar, and the place in the tab's history that Back and Forward move.
//!
//! A place is new until a workspace is opened at it. It then holds the id of the saved entry that it shows, or an
//! empty id if its address is enough to open it again.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

/// Whether the page is shown inside another, as a snippet from the Share dialog asks.
pub fn is_embedded() -> bool {
    location().search().is_ok_and(|query| query.split(['?', '&', '=']).any(|word| word == "embed"))
}

/// The playground's own address, with no query or fragment.
pub fn home() -> String {
    let mut address = location().href().unwrap_or_default();
    address.truncate(address.find(['?', '#']).unwrap_or(address.len()));
    address
}

pub fn fragment() -> String {
    location().hash().unwrap_or_default()
}

pub fn set_fragment(fragment: &str) {
    replace(&entry().into(), fragment);
}

pub fn entry() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

pub fn set_entry(id: &str) {
    replace(&id.into(), &fragment());
}

pub fn is_new() -> bool {
    entry().is_none()
}

pub fn renew() {
    if !is_new() {
        replace(&JsValue::NULL, &fragment());
    }
}

pub fn push(id: &str) {
    _ = window().history().and_then(|history| history.push_state_with_url(&id.into(), "", Some(&with(""))));
}

fn replace(state: &JsValue, fragment: &str) {
    _ = window().history().and_then(|history| history.replace_state_with_url(state, "", Some(&with(fragment))));
}

fn with(fragment: &str) -> String {
    format!("{}{}{fragment}", home(), location().search().unwrap_or_default())
}
