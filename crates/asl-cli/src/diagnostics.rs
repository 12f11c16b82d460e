//! Prints problems with the source lines that they are on.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstream::eprintln;
use asl_playground::Problem;

use crate::sources::Loaded;

/// Each excerpt costs a pass over the text.
const MOST_SHOWN: usize = 100;

pub fn print(problems: &[Problem], Loaded { workspace, files }: &Loaded) {
    for problem in problems.iter().take(MOST_SHOWN) {
        let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
        let name = files.get(&problem.part).cloned().unwrap_or_else(|| format!("<{}>", problem.part.name()));
        let marked = AnnotationKind::Primary.span(problem.span.range());
        let text = problem.part.text(workspace);
        // A problem with the whole of a text has no place in it.
        let excerpt = (problem.span.end > 0).then(|| Snippet::source(text).path(name).annotation(marked));
        let hint = problem.hint.as_ref().map(|hint| Level::HELP.message(hint));
        let report = level.primary_title(&problem.message).id(problem.code).elements(excerpt).elements(hint);
        eprintln!("{}\n", Renderer::styled().render(&[report]));
    }
    if problems.len() > MOST_SHOWN {
        eprintln!("and {} more", problems.len() - MOST_SHOWN);
    }
}
