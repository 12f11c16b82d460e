//! JSON documents as rows that fold. Only the rows that are asked for are written.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use asl_value::{Step, Value};
use serde::{Deserialize, Serialize};

use super::{
    FIRST_ROWS, Window,
    words::{count, shorten},
};

/// A container is written on one line if it fits in this many characters, and is previewed in as many if it is folded.
const LINE: usize = 48;
const MAX_STRING: usize = 2000;
/// A container starts open unless it is larger than this, or one of more siblings than that.
const OPEN_BYTES: usize = 4096;
const OPEN_SIBLINGS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub id: String,
    pub rows: Window<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The position of each member on the way from the root.
    pub path: Vec<usize>,
    /// Whether it is open, if it can fold.
    pub open: Option<bool>,
    pub change: Option<Change>,
    pub tokens: Vec<(Token, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Added,
    Replaced,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Key,
    String,
    Number,
    Keyword,
    Punctuation,
    /// Not part of the JSON, such as a count of items.
    Aside,
}

/// The documents on show, by id. An id keeps its folds from one step or run to the next.
#[derive(Default)]
pub struct Trees(BTreeMap<String, Document>);

#[derive(Default)]
struct Document {
    value: Value,
    /// What it was made from, if its changes are to be marked.
    before: Option<Value>,
    toggled: BTreeSet<Vec<usize>>,
}

impl Trees {
    pub fn show(&mut self, id: String, value: Value, before: Option<Value>) -> Tree {
        let document = self.0.entry(id.clone()).or_default();
        (document.value, document.before) = (value, before);
        Tree { rows: self.rows(&id, FIRST_ROWS), id }
    }

    pub fn rows(&self, id: &str, range: Range<usize>) -> Window<Row> {
        let Some(document) = self.0.get(id) else { return Window::default() };
        let window = Window { first: range.start, ..Window::default() };
        let mut walk = Walk { toggled: &document.toggled, range, path: Vec::new(), window };
        let origin = document.before.as_ref().map_or(Origin::Same, Origin::From);
        walk.node(&Member { step: None, value: &document.value, siblings: 1, is_last: true, origin });
        walk.window
    }

    pub fn toggle(&mut self, id: &str, path: Vec<usize>) {
        if let Some(document) = self.0.get_mut(id)
            && !document.toggled.remove(&path)
        {
            document.toggled.insert(path);
        }
    }

    /// Lets go of the documents of a run that is over.
    pub fn forget_values(&mut self) {
        self.0.retain(|_, document| {
            (document.value, document.before) = (Value::Null, None);
            !document.toggled.is_empty()
        });
    }
}

struct Member<'a> {
    step: Option<Step>,
    value: &'a Value,
    siblings: usize,
    is_last: bool,
    origin: Origin<'a>,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Same,
    Changed(Change),
    /// Still to be compared with this.
    From(&'a Value),
}

struct Walk<'a> {
    toggled: &'a BTreeSet<Vec<usize>>,
    range: Range<usize>,
    path: Vec<usize>,
    window: Window<Row>,
}

