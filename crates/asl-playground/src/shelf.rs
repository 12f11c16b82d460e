//! The workspaces that a browser keeps between visits.
//!
//! An entry is only ever rewritten by the visit that made it. Any other visit, such as a second tab, saves its edits
//! as a new entry, so no two can overwrite each other and they need no lock.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Workspace, view::shorten};

/// An entry's key is this and its id. Its text is the time, a space and the title, and on a second line the workspace.
const PREFIX: &str = "asl-playground.v1.";
const MAX_TITLE: usize = 80;

pub trait Storage {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, text: &str) -> Result<(), Refusal>;
    fn remove(&self, key: &str);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Full,
    Blocked,
}

pub struct Shelf<S> {
    storage: S,
    /// Unlike any other visit's. It begins the id of each entry that this one makes.
    visit: String,
    made: usize,
    /// The texts that the storage refused, by id. They last for this visit.
    unsaved: BTreeMap<String, (String, Refusal)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: String,
    pub title: String,
    /// In milliseconds since 1970.
    pub saved: u64,
}

impl<S: Storage> Shelf<S> {
    pub fn new(storage: S, visit: u64) -> Shelf<S> {
        Shelf { storage, visit: format!("{visit:x}-"), made: 0, unsaved: BTreeMap::new() }
    }

    /// Newest first.
    pub fn entries(&self) -> Vec<Entry> {
        let keys = self.storage.keys();
        let stored = keys.iter().filter_map(|key| key.strip_prefix(PREFIX));
        let ids: BTreeSet<&str> = stored.chain(self.unsaved.keys().map(String::as_str)).collect();
        let entry = |id: &str| {
            let text = self.text(id)?;
            let (saved, title) = text.split_once('\n')?.0.split_once(' ')?;
            Some(Entry { id: id.to_owned(), title: title.to_owned(), saved: saved.parse().ok()? })
        };
        let mut entries: Vec<Entry> = ids.into_iter().filter_map(entry).collect();
        entries.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.saved));
        entries
    }

    pub fn load(&self, id: &str) -> Option<Workspace> {
        Workspace::from_json(self.text(id)?.split_once('\n')?.1).ok()
    }

    pub fn owns(&self, id: &str) -> bool {
        id.starts_with(&self.visit)
    }

    /// Saves an edit of the entry `id`, and gives the id that it is now under.
    pub fn save(&mut self, id: Option<&str>, workspace: &Workspace, now: u64) -> String {
        let id = id.filter(|id| self.owns(id)).map(str::to_owned).unwrap_or_else(|| {
            self.made += 1;
            format!("{}{}", self.visit, self.made)
        });
        self.write(id.clone(), format!("{now} {}\n{}", title(workspace), workspace.to_json()));
        id
    }

    /// Adds a workspace, unless it is here already, and gives its id.
    pub fn keep(&mut self, workspace: &Workspace, now: u64) -> String {
        let title = title(workspace);
        let is_same = |kept: Workspace| Workspace { step: workspace.step, ..kept } == *workspace;
        let same =
            self.entries().into_iter().find(|entry| entry.title == title && self.load(&entry.id).is_some_and(is_same));
        same.map_or_else(|| self.save(None, workspace, now), |entry| entry.id)
    }

    /// Deletes an entry, and uses the room for any that did not fit.
    pub fn remove(&mut self, id: &str) {
        self.unsaved.remove(id);
        self.storage.remove(&format!("{PREFIX}{id}"));
        for (id, (text, _)) in std::mem::take(&mut self.unsaved) {
            self.write(id, text);
        }
    }

    /// Why some work would be lost with the page, if any would.
    pub fn refusal(&self) -> Option<Refusal> {
        self.unsaved.values().next().map(|&(_, refusal)| refusal)
    }

    fn text(&self, id: &str) -> Option<String> {
        self.unsaved.get(id).map(|(text, _)| text.clone()).or_else(|| self.storage.get(&format!("{PREFIX}{id}")))
    }

    fn write(&mut self, id: String, text: String) {
        match self.storage.set(&format!("{PREFIX}{id}"), &text) {
            Ok(()) => self.unsaved.remove(&id),
            Err(refusal) => self.unsaved.insert(id, (text, refusal)),
        };
    }
}

impl Entry {
    pub fn age(&self, now: u64) -> String {
        match now.saturating_sub(self.saved) / 60_000 {
            0 => "just now".to_owned(),
            minutes @ ..60 => format!("{minutes} min ago"),
            minutes @ ..1440 => format!("{} h ago", minutes / 60),
            minutes => format!("{} d ago", minutes / 1440),
        }
    }
}

/// The exercise's title, the machine's `Comment` or its first state. The text may be broken, so it is only searched.
pub fn title(workspace: &Workspace) -> String {
    let definition = workspace.definition.as_str();
    let before_states = after_key(definition, "States").map_or(definition.len(), |rest| definition.len() - rest.len());
    let value = |text, key| {
        let line = after_key(text, key)?.lines().next()?.trim();
        let value = match line.chars().next()? {
            quote @ ('"' | '\'') => line[1..].split(quote).next()?.trim_end_matches('\\'),
            _ => line.trim_start_matches(['|', '>', '-']),
        };
        Some(value.trim()).filter(|value| !value.is_empty())
    };
    let exercise = workspace.exercise.as_ref().map(|exercise| exercise.title.trim()).filter(|title| !title.is_empty());
    let comment = || value(&definition[..before_states], "Comment");
    let title = exercise.or_else(comment).or_else(|| value(definition, "StartAt"));
    shorten(title.unwrap_or("Untitled"), MAX_TITLE)
}

fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.match_indices(key).find_map(|(at, _)| text[at + key.len()..].trim_start_matches(['"', ' ']).strip_prefix(':'))
}
