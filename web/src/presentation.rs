//! Where a presentation is: at a beat within the step under the cursor.

use asl_playground::view::Beat;
use leptos::prelude::*;

use crate::model::Model;

#[derive(Clone, Copy)]
pub struct Presentation {
    model: Model,
    pub is_on: RwSignal<bool>,
    /// Whether each result is hidden for one beat, while the class guesses it.
    pub is_guessing: RwSignal<bool>,
    /// Absent unless it is on and has a step to show.
    pub beat: Memo<Option<Beat>>,
    /// Whether all of the step is shown, as it always is outside a presentation.
    pub is_step_over: Memo<bool>,
    beats: Memo<Vec<Beat>>,
    /// A step, and a beat that it may not have. Any other step begins at its first.
    wanted: RwSignal<(usize, Beat)>,
    /// Beats to move by once the worker has given the step, so that no press of a key is lost.
    owed: StoredValue<isize>,
}

impl Presentation {
    pub fn provide(model: Model) -> Presentation {
        let (is_on, is_guessing, wanted) =
            (RwSignal::new(false), RwSignal::new(false), RwSignal::new((0, Beat::default())));
        let beats = Memo::new(move |_| {
            let beats = is_on.get().then(|| model.with_step(|step| Beat::all(&step.stages, is_guessing.get())));
            beats.flatten().unwrap_or_default()
        });
        let beat = Memo::new(move |_| {
            let ((step, beat), beats) = (wanted.get(), beats.read());
            let shown = model.with_step(|shown| shown.index)?;
            // While the next step is on its way, the one that is being left stays as it is.
            let earliest = match step {
                _ if shown == step => beat,
                _ if model.cursor.get() == step && shown < step => Beat::END,
                _ => Beat::default(),
            };
            beats.iter().find(|&&beat| beat >= earliest).or(beats.last()).copied()
        });
        let is_step_over = Memo::new(move |_| beat.get() == beats.read().last().copied());
        let owed = StoredValue::new(0);
        let presentation = Presentation { model, is_on, is_guessing, beat, is_step_over, beats, wanted, owed };
        Effect::new(move || {
            model.step.track();
            presentation.advance(0);
        });
        provide_context(presentation);
        presentation
    }

    pub fn get() -> Presentation {
        expect_context()
    }

    pub fn start(self) {
        self.wanted.set((self.model.cursor.get_untracked(), Beat::default()));
        self.is_on.set(true);
    }

    pub fn go_to(self, step: usize, beat: Beat) {
        self.model.go_to(step);
        self.wanted.set((self.model.cursor.get_untracked(), beat));
    }

    pub fn advance(self, beats: isize) {
        let mut owed = self.owed.get_value() + beats;
        untrack(|| {
            while owed != 0 && self.model.with_step(|step| step.index == self.model.cursor.get()).unwrap_or(true) {
                self.take_one(owed > 0);
                owed -= owed.signum();
            }
        });
        self.owed.set_value(owed);
    }

    fn take_one(self, is_forward: bool) {
        let (Some(now), beats, step) = (self.beat.get(), self.beats.get(), self.model.cursor.get()) else { return };
        let mut beats = beats.into_iter();
        match if is_forward { beats.find(|&beat| beat > now) } else { beats.rfind(|&beat| beat < now) } {
            Some(beat) => self.wanted.set((step, beat)),
            None if is_forward && !self.is_at_end() => self.go_to(step + 1, Beat::default()),
            None if !is_forward && step > 0 => self.go_to(step - 1, Beat::END),
            None => {}
        }
    }

    pub fn is_at_end(self) -> bool {
        self.is_step_over.get() && self.model.with_step(|step| step.index + 1 >= self.model.steps.get()).unwrap_or(true)
    }

    /// How the stage with this index is to be drawn.
    pub fn part_of(self, stage: usize) -> Option<&'static str> {
        Some(match self.beat.get()? {
            beat if stage < beat.stage => "past",
            beat if stage > beat.stage => "later",
            Beat { is_revealed: true, .. } => "now",
            _ => "asked",
        })
    }
}
