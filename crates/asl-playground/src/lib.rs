//! Everything that the playground does apart from drawing. Nothing here knows the browser.

mod workspace;

pub use workspace::{Action, WorkflowType, Workspace};
