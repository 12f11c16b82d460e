//! Runs Leptos's effects in slices when there is much to draw, so that the browser is never held up for long.
//!
//! A half-drawn page can show between slices, so an ordinary step or keystroke is drawn whole.

use std::{
    cell::RefCell,
    future::poll_fn,
    task::{Poll, Waker},
    time::Duration,
};

use any_spawner::{CustomExecutor, Executor, PinnedFuture, PinnedLocalFuture};
use js_sys::Date;
use leptos::prelude::*;

use crate::events::capture;

const SLICE_MILLISECONDS: f64 = 4.0;

thread_local! {
    static SLICE: RefCell<Option<Slice>> = const { RefCell::new(None) };
}

struct Slice {
    deadline: f64,
    /// The effects that came too late for it, in order.
    put_off: Vec<Waker>,
}

struct Paced;

pub fn start() {
    _ = Executor::init_local_custom_executor(Paced);
    // Nothing may be typed into, or pressed in, a page that is behind its model.
    for event in ["keydown", "beforeinput", "pointerdown", "click"] {
        capture(event, |_: web_sys::Event| _ = end_slice());
    }
    spread();
}

/// Leaves the effects that follow to later tasks, until none is left.
pub fn spread() {
    if SLICE.with_borrow(Option::is_none) {
        begin_slice(0.0);
    }
}

fn begin_slice(milliseconds: f64) {
    SLICE.set(Some(Slice { deadline: Date::now() + milliseconds, put_off: Vec::new() }));
    set_timeout(|| _ = end_slice().then(|| begin_slice(SLICE_MILLISECONDS)), Duration::ZERO);
}

/// Says whether any effect was waiting.
fn end_slice() -> bool {
    let put_off = SLICE.take().map(|slice| slice.put_off).unwrap_or_default();
    put_off.iter().for_each(Waker::wake_by_ref);
    !put_off.is_empty()
}

/// Builds a part of the page as an effect of its own, which can wait for a later slice.
#[component]
pub fn InTurn(children: ChildrenFn) -> AnyView {
    let is_due = RwSignal::new(false);
    Effect::new(move || is_due.set(true));
    (move || is_due.get().then(|| untrack(&*children))).into_any()
}

impl CustomExecutor for Paced {
    fn spawn(&self, effect: PinnedFuture<()>) {
        self.spawn_local(effect);
    }

    fn spawn_local(&self, mut effect: PinnedLocalFuture<()>) {
        wasm_bindgen_futures::spawn_local(poll_fn(move |context| {
            let is_put_off = SLICE.with_borrow_mut(|slice| {
                let spent = slice.as_mut().filter(|slice| Date::now() >= slice.deadline);
                spent.map(|slice| slice.put_off.push(context.waker().clone())).is_some()
            });
            if is_put_off { Poll::Pending } else { effect.as_mut().poll(context) }
        }));
    }

    fn poll_local(&self) {}
}
