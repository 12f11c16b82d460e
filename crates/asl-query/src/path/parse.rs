//! Text to paths.

use asl_value::Text;

use super::{Path, Root, Segment, filter::Predicate};
use crate::{SyntaxError, cursor::Cursor};

/// Selecting recurses once for each segment.
const MAX_SEGMENTS: usize = 200;

/// Where a path stands decides which characters end a key that follows a dot.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    Alone,
    Intrinsic,
    Filter { depth: usize },
}

impl Setting {
    fn allows(self, next: char) -> bool {
        match self {
            Setting::Alone => !next.is_whitespace() && !".[]".contains(next),
            Setting::Intrinsic => is_word(next),
            Setting::Filter { .. } => !next.is_whitespace() && !".[]()<>=!&|,~".contains(next),
        }
    }
}

impl Path {
    pub fn parse(text: &str) -> Result<Path, SyntaxError> {
        let mut cursor = Cursor::new(text);
        let path = Path::read(&mut cursor, Setting::Alone)?;
        cursor.finish().map(|()| path)
    }

    pub(crate) fn read_argument(cursor: &mut Cursor) -> Result<Path, SyntaxError> {
        let path = Path::read(cursor, Setting::Intrinsic)?;
        match cursor.peek() {
            Some(next) if !next.is_whitespace() && !",)".contains(next) => Err(cursor.error(format!(
                "inside an intrinsic function, a key with `{next}` needs brackets, as in $['a{next}b']"
            ))),
            _ => Ok(path),
        }
    }

    fn read(cursor: &mut Cursor, setting: Setting) -> Result<Path, SyntaxError> {
        let start = cursor.offset;
        if !cursor.eat("$") {
            return Err(cursor.expected("`$`"));
        }
        let root = if cursor.eat("$") {
            Root::Context
        } else if cursor.peek().is_some_and(|next| next.is_alphabetic() || next == '_') {
            Root::Variable(cursor.take_while(is_word).into())
        } else {
            Root::Input
        };
        let segments = segments(cursor, setting)?;
        Ok(Path::new(root, cursor.since(start), segments))
    }
}

pub(super) fn is_word(next: char) -> bool {
    next.is_alphanumeric() || next == '_'
}

pub(super) fn segments(cursor: &mut Cursor, setting: Setting) -> Result<Vec<Segment>, SyntaxError> {
    let mut segments = Vec::new();
    while segments.len() < MAX_SEGMENTS {
        if cursor.eat("..") {
            segments.push(Segment::Descendants);
        } else if !cursor.eat(".") && cursor.peek() != Some('[') {
            return Ok(segments);
        }
        segments.push(if cursor.eat("[") {
            bracket(cursor, setting)?
        } else if cursor.eat("*") {
            Segment::Wildcard
        } else {
            match cursor.take_while(|next| setting.allows(next)) {
                "" => return Err(cursor.expected("a key after the dot")),
                key => Segment::Key(key.into()),
            }
        });
    }
    Err(cursor.error(format!("the playground reads paths of up to {MAX_SEGMENTS} steps")))
}

fn bracket(cursor: &mut Cursor, setting: Setting) -> Result<Segment, SyntaxError> {
    cursor.skip_spaces();
    let segment = if cursor.eat("*") {
        Segment::Wildcard
    } else if cursor.eat("?") {
        let depth = if let Setting::Filter { depth } = setting { depth } else { 0 };
        Segment::Filter(Predicate::read(cursor, depth)?.into())
    } else if matches!(cursor.peek(), Some('\'' | '"')) {
        let keys = cursor.comma_separated(string)?;
        if let [key] = keys.as_slice() { Segment::Key(key.clone()) } else { Segment::Keys(keys) }
    } else {
        positions(cursor)?
    };
    cursor.close("]").map(|()| segment)
}

fn positions(cursor: &mut Cursor) -> Result<Segment, SyntaxError> {
    let start = cursor.offset;
    let from = index(cursor).ok();
    if cursor.eat_spaced(":") {
        return Ok(Segment::Slice { from, to: index(cursor).ok() });
    }
    cursor.offset = start;
    let indexes = cursor.comma_separated(index)?;
    Ok(if let [index] = indexes[..] { Segment::Index(index) } else { Segment::Indexes(indexes) })
}

fn index(cursor: &mut Cursor) -> Result<i64, SyntaxError> {
    let start = cursor.offset;
    cursor.take_while(|next| next == '-' || next.is_ascii_digit()).parse::<i32>().map(i64::from).map_err(|_| {
        cursor.offset = start;
        cursor.expected("an index, a key in quotes, `*` or a filter")
    })
}

/// As in Jayway, a backslash before anything but a Java escape stays, unless it guards the closing quote.
pub(super) fn string(cursor: &mut Cursor) -> Result<Text, SyntaxError> {
    let Some(quote @ ('\'' | '"')) = cursor.peek() else { return Err(cursor.expected("a key in quotes")) };
    let mut unescaped = String::new();
    let mut characters = cursor.quoted()?.chars();
    while let Some(next) = characters.next() {
        if next != '\\' {
            unescaped.push(next);
            continue;
        }
        match characters.next() {
            Some(escaped) if escaped == quote || escaped == '\\' => unescaped.push(escaped),
            Some('n') => unescaped.push('\n'),
            Some('r') => unescaped.push('\r'),
            Some('t') => unescaped.push('\t'),
            other => unescaped.extend(['\\'].into_iter().chain(other)),
        }
    }
    Ok(unescaped.into())
}
