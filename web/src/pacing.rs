//! Runs Leptos's effects in slices, so that the browser is never held up for long when much is drawn at once.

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

/// Longer than an ordinary step or keystroke takes, so that those are drawn whole.
const SLICE_MILLISECONDS: f64 = 12.0;

thread_local! {
    static SLICE: RefCell<Slice> = RefCell::default();
}

#[derive(Default)]
struct Slice {
    /// Absent between slices.
    deadline: Option<f64>,
    /// The effects that came too late for it, in order.
    put_off: Vec<Waker>,
}

struct Paced;

pub fn start() {
    _ = Executor::init_local_custom_executor(Paced);
    // Nothing may be typed into, or pressed in, a page that is behind its model.
    for event in ["keydown", "beforeinput", "pointerdown"] {
        capture(event, |_: web_sys::Event| match SLICE.with_borrow(|slice| slice.put_off.is_empty()) {
            true => begin_slice(),
            false => begin(f64::INFINITY),
        });
    }
    begin_slice();
}

/// For the start of a task that has work of its own to do before its effects.
pub fn begin_slice() {
    begin(SLICE_MILLISECONDS);
}

fn begin(milliseconds: f64) {
    switch_to(Some(Date::now() + milliseconds));
    set_timeout(|| switch_to(None), Duration::ZERO);
}

fn switch_to(deadline: Option<f64>) {
    SLICE.replace(Slice { deadline, put_off: Vec::new() }).put_off.into_iter().for_each(Waker::wake);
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
            if SLICE.with_borrow(|slice| slice.deadline.is_none()) {
                begin_slice();
            }
            if SLICE.with_borrow(|slice| slice.deadline > Some(Date::now())) {
                return effect.as_mut().poll(context);
            }
            SLICE.with_borrow_mut(|slice| slice.put_off.push(context.waker().clone()));
            Poll::Pending
        }));
    }

    fn poll_local(&self) {}
}
