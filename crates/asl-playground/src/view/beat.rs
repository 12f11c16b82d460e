//! The places at which a presentation stops within one step.

use super::{Content, Stage};

/// They are ordered as they are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Beat {
    pub stage: usize,
    /// If not, the stage shows its field and hides what that made.
    pub is_revealed: bool,
}

impl Beat {
    /// Later than any other.
    pub const END: Beat = Beat { stage: usize::MAX, is_revealed: true };

    /// One for each stage that does something, and when the class is to guess, one more before its result.
    pub fn all(stages: &[Stage], is_guessing: bool) -> Vec<Beat> {
        let mut beats = Vec::new();
        for (index, stage) in stages.iter().enumerate().filter(|(_, stage)| !stage.is_default) {
            let is_given = matches!(stage.name.as_str(), "Input" | "Variables" | "Context");
            let has_result = stage.contents.iter().any(|content| !matches!(content, Content::Template(_)));
            if is_guessing && has_result && !is_given {
                beats.push(Beat { stage: index, is_revealed: false });
            }
            beats.push(Beat { stage: index, is_revealed: true });
        }
        beats
    }
}
