//! JSONata as Step Functions runs it, on `jsonata-core`, which no other module sees.
//!
//! Parsing checks the text (`syntax`), finds what each name means (`names`), and plants calls in the tree (`guard`)
//! that report to a `meter`. Evaluating carries values over the `bridge` and answers those calls (`host`),
//! unless the expression is `everyday` enough for the `shortcut`.

mod added;
mod bridge;
mod catalog;
mod error;
mod everyday;
mod guard;
mod host;
mod library;
mod mended;
mod meter;
mod names;
mod operators;
mod regex;
mod respell;
mod shortcut;
mod syntax;
mod tree;
mod wording;

use std::fmt;

use asl_value::{Location, Text, Value};
use jsonata_core::ast::AstNode;

pub use catalog::{JSONATA_FUNCTIONS, JsonataFunction};
pub use error::{JsonataError, Refusal, RefusalKind};
pub use names::Read;

use crate::Ambient;
use everyday::Everyday;
use host::{Hook, Host};
use names::Names;

/// An expression that AWS would accept in a definition.
#[derive(Clone)]
pub struct Jsonata {
    source: Text,
    // Boxed, because every template and state has room for an expression.
    names: Box<Names>,
    everyday: Option<Box<Everyday>>,
    guarded: Box<AstNode>,
}

impl Jsonata {
    /// What a string holds between `{%` and `%}`, if it starts and ends with those.
    pub fn source_in(string: &str) -> Option<&str> {
        string.strip_prefix("{%")?.strip_suffix("%}")
    }

    /// `source` is the text between `{%` and `%}`.
    pub fn parse(source: &str) -> Result<Jsonata, Refusal> {
        Jsonata::compile(source.trim(), guard::FREE_LOOPS)
    }

    fn compile(source: &str, free_loops: usize) -> Result<Jsonata, Refusal> {
        // AWS accepts any nesting in a definition, and fails when the expression runs.
        let mut tree = syntax::parse(source)?.unwrap_or_else(|| Hook::Overflow.call([]));
        let everyday = Everyday::of(&tree).map(Box::new);
        let names = names::resolve(&mut tree)?;
        let guarded = guard::plant(tree, &names.variables, free_loops);
        Ok(Jsonata { source: source.into(), names: Box::new(names), everyday, guarded: Box::new(guarded) })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// What the expression reads from outside, without repeats, in the order written.
    pub fn reads(&self) -> &[Read] {
        &self.names.reads
    }

    /// The variable and the place in it, if the expression is nothing but keys and constant indexes.
    pub fn as_plain_path(&self) -> Option<(Text, Location)> {
        self.everyday.as_ref()?.plain_path()
    }
}

impl fmt::Debug for Jsonata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{% {} %}}", self.source)
    }
}

/// Evaluates expressions. Keep one for a whole run: it remembers the data that it has converted.
#[derive(Default)]
pub struct Evaluator {
    /// Many runs never need one.
    host: Option<Host>,
}

impl Evaluator {
    /// `None` is JSONata's undefined. Of two bindings with one name, the first counts.
    pub fn evaluate(
        &mut self,
        expression: &Jsonata,
        bindings: &[(Text, Value)],
        ambient: &mut Ambient,
    ) -> Result<Option<Value>, JsonataError> {
        if let Some(result) = expression.everyday.as_ref().and_then(|it| shortcut::evaluate(it, bindings)) {
            return Ok(result);
        }
        let (host, mut before) = (self.host.get_or_insert_with(Host::new), ambient.clone());
        host.evaluate(expression, bindings, ambient).or_else(|error| {
            // In a loop without guards, these errors do not quote the values at fault.
            let is_vague = matches!(error.code.as_deref(), Some("T2009" | "T2010" | "D1002"));
            match is_vague.then(|| Jsonata::compile(&expression.source, 0)) {
                Some(Ok(guarded)) => host.evaluate(&guarded, bindings, &mut before),
                _ => Err(error),
            }
        })
    }
}

fn bound<'a>(bindings: &'a [(Text, Value)], variable: &Text) -> Option<&'a Value> {
    bindings.iter().find(|(name, _)| name == variable).map(|(_, value)| value)
}
