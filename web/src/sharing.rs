//! The address bar and the clipboard: opening a link, and making one.

use asl_playground::{Workspace, link, view::Tone};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use crate::model::Model;

/// Opens the link in the address bar, or the example if there is none, and then each link that is followed.
pub fn follow_links(model: Model) {
    if !open_link(model) {
        model.open(Workspace {
            definition: include_str!("../example/definition.json").to_owned(),
            input: include_str!("../example/input.json").to_owned(),
            mocks: include_str!("../example/mocks.json").to_owned(),
            ..Workspace::default()
        });
    }
    window_event_listener(ev::hashchange, move |_| _ = open_link(model));
}

fn open_link(model: Model) -> bool {
    let fragment = location().hash().unwrap_or_default();
    if fragment.is_empty() {
        return false;
    }
    model.notice.set(None);
    let opened = link::decode(&fragment).map(|workspace| model.open(workspace));
    opened.inspect_err(|error| model.notify(Tone::Bad, error.to_string())).is_ok()
}

/// Puts a link to the workspace in the address bar and on the clipboard, and says whether it was copied.
pub async fn share(model: Model) -> bool {
    let fragment = match link::encode(&model.snapshot()) {
        Ok(fragment) => fragment,
        Err(error) => {
            model.notify(Tone::Bad, error.to_string());
            return false;
        }
    };
    let is_copied = copy(&fragment).await.is_ok();
    if !is_copied {
        model.notify(Tone::Warn, "The browser did not allow the link to be copied. Copy it from the address bar.");
    }
    is_copied
}

async fn copy(fragment: &str) -> Result<JsValue, JsValue> {
    window().history()?.replace_state_with_url(&JsValue::NULL, "", Some(fragment))?;
    // A page that is served over plain HTTP has no clipboard.
    if !window().is_secure_context() {
        return Err(JsValue::NULL);
    }
    JsFuture::from(window().navigator().clipboard().write_text(&location().href()?)).await
}
