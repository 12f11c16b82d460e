//! Text to values.

use std::{fmt, str::FromStr};

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use crate::{Number, Text, Value};

/// The deepest nesting that is read. Everything that walks a value recurses, so this bounds the stack.
pub const MAX_DEPTH: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct ParseError {
    pub message: String,
    /// In bytes.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl FromStr for Value {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Value, ParseError> {
        let mut parser = Parser {
            text,
            tokens: Jiter::new(text.as_bytes()),
            keys: RecentKeys([const { None }; _]),
            items: Vec::new(),
            entries: Vec::new(),
        };
        parser.document().map_err(|error| ParseError::new(text, &error))
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Jiter<'a>,
    keys: RecentKeys,
    /// The members of every container still open, so that each container is allocated once, at its final size.
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
}

impl Parser<'_> {
    fn document(&mut self) -> Result<Value, JiterError> {
        let first = self.tokens.peek()?;
        let value = self.value(first, 0)?;
        self.tokens.finish()?;
        Ok(value)
    }

    fn value(&mut self, first: Peek, depth: usize) -> Result<Value, JiterError> {
        let start = self.tokens.current_index();
        match first {
            Peek::Array | Peek::Object if depth == MAX_DEPTH => {
                let error_type = JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded);
                Err(JiterError { error_type, index: start })
            }
            Peek::Array => self.array(depth + 1),
            Peek::Object => self.object(depth + 1),
            Peek::String => Ok(self.tokens.known_str()?.into()),
            Peek::True | Peek::False => Ok(self.tokens.known_bool(first)?.into()),
            Peek::Null => self.tokens.known_null().map(|()| Value::Null),
            _ => {
                let length = self.tokens.known_number_bytes(first)?.len();
                Ok(Number::from_literal(&self.text[start..start + length]).into())
            }
        }
    }

    fn array(&mut self, depth: usize) -> Result<Value, JiterError> {
        let base = self.items.len();
        let mut next = self.tokens.known_array()?;
        while let Some(first) = next {
            let item = self.value(first, depth)?;
            self.items.push(item);
            next = self.tokens.array_step()?;
        }
        Ok(self.items.drain(base..).collect())
    }

    fn object(&mut self, depth: usize) -> Result<Value, JiterError> {
        let base = self.entries.len();
        let mut next = self.tokens.known_object()?.map(|key| self.keys.share(key));
        while let Some(key) = next {
            let first = self.tokens.peek()?;
            let value = self.value(first, depth)?;
            self.entries.push((key, value));
            next = self.tokens.next_key()?.map(|key| self.keys.share(key));
        }
        Ok(Value::Object(self.entries.drain(base..).collect()))
    }
}

/// Records in a list repeat their keys, so most keys need no allocation of their own.
struct RecentKeys([Option<Text>; 64]);

impl RecentKeys {
    fn share(&mut self, key: &str) -> Text {
        let hash = key.bytes().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        match &mut self.0[hash % 64] {
            Some(recent) if recent.as_str() == key => recent.clone(),
            slot => slot.insert(key.into()).clone(),
        }
    }
}

impl ParseError {
    fn new(text: &str, error: &JiterError) -> ParseError {
        let offset = text.floor_char_boundary(error.index);
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        ParseError {
            message: describe(&error.error_type, text[offset..].chars().next()),
            offset,
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }
}

fn describe(error: &JiterErrorType, found: Option<char>) -> String {
    use JsonErrorType::*;
    let JiterErrorType::JsonError(kind) = error else { return "expected a value".into() };
    let reason = match (kind, found) {
        (RecursionLimitExceeded, _) => return format!("nested more than {MAX_DEPTH} levels deep"),
        (EofWhileParsingList, _) => "the text ends before its closing `]`",
        (EofWhileParsingObject, _) => "the text ends before its closing `}`",
        (EofWhileParsingString, _) => "the text ends inside a string",
        (EofWhileParsingValue, _) => "the text ends where a value was expected",
        (TrailingComma, _) => "JSON allows no comma after the last member",
        (ControlCharacterWhileParsingString, _) => "a string is not closed, or holds a raw line break or tab",
        (_, Some('“' | '”' | '‘' | '’')) => "JSON needs straight double quotes, not curly ones",
        (_, Some('\'')) => "JSON needs double quotes, not single ones",
        (_, Some('/')) => "JSON allows no comments",
        (KeyMustBeAString, _) => "expected a key in double quotes",
        (ExpectedSomeIdent | ExpectedSomeValue, _) => "expected a value; text needs double quotes",
        (TrailingCharacters, _) => "more text follows the value",
        _ => return kind.to_string(),
    };
    reason.into()
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (line {}, column {})", self.message, self.line, self.column)
    }
}

impl std::error::Error for ParseError {}
