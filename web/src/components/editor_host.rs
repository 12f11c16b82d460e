//! What an editor can ask of the page and its worker: the `Host` of `web/glue/host.ts`.

use std::{cell::RefCell, rc::Rc};

use asl_playground::{
    Part,
    editor::Renaming,
    protocol::{Complete, Describe, FindState, Question, Rename, Renamed, Seek},
    view::{StateName, Tone},
};
use js_sys::{Object, Promise, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::breakpoints;
use crate::{glue::to_js, model::Model};

/// Every keystroke copies, checks and saves the whole text, so a longer one would freeze the page.
const MAX_MILLIONS_OF_CHARACTERS: usize = 4;

/// One text's way into the workspace.
struct Writer {
    model: Model,
    part: Part,
    /// Kept so that undoing one in the editor takes back its changes elsewhere too.
    renamings: RefCell<Vec<Renaming>>,
}

impl Writer {
    fn write(&self, text: String) {
        self.model.edit(|workspace| {
            for renaming in self.renamings.borrow().iter().rev() {
                if let Some((old, new)) = renaming.follow(workspace, &text) {
                    breakpoints::rename(self.model, old, new);
                }
            }
            self.part.set_text(workspace, text);
        });
    }

    fn rename(&self, Renamed { old_name, new_name, workspace: after }: Renamed) {
        let text = self.part.text(&after).to_owned();
        let before = (old_name, self.model.workspace.get_untracked());
        self.renamings.borrow_mut().push(Renaming { part: self.part.clone(), before, after: (new_name, after) });
        self.write(text);
    }
}

pub fn host(model: Model, part: Part) -> JsValue {
    let is_definition = part.is_definition();
    let writer = Rc::new(Writer { model, part, renamings: RefCell::default() });
    let assistant = if is_definition { assistant(model, writer.clone()) } else { JsValue::UNDEFINED };
    let refuse = move |length: f64| {
        let (length, most) = (length / 1e6, MAX_MILLIONS_OF_CHARACTERS);
        let message = format!(
            "That would make the text {length:.1} million characters long, and the playground takes {most} million at \
             most. Your text is as it was."
        );
        model.notify(Tone::Bad, message);
    };
    let point = move |offset| {
        if is_definition {
            model.seek(Seek::Offset(offset));
        }
    };
    let apply = move |fix| _ = serde_wasm_bindgen::from_value(fix).map(|fix| model.apply(&fix));
    object(&[
        ("maxLength", (MAX_MILLIONS_OF_CHARACTERS * 1_000_000).into()),
        ("edit", Closure::<dyn Fn(String)>::new(move |text| writer.write(text)).into_js_value()),
        ("refuse", Closure::<dyn Fn(f64)>::new(refuse).into_js_value()),
        ("point", Closure::<dyn Fn(usize)>::new(point).into_js_value()),
        ("apply", Closure::<dyn Fn(JsValue)>::new(apply).into_js_value()),
        ("assistant", assistant),
    ])
}

fn assistant(model: Model, writer: Rc<Writer>) -> JsValue {
    let complete = move |offset, is_asked| ask(model, "complete", Complete { offset, is_asked }, |all| to_js(&all));
    let describe = move |offset| ask(model, "describe", Describe(offset), |hover| to_js(&hover));
    let find_state = move |offset| {
        ask(model, "find state", FindState(offset), move |state: Option<StateName>| {
            if state.is_none() {
                model.notify(Tone::Plain, "First put the caret in a state, or on a state's name.");
            }
            to_js(&state)
        })
    };
    let rename = move |offset, name| {
        let writer = writer.clone();
        ask(model, "rename", Rename { offset, name }, move |renamed: Result<Renamed, String>| {
            renamed.map(|renamed| writer.rename(renamed)).err().into()
        })
    };
    object(&[
        ("complete", Closure::<dyn Fn(usize, bool) -> Promise>::new(complete).into_js_value()),
        ("describe", Closure::<dyn Fn(usize) -> Promise>::new(describe).into_js_value()),
        ("findState", Closure::<dyn Fn(usize) -> Promise>::new(find_state).into_js_value()),
        ("rename", Closure::<dyn Fn(usize, String) -> Promise>::new(rename).into_js_value()),
    ])
}

fn ask<Q: Question>(
    model: Model,
    slot: &str,
    question: Q,
    then: impl FnOnce(Q::Answer) -> JsValue + 'static,
) -> Promise {
    let mut settle = None;
    let promise = Promise::new(&mut |resolve, _| settle = Some(resolve));
    model.ask(Some(slot), question, |answer| _ = settle.map(|settle| settle.call1(&JsValue::NULL, &then(answer))));
    promise
}

fn object(members: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    members.iter().for_each(|(name, value)| _ = Reflect::set(&object, &(*name).into(), value));
    object.into()
}
