//! The Web Worker. It holds the run and answers the page's questions, one at a time.

use asl_playground::Session;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() -> Result<(), JsValue> {
    console_error_panic_hook::set_once();
    let mut session = Session::with_clock(js_sys::Date::now);
    // An error is thrown from the handler, which tells the page to replace this worker.
    let answer = Closure::<dyn FnMut(MessageEvent) -> Result<(), JsValue>>::new(move |event: MessageEvent| {
        let request = serde_wasm_bindgen::from_value(event.data())?;
        send(&session.answer(request).map_err(|error| error.to_string())?)
    });
    scope().set_onmessage(Some(answer.into_js_value().unchecked_ref()));
    // The first message says that it is ready.
    send(&[])
}

fn send(bytes: &[u8]) -> Result<(), JsValue> {
    scope().post_message(&Uint8Array::from(bytes))
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
