//! What the definition's editor knows: completion, hover, going to a state and renaming it. Offsets are in bytes.

mod complete;
mod hover;
mod place;
mod reference;
mod snippet;

use asl_syntax::{Fix, Outline, Rewriter, Span, StateId, Target};
use asl_value::{Object, Value};

pub use complete::{Completion, CompletionKind, complete};
pub use hover::{Hover, hover};

/// What the state under the caret saw in the current run. Whatever the run did not reach is absent.
#[derive(Clone, Debug, Default)]
pub struct Documents {
    pub input: Option<Value>,
    /// After `InputPath`.
    pub effective_input: Option<Value>,
    pub result: Option<Value>,
    /// After `ResultPath`, which is what `OutputPath` reads.
    pub merged: Option<Value>,
    pub error_output: Option<Value>,
    pub context: Option<Value>,
    /// As they were on entry.
    pub variables: Object,
}

/// The state whose name is at `offset`, where it is defined or where it is used.
pub fn state_name_at(outline: &Outline, offset: usize) -> Option<StateId> {
    let defined = outline.state_ids().find(|&id| outline[id].name_span.touches(offset));
    defined.or_else(|| targets(outline).find(|target| target.span.touches(offset))?.state)
}

/// Where the state that is named at `offset` is defined.
pub fn definition(outline: &Outline, offset: usize) -> Option<Span> {
    state_name_at(outline, offset).map(|id| outline[id].name_span)
}

/// Renames a state and every transition to it. The error says why the name will not do.
pub fn rename(text: &str, outline: &Outline, state: StateId, name: &str) -> Result<Fix, String> {
    if !(1..=80).contains(&name.chars().count()) {
        return Err("A state's name has 1 to 80 characters.".into());
    }
    if outline.state_named(name).is_some_and(|other| other != state) {
        return Err(format!("There is already a state named {name}."));
    }
    if outline[state].name_span.range().is_empty() {
        return Err("Put the state in a machine first.".into());
    }
    let uses = targets(outline).filter(|target| target.state == Some(state)).map(|target| target.span);
    let rewriter = Rewriter { text, notation: outline.notation };
    let edits = uses.chain([outline[state].name_span]).map(|span| rewriter.string(span, name));
    Ok(Fix::new(format!("Rename {} to {name}", outline[state].name), edits))
}

fn targets(outline: &Outline) -> impl Iterator<Item = &Target> {
    let transitions = outline.states.iter().flat_map(|state| &state.transitions);
    outline.scopes.iter().flat_map(|scope| &scope.start_at).chain(transitions.map(|transition| &transition.target))
}
