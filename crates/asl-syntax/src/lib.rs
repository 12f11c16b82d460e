//! Text to an outline, diagnostics and, if it is valid, a typed definition. Nothing here knows execution.

mod definition;
mod diagnostic;
mod label;
mod node;
mod outline;

use std::collections::BTreeMap;

pub use definition::*;
pub use diagnostic::{Code, Diagnostic, Edit, Fix, Lines, Position, Severity};
pub use node::{Member, Node, NodeKind, Span};
pub use outline::{
    Notation, Outline, Placeholder, Scope, ScopeId, StateOutline, StateType, Target, Transition, TransitionKind,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub machine_type: MachineType,
    /// Values for `${Placeholders}`, by name. A placeholder with no value stays as it is.
    pub substitutions: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Checked {
    pub outline: Outline,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Present unless a diagnostic is an error.
    pub definition: Option<Definition>,
}
