//! Parsing, with the grammar and the messages of JSONata 2.0.6.

use jsonata_core::{
    ast::AstNode,
    parser::{self, Lexer, ParserError, Token},
};

use super::{
    error::{Refusal, without_code},
    respell::respell,
};

/// The library's parser recurses, so text that surely nests beyond AWS's 100 levels is kept from it.
const MAX_NESTING: usize = 120;
const MAX_OPERATORS: usize = 400;

/// `None` if the expression is too deep to run.
pub(super) fn parse(source: &str) -> Result<Option<AstNode>, Refusal> {
    let source = respell(source)?;
    let mut lexer = Lexer::new(source.clone());
    let tokens: Vec<Token> = std::iter::from_fn(|| lexer.next_token().ok().filter(|it| *it != Token::Eof)).collect();
    if is_too_deep(&tokens) {
        return Ok(None);
    }
    match parser::parse(&source) {
        Err(ParserError::Coded { code: "U1002", .. }) => Ok(None),
        Err(error) => Err(Refusal::invalid(reword(&error, &tokens))),
        Ok(tree) => Ok(Some(tree)),
    }
}

fn is_too_deep(tokens: &[Token]) -> bool {
    use Token::*;
    // Each pair counts the parser's nesting and the operators chained so far.
    let (mut here, mut enclosing) = ((0, 0), Vec::new());
    let has_transform = tokens.contains(&Pipe);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            LeftParen | LeftBracket | LeftBrace => {
                enclosing.push(here);
                here.0 += 1;
            }
            RightParen | RightBracket | RightBrace => here = enclosing.pop().unwrap_or_default(),
            // A comma inside a transform ends no nesting.
            Comma | Semicolon if !has_transform => here = enclosing.last().map_or(here, |outer| (outer.0 + 1, outer.1)),
            Comma | Semicolon => here.1 = enclosing.last().map_or(here.1, |outer| outer.1),
            Question | ColonEqual | Pipe => here.0 += 1,
            Minus if matches!(tokens.get(at + 1), Some(Minus)) => here.0 += 1,
            Identifier(word) if matches!(word.as_str(), "and" | "or" | "in") => here.1 += 1,
            Dot | Identifier(_) | Variable(_) | String(_) | Number(_) | True | False | Null => {}
            _ => here.1 += 1,
        }
        if here.0 > MAX_NESTING || here.1 > MAX_OPERATORS {
            return true;
        }
    }
    false
}

fn reword(error: &ParserError, tokens: &[Token]) -> String {
    // The library names a token by its `Debug` text.
    let quoted = |debug: &str| {
        let closers = [Token::RightParen, Token::RightBracket, Token::RightBrace, Token::LeftParen, Token::LeftBrace];
        let expected = [Token::Colon, Token::Comma, Token::Pipe, Token::GreaterThan];
        let mut known = tokens.iter().chain(&closers).chain(&expected);
        known.find(|token| format!("{token:?}") == debug).map_or_else(|| format!("\"{debug}\""), spelling)
    };
    match error {
        ParserError::UnexpectedToken(token) if token == "Eof" => "Unexpected end of expression".into(),
        ParserError::UnexpectedToken(token) if token.chars().count() > 1 => not_unary(&quoted(token)),
        ParserError::UnexpectedToken(symbol) if matches!(symbol.as_str(), "!" | "~") => {
            format!("Unknown operator: {symbol:?}")
        }
        ParserError::UnexpectedToken(symbol) => format!("Syntax error: {symbol:?}"),
        ParserError::Expected { expected, found } if expected == "parameter name" => {
            let before = tokens.iter().take_while(|token| format!("{token:?}") != *found).collect::<Vec<_>>();
            let parameters = before.rsplit(|token| **token == Token::LeftParen).next().unwrap_or_default();
            let position = 1 + parameters.len() / 2;
            format!("Parameter {position} of function definition must be a variable name (start with $)")
        }
        ParserError::Expected { expected, found } if found == "Eof" => {
            format!("Expected {} before end of expression", quoted(expected))
        }
        ParserError::Expected { expected, found } => format!("Expected {}, got {}", quoted(expected), quoted(found)),
        ParserError::UnclosedComment => "Comment has no closing tag".into(),
        ParserError::InvalidEscape(escape) if escape.starts_with("\\u") => {
            "The escape sequence \\u must be followed by 4 hex digits".into()
        }
        ParserError::InvalidEscape(escape) => format!("Unsupported escape sequence: \\{:?}", &escape[1..]),
        ParserError::Coded { code: "S0214", message } => {
            let operator = if message.contains('#') { '#' } else { '@' };
            format!("The right side of \"{operator}\" must be a variable name (start with $)")
        }
        ParserError::Coded { code: "S0217", .. } => {
            "The object representing the 'parent' cannot be derived from this expression".into()
        }
        ParserError::InvalidSyntax(message) | ParserError::InvalidNumber(message) => {
            match without_code(message).split_once(": ") {
                Some((fault @ ("Syntax error" | "Number out of range"), token)) => {
                    format!("{fault}: {}", quoted(token))
                }
                _ => without_code(message).into(),
            }
        }
        _ => without_code(&error.to_string()).into(),
    }
}

pub(super) fn not_unary(symbol: &str) -> String {
    format!("The symbol {symbol} cannot be used as a unary operator")
}

/// The token's value as JSON.
fn spelling(token: &Token) -> String {
    use Token::*;
    let text = match token {
        Number(number) => return number.to_string(),
        True | False | Null => return format!("{token:?}").to_lowercase(),
        String(text) | Identifier(text) | Variable(text) | Function(text) | Regex { pattern: text, .. } => text,
        ParentVariable(_) => "$",
        Undefined => "undefined",
        Plus => "+",
        Minus => "-",
        Star => "*",
        StarStar => "**",
        Slash => "/",
        Percent => "%",
        Equal => "=",
        NotEqual => "!=",
        LessThan => "<",
        LessThanOrEqual => "<=",
        GreaterThan => ">",
        GreaterThanOrEqual => ">=",
        And => "and",
        Or => "or",
        In => "in",
        Ampersand => "&",
        Dot => ".",
        DotDot => "..",
        Question | QuestionQuestion | QuestionColon => "?",
        Colon => ":",
        ColonEqual => ":=",
        TildeArrow => "~>",
        LeftParen => "(",
        RightParen => ")",
        LeftBracket => "[",
        RightBracket => "]",
        LeftBrace => "{",
        RightBrace => "}",
        Comma => ",",
        Semicolon => ";",
        Caret => "^",
        Pipe => "|",
        Hash => "#",
        At => "@",
        Eof => "(end)",
    };
    asl_value::Value::from(text).to_json()
}