impl Walk<'_> {
    fn node(&mut self, member: &Member) {
        let (value, length) = (member.value, length(member.value));
        let origin = match member.origin {
            Origin::From(before) if before == value => Origin::Same,
            Origin::From(Value::Object(_)) if value.as_object().is_some() => member.origin,
            Origin::From(_) => Origin::Changed(Change::Replaced),
            settled => settled,
        };
        let is_short = value.size() + 2 * length + 2 * self.path.len() <= LINE;
        let is_modest = self.path.is_empty() || (value.size() <= OPEN_BYTES && member.siblings <= OPEN_SIBLINGS);
        let starts_open = matches!(origin, Origin::From(_)) || (is_modest && !is_short);
        let open = (length > 0).then(|| starts_open != self.toggled.contains(&self.path));
        let comma = if member.is_last { "" } else { "," };
        let (opener, closer) = brackets(value);

        self.row(open, origin, |line| {
            line.key(member.step.as_ref());
            if open == Some(true) {
                return line.push(Token::Punctuation, opener);
            }
            line.room = LINE;
            let is_whole = line.value(value, MAX_STRING);
            line.push(Token::Punctuation, comma);
            if !is_whole {
                let noun = if value.as_array().is_some() { "item" } else { "key" };
                line.push(Token::Aside, &format!("  {}", count(length, noun)));
            }
        });
        if open != Some(true) {
            return;
        }
        for (position, (step, child)) in value.children().enumerate() {
            let origin = match origin {
                Origin::From(before) => counterpart(before, position, &step),
                settled => settled,
            };
            self.path.push(position);
            self.node(&Member {
                step: Some(step),
                value: child,
                siblings: length,
                is_last: position + 1 == length,
                origin,
            });
            self.path.pop();
        }
        self.row(None, origin, |line| line.push(Token::Punctuation, &format!("{closer}{comma}")));
    }

    fn row(&mut self, open: Option<bool>, origin: Origin, write: impl FnOnce(&mut Line)) {
        if self.range.contains(&self.window.total) {
            let mut line = Line::default();
            write(&mut line);
            let change = match origin {
                Origin::Changed(change) => Some(change),
                Origin::From(_) if open == Some(false) => Some(Change::Replaced),
                _ => None,
            };
            self.window.rows.push(Row { path: self.path.clone(), open, change, tokens: line.tokens });
        }
        self.window.total += 1;
    }
}

/// The member of `before` with this key. It is most often in the same position, which spares a search.
fn counterpart<'a>(before: &'a Value, position: usize, step: &Step) -> Origin<'a> {
    let (Value::Object(before), Step::Key(key)) = (before, step) else { return Origin::Changed(Change::Replaced) };
    let in_place = before.entries().get(position).filter(|(name, _)| name == key).map(|(_, value)| value);
    in_place.or_else(|| before.get(key)).map_or(Origin::Changed(Change::Added), Origin::From)
}

#[derive(Default)]
struct Line {
    tokens: Vec<(Token, String)>,
    /// How many more characters fit.
    room: usize,
}

impl Line {
    fn push(&mut self, token: Token, text: &str) {
        self.room = self.room.saturating_sub(text.len());
        match self.tokens.last_mut() {
            Some((last, joined)) if *last == token => joined.push_str(text),
            _ => self.tokens.push((token, text.to_owned())),
        }
    }

    fn key(&mut self, step: Option<&Step>) {
        if let Some(Step::Key(key)) = step {
            self.push(Token::Key, &Value::from(shorten(key, MAX_STRING)).to_json());
            self.push(Token::Punctuation, ": ");
        }
    }

    /// Writes as many members as fit, and says whether that was all of them.
    fn value(&mut self, value: &Value, max_string: usize) -> bool {
        match value {
            Value::Null | Value::Bool(_) => self.push(Token::Keyword, &value.to_json()),
            Value::Number(_) => self.push(Token::Number, &value.to_json()),
            Value::String(text) => self.push(Token::String, &Value::from(shorten(text, max_string)).to_json()),
            Value::Array(_) | Value::Object(_) => {
                let (opener, closer) = brackets(value);
                self.push(Token::Punctuation, opener);
                let is_whole = value.children().enumerate().all(|(position, (step, child))| {
                    self.push(Token::Punctuation, if position == 0 { "" } else { ", " });
                    if self.room == 0 {
                        self.push(Token::Punctuation, "…");
                        return false;
                    }
                    self.key(Some(&step));
                    self.value(child, LINE)
                });
                self.push(Token::Punctuation, closer);
                return is_whole;
            }
        }
        true
    }
}

/// The start of a document, on one line.
pub fn preview(value: &Value, room: usize) -> String {
    let mut line = Line { room, ..Line::default() };
    line.value(value, room);
    line.tokens.into_iter().map(|(_, text)| text).collect()
}

fn length(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.len(),
        Value::Object(object) => object.len(),
        _ => 0,
    }
}

fn brackets(value: &Value) -> (&'static str, &'static str) {
    if value.as_array().is_some() { ("[", "]") } else { ("{", "}") }
}
