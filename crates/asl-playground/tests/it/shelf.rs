//! The workspaces that a browser keeps.

use std::{cell::RefCell, collections::BTreeMap};

use asl_playground::{
    Workspace,
    shelf::{Entry, Refusal, Shelf, Storage, title},
};

/// Holds texts up to a total length.
pub struct Memory(RefCell<BTreeMap<String, String>>, usize);

impl Storage for &Memory {
    fn keys(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.0.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Refusal> {
        let others: usize = self.0.borrow().iter().filter(|(other, _)| *other != key).map(|(_, text)| text.len()).sum();
        (others + text.len() <= self.1)
            .then(|| _ = self.0.borrow_mut().insert(key.into(), text.into()))
            .ok_or(Refusal::Full)
    }

    fn remove(&self, key: &str) {
        self.0.borrow_mut().remove(key);
    }
}

pub fn memory(room: usize) -> Memory {
    Memory(RefCell::default(), room)
}

fn workspace(definition: &str) -> Workspace {
    Workspace { definition: definition.into(), ..Workspace::default() }
}

fn definitions(shelf: &Shelf<&Memory>) -> Vec<String> {
    shelf.entries().iter().map(|entry| shelf.load(&entry.id).unwrap().definition).collect()
}

#[test]
fn a_visit_rewrites_its_own_entry_and_copies_any_other() {
    let memory = memory(1000);
    let (mut first, mut second) = (Shelf::new(&memory, 1), Shelf::new(&memory, 0x11));
    let id = first.save(None, &workspace("a"), 1);
    second.save(Some(&id), &workspace("b"), 2);
    assert_eq!(first.save(Some(&id), &workspace("c"), 3), id);
    assert_eq!(definitions(&second), ["c", "b"]);
}

#[test]
fn no_tab_ever_loses_its_last_edit_to_another() {
    let (memory, mut random) = (memory(usize::MAX), fastrand::Rng::with_seed(1));
    let mut tabs: Vec<_> = (0..4).map(|visit| (Shelf::new(&memory, visit), None::<String>, None)).collect();
    for now in 0..300 {
        let (shelf, id, typed) = &mut tabs[random.usize(..4)];
        if random.bool() {
            let edit = workspace(&(0..8).map(|_| random.char(..)).collect::<String>());
            *id = Some(shelf.save(id.as_deref(), &edit, now));
            *typed = Some(edit);
        } else {
            (*id, *typed) = (random.choice(shelf.entries()).map(|entry| entry.id), None);
        }
        for (_, id, typed) in tabs.iter().filter(|(.., typed)| typed.is_some()) {
            assert_eq!(&Shelf::new(&memory, 9).load(id.as_ref().unwrap()), typed);
        }
    }
}

#[test]
fn a_workspace_that_is_opened_again_is_kept_once_whatever_its_step() {
    let memory = memory(1000);
    let mut shelf = Shelf::new(&memory, 1);
    let id = shelf.keep(&workspace("a"), 1);
    assert_eq!(shelf.keep(&Workspace { step: Some(2), ..workspace("a") }, 2), id);
    assert_ne!(shelf.keep(&workspace("b"), 3), id);
}

#[test]
fn what_does_not_fit_lasts_for_the_visit_and_is_saved_once_there_is_room() {
    let memory = memory(60);
    let mut shelf = Shelf::new(&memory, 1);
    let old = shelf.save(None, &workspace("old"), 1);
    shelf.save(None, &workspace("new"), 2);
    assert_eq!((shelf.refusal(), definitions(&shelf)), (Some(Refusal::Full), vec!["new".into(), "old".into()]));
    assert_eq!(definitions(&Shelf::new(&memory, 2)), ["old"]);
    shelf.remove(&old);
    assert_eq!((shelf.refusal(), definitions(&Shelf::new(&memory, 2))), (None, vec!["new".into()]));
}

#[test]
fn other_keys_and_versions_are_passed_over() {
    let memory = memory(1000);
    for (key, text) in
        [("asl-playground.theme", "dark"), ("asl-playground.v2.a", "1 A\n{}"), ("asl-playground.v1.b", "?")]
    {
        (&memory).set(key, text).unwrap();
    }
    assert_eq!(Shelf::new(&memory, 1).entries(), []);
}

#[test]
fn the_title_is_the_machines_comment_or_else_its_first_state() {
    for (definition, expected) in [
        (r#"{"Comment": "Ship it", "StartAt": "A", "States": {"#, "Ship it"),
        (r#"{"StartAt":"A","States":{"A":{"Comment":"Inner"}}}"#, "A"),
        (r#"{"Comment" : "Amazon States Language", "StartAt": "A"}"#, "Amazon States Language"),
        ("Comment: Poll a job\r\nStartAt: A\r\n", "Poll a job"),
        ("Comment: >-\n  Long\nStartAt: 'Café'\n", "Café"),
        ("", "Untitled"),
    ] {
        assert_eq!(title(&workspace(definition)), expected);
    }
}

#[test]
fn an_age_is_given_in_its_largest_unit() {
    let entry = Entry { id: String::new(), title: String::new(), saved: 60_000 };
    let ages = [0, 1, 60, 61, 1441].map(|minutes| entry.age(minutes * 60_000));
    assert_eq!(ages, ["just now", "just now", "59 min ago", "1 h ago", "1 d ago"]);
}
