//! Learning and teaching: the library in the header, and the guide beside the workspace.

mod exercise;
mod guide;
mod lesson;
mod library;
mod prose;
mod teacher;

pub use guide::{Guide, PaneTabs, StateNote};
pub use library::LearnButtons;

const BOOK: &str = "M8 4.5C6.5 3 4.5 3 2 3v9.5c2.5 0 4.5 0 6 1.5 1.5-1.5 3.5-1.5 6-1.5V3c-2.5 0-4.5 0-6 1.5V14";
const GRID: &str = "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z";
const PENCIL: &str = "M2.5 13.5l.8-3.3 7.7-7.7 2.5 2.5-7.7 7.7zM9.5 4l2.5 2.5";
