//! What the page knows of learning: the catalogue, the learner's progress, and how the exercise stands.

use std::{collections::BTreeMap, time::Duration};

use asl_playground::{
    Workspace,
    course::{Catalogue, Place, Verdict, Version},
    protocol::Mark,
    shelf::Storage,
    view::Tone,
};
use leptos::{prelude::*, task::spawn_local};

use crate::{glue, model::Model, storage::Local};

/// Checks wait for a pause in typing, so that they never hold up the run that is in view.
const PAUSE: Duration = Duration::from_millis(200);
const LANGUAGE_KEY: &str = "asl-playground.language";

#[derive(Clone, Copy)]
pub struct Course {
    model: Model,
    /// Fetched when it is first needed, and kept for as long as the page is.
    pub catalogue: RwSignal<Option<&'static Catalogue>>,
    /// The lesson, example or puzzle that the workspace began as.
    pub place: Memo<Option<Place>>,
    /// One for each check of the workspace's exercise, once the worker has answered.
    pub verdicts: RwSignal<Vec<Verdict>>,
    /// The glossary's term that is being shown.
    pub term: RwSignal<Option<String>>,
    pub is_teaching: RwSignal<bool>,
    /// Whether a lesson awaits its prediction, so that the run must be hidden.
    pub is_guessing: RwSignal<bool>,
    /// This visit's progress, which is all that there is where storage is blocked.
    progress: RwSignal<BTreeMap<String, String>>,
}

/// What is remembered about a place.
#[derive(Clone, Copy)]
pub enum Fact {
    /// The choice that was picked for its prediction.
    Guess,
    /// The definition as the learner left it, or nothing if they left it as it was.
    Draft,
    Solved,
}

impl Course {
    pub fn provide(model: Model) {
        let course = Course {
            model,
            catalogue: RwSignal::default(),
            place: Memo::new(move |_| Place::parse(model.workspace.read().origin.as_deref()?)),
            verdicts: RwSignal::default(),
            term: RwSignal::default(),
            is_teaching: RwSignal::default(),
            is_guessing: RwSignal::default(),
            progress: RwSignal::default(),
        };
        provide_context(course);
        Effect::new(move || course.keep_draft());
        Effect::new(move || {
            course.verdicts.set(Vec::new());
            if course.place.read().is_some() {
                course.is_teaching.set(false);
                course.once_loaded(|| ());
            }
        });
        Effect::new(move || {
            if model.workspace.read().exercise.is_some()
                && let Ok(timer) = set_timeout_with_handle(move || course.mark(), PAUSE)
            {
                on_cleanup(move || timer.clear());
            }
        });
    }

    fn keep_draft(self) {
        let Some((place, _, version)) = self.current().filter(|(.., version)| version.workspace.exercise.is_some())
        else {
            return;
        };
        let definition = self.model.workspace.read().definition.clone();
        let draft = if definition == version.workspace.definition { String::new() } else { definition };
        self.remember(Fact::Draft, &place, draft);
    }

    pub fn get() -> Course {
        expect_context()
    }

    /// The catalogue, fetched if it has not been. A failure is reported here.
    async fn load(self) -> Option<&'static Catalogue> {
        if self.catalogue.get_untracked().is_none() {
            let json = glue::fetch_catalogue().await.ok().and_then(|json| json.as_string());
            match json.and_then(|json| Catalogue::from_json(&json).ok()) {
                // Two fetches can overlap, and the second must not redraw what the first brought.
                Some(_) if self.catalogue.get_untracked().is_some() => {}
                Some(fetched) => self.catalogue.set(Some(Box::leak(Box::new(fetched)))),
                None => self.model.notify(Tone::Bad, "The lessons did not load. Check the connection and try again."),
            }
        }
        self.catalogue.get_untracked()
    }

    pub fn once_loaded(self, then: impl FnOnce() + 'static) {
        spawn_local(async move { _ = self.load().await.map(|_| then()) });
    }

    /// The workspace that a short link names, with the learner's own definition if they have begun it.
    pub async fn workspace(self, place: &Place) -> Option<Workspace> {
        let Some(mut workspace) = self.load().await?.workspace(place) else {
            self.model.notify(Tone::Bad, format!("There is no {} named \"{}\".", place.collection.noun(), place.id));
            return None;
        };
        let origin = workspace.origin.as_deref().and_then(Place::parse);
        if let Some(draft) = origin.and_then(|origin| untrack(|| self.recall(Fact::Draft, &origin)))
            && !draft.is_empty()
        {
            workspace.definition = draft;
        }
        Some(workspace)
    }

    pub fn define(self, term: String) {
        self.once_loaded(move || self.term.set(Some(term)));
    }

    /// The current place, its number in its collection and its contents.
    pub fn current(self) -> Option<(Place, usize, &'static Version)> {
        let place = self.place.get()?;
        let (index, version) = self.catalogue.get()?.find(&place)?;
        Some((place, index, version))
    }

    pub fn recall(self, fact: Fact, place: &Place) -> Option<String> {
        self.read(&fact.key(place))
    }

    pub fn remember(self, fact: Fact, place: &Place, value: String) {
        self.write(fact.key(place), value);
    }

    /// The query language of the last lesson that had a choice of them.
    pub fn language(self) -> Option<String> {
        self.read(LANGUAGE_KEY)
    }

    pub fn choose_language(self, language: &str) {
        self.write(LANGUAGE_KEY.to_owned(), language.to_owned());
    }

    fn read(self, key: &str) -> Option<String> {
        self.progress.read().get(key).cloned().or_else(|| Local.get(key))
    }

    fn write(self, key: String, value: String) {
        if self.progress.read_untracked().get(&key) != Some(&value) {
            _ = Local.set(&key, &value);
            self.progress.write().insert(key, value);
        }
    }

    /// How many checks pass, and how many have been marked.
    pub fn score(self) -> (usize, usize) {
        let verdicts = self.verdicts.read();
        (verdicts.iter().filter(|verdict| verdict.difference.is_none()).count(), verdicts.len())
    }

    pub fn is_solved(self) -> bool {
        matches!(self.score(), (passed, marked) if marked > 0 && passed == marked)
    }

    fn mark(self) {
        let (workspace, place) = (self.model.workspace.get_untracked(), self.place.get_untracked());
        self.model.ask(Some("mark"), Mark(workspace), move |verdicts| {
            self.verdicts.set(verdicts);
            if let Some(place) = place.filter(|_| untrack(|| self.is_solved())) {
                self.remember(Fact::Solved, &place, String::new());
            }
        });
    }
}

impl Fact {
    fn key(self, place: &Place) -> String {
        match self {
            Fact::Guess => format!("asl-playground.guess.{place}"),
            Fact::Draft => format!("asl-playground.draft.{place}"),
            // Either language will do.
            Fact::Solved => format!("asl-playground.solved.{}", place.with(None)),
        }
    }
}
