//! Text to an outline, diagnostics and, if it is valid, a typed definition. Nothing here knows execution.
