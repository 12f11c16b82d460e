//! Takes in what people have, by file picker, drop or paste.

use asl_playground::{
    Workspace,
    import::{Choice, Kind, Opened},
    limits,
    protocol::Receive,
    view::Tone,
};
use leptos::{ev, html, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

use super::{
    dialog::Dialog,
    icon,
    menu::{Menu, MenuItem},
};
use crate::{
    events::{capture, is_within},
    glue,
    model::Model,
};

/// `children` are further items of the menu.
#[component]
pub fn OpenMenu(children: Children) -> impl IntoView {
    let opener = Opener::new();
    view! {
        <Menu label="Open" icon=icon::FOLDER>
            <MenuItem label="Open a file…" aside="or drop it, or paste it" on_click=move |_| opener.pick_for(None) />
            {children()}
        </Menu>
        {opener.mount()}
    }
}

#[derive(Clone, Copy)]
struct Opener {
    model: Model,
    picker: NodeRef<html::Input>,
    /// A template's machines, while the person chooses one or looks for its file.
    choices: RwSignal<Vec<Choice>>,
    is_choosing: RwSignal<bool>,
    /// The machine whose definition the next file is.
    awaited: StoredValue<Option<Choice>>,
}

impl Opener {
    fn new() -> Opener {
        let (choices, is_choosing, awaited) = Default::default();
        Opener { model: Model::get(), picker: NodeRef::new(), choices, is_choosing, awaited }
    }

    fn pick_for(self, machine: Option<Choice>) {
        self.awaited.set_value(machine);
        _ = self.picker.get_untracked().map(|picker| picker.click());
    }

    fn read_files(self, files: Option<FileList>) {
        let files: Vec<File> =
            files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index))).collect();
        spawn_local(async move {
            let mut texts = Vec::new();
            for file in files {
                if let Err(limit) = limits::check_text(file.size() as usize) {
                    return self.refuse(&file.name(), &limit);
                }
                match JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()) {
                    Some(text) => texts.push((file.name(), text)),
                    None => return self.refuse(&file.name(), "The browser could not read it."),
                }
            }
            self.open_texts(texts);
        });
    }

    /// One after another, so that a history or a MockConfigFile can join the definition that came with it.
    fn open_texts(self, mut texts: Vec<(String, String)>) {
        if texts.is_empty() {
            return;
        }
        let (name, text) = texts.remove(0);
        let is_named =
            |choice: &Choice| choice.definition_uri.as_ref().is_some_and(|uri| uri.rsplit('/').next() == Some(&name));
        let named =
            self.choices.get_untracked().into_iter().find(is_named).filter(|_| self.is_choosing.get_untracked());
        if let Some(choice) = self.awaited.write_value().take().or(named) {
            self.open(Workspace { definition: text, ..choice.workspace });
            return self.open_texts(texts);
        }
        self.model.ask(None, Receive { text, current: self.model.snapshot() }, move |opened| match opened {
            Ok(opened) => {
                self.offer(opened);
                self.open_texts(texts);
            }
            Err(message) => self.refuse(&name, &message),
        });
    }

    /// A paste goes into its editor as usual. If it turns out to be more than a definition, that is taken back.
    fn on_paste(self, event: &web_sys::ClipboardEvent) {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        if let Err(limit) = limits::check_text(text.len()) {
            event.prevent_default();
            event.stop_propagation();
            return self.refuse("what you pasted", &limit);
        }
        if !is_within(event, "input, textarea, .cm-editor") {
            return self
                .open_texts(Vec::from_iter((!text.trim().is_empty()).then(|| ("what you pasted".into(), text))));
        }
        if !is_within(event, ".definition .cm-editor, [aria-label='Mocks']") {
            return;
        }
        let before = self.model.snapshot();
        let question = Receive { text, current: before.clone() };
        let take_back = move |opened: Result<Opened, String>| {
            if let Some(opened) = opened.ok().filter(|opened| opened.kind != Kind::Definition) {
                self.model.edit(|workspace| *workspace = before);
                self.offer(opened);
            }
        };
        spawn_local(async move {
            // An editor shows a long paste in the next task, and reports it in the one after.
            glue::next_task().await;
            glue::next_task().await;
            self.model.ask(None, question, take_back);
        });
    }

    fn offer(self, Opened { mut choices, .. }: Opened) {
        match &choices[..] {
            [Choice { definition_uri: None, .. }] => self.open(choices.swap_remove(0).workspace),
            _ => {
                self.choices.set(choices);
                self.is_choosing.set(true);
            }
        }
    }

    fn open(self, workspace: Workspace) {
        self.is_choosing.set(false);
        self.model.notice.set(None);
        self.model.open(workspace);
    }

    fn refuse(self, name: &str, reason: &str) {
        self.is_choosing.set(false);
        self.model.notify(Tone::Bad, format!("Could not open {name}. {reason}"));
    }

    /// Its listeners, its hidden file input and its dialog.
    fn mount(self) -> AnyView {
        let has_files =
            |event: &ev::DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
        window_event_listener(ev::dragover, move |event| _ = has_files(&event).then(|| event.prevent_default()));
        capture("paste", move |event| self.on_paste(&event));
        capture("drop", move |event: ev::DragEvent| {
            if has_files(&event) {
                event.prevent_default();
                event.stop_propagation();
                self.read_files(event.data_transfer().and_then(|data| data.files()));
            }
        });
        let picked = move |picker: web_sys::HtmlInputElement| {
            self.read_files(picker.files());
            picker.set_value("");
        };
        let row = move |choice: Choice| {
            let (name, uri) = (choice.name.clone(), choice.definition_uri.clone());
            let choose = move |_| match choice.definition_uri {
                Some(_) => self.pick_for(Some(choice.clone())),
                None => self.open(choice.workspace.clone()),
            };
            view! {
                <button class="menu-item" on:click=choose>
                    <span class="clipped">{name}</span>
                    " "
                    <small class="clipped">{uri.map(|uri| format!("Find {uri}"))}</small>
                </button>
            }
        };
        let question = move || match self.choices.read().iter().any(|choice| choice.definition_uri.is_some()) {
            true => {
                "This template keeps a definition in another file. Choose the machine and find its file, or drop the file here."
            }
            false => "This template has several state machines. The one that you choose can start the others.",
        };
        view! {
            <input type="file" multiple hidden aria-label="Files to open" node_ref=self.picker on:change:target=move |event| picked(event.target()) />
            <Dialog title="Open a state machine" open=self.is_choosing>
                <p class="muted">{question}</p>
                <div>{move || self.choices.get().into_iter().map(row).collect_view()}</div>
            </Dialog>
        }
        .into_any()
    }
}
