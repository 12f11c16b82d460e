//! Writes a value, or as much of it as fits, on one line.

use asl_value::{Step, Value};

use super::{Piece, Token, marks::Marked};
use crate::view::shorten;

/// A container is written on one line if it fits in this many characters, and is previewed in as many if it is folded.
pub(super) const LINE: usize = 48;
const MIN_STRING: usize = 12;
pub(super) const MAX_STRING: usize = 2000;

#[derive(Default)]
pub(super) struct Line {
    pub pieces: Vec<Piece>,
    /// How many more characters fit.
    pub room: usize,
    inside: Vec<usize>,
}

impl Line {
    pub fn push(&mut self, token: Token, text: &str, Marked { wires, is_read, .. }: &Marked) {
        self.room = self.room.saturating_sub(text.len());
        if !text.is_empty() {
            let (text, inside, wires) = (text.to_owned(), self.inside.clone(), wires.clone());
            self.pieces.push(Piece { token, text, inside, wires, is_read: *is_read });
        }
    }

    pub fn key(&mut self, step: Option<&Step>, marked: &Marked) {
        if let Some(Step::Key(key)) = step {
            self.push(Token::Key, &Value::from(shorten(key, MAX_STRING)).to_json(), marked);
            self.push(Token::Punctuation, ": ", marked);
        }
    }

    /// Writes as many members as fit, and says whether that was all of them.
    pub fn value(&mut self, value: &Value, max_string: usize, marked: &Marked) -> bool {
        match value {
            Value::Null | Value::Bool(_) => self.push(Token::Keyword, &value.to_json(), marked),
            Value::Number(_) => self.push(Token::Number, &value.to_json(), marked),
            Value::String(text) => self.push(Token::String, &Value::from(shorten(text, max_string)).to_json(), marked),
            Value::Array(_) | Value::Object(_) => {
                let (opener, closer) = brackets(value);
                self.push(Token::Punctuation, opener, marked);
                let is_whole = value.children().enumerate().all(|(position, (step, child))| {
                    self.push(Token::Punctuation, if position == 0 { "" } else { ", " }, marked);
                    if self.room == 0 {
                        self.push(Token::Punctuation, "…", marked);
                        return false;
                    }
                    let marked = marked.child(&step);
                    self.inside.push(position);
                    self.key(Some(&step), &marked);
                    let is_whole = self.value(child, self.room.max(MIN_STRING), &marked);
                    self.inside.pop();
                    is_whole
                });
                self.push(Token::Punctuation, closer, marked);
                return is_whole;
            }
        }
        true
    }
}

/// The start of a document, on one line.
pub fn preview(value: &Value, room: usize) -> String {
    let mut line = Line { room, ..Line::default() };
    line.value(value, room, &Marked::default());
    line.pieces.into_iter().map(|piece| piece.text).collect()
}

pub(super) fn brackets(value: &Value) -> (&'static str, &'static str) {
    if value.as_array().is_some() { ("[", "]") } else { ("{", "}") }
}
