//! Share links: `#v1=`, then the workspace's JSON, raw-deflated, in base64url without padding.

use std::fmt;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD_INDIFFERENT as BASE64};
use miniz_oxide::{
    deflate::compress_to_vec,
    inflate::{TINFLStatus, decompress_to_vec_with_limit},
};

use crate::Workspace;

/// The most JSON that a link may inflate to.
const MAX_MEBIBYTES: usize = 16;
const MAX_BYTES: usize = MAX_MEBIBYTES << 20;
pub const VERSION: &str = "#v1=";

#[derive(Debug, PartialEq)]
pub enum LinkError {
    UnknownVersion,
    StrayCharacter { character: char, position: usize },
    CutOff,
    Damaged,
    TooLarge,
    NotAWorkspace(String),
}

/// Where a link of some length survives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Anywhere,
    /// A message in Discord, for one, holds 2,000 characters.
    Browsers,
    /// Firefox opens no address of more than 1 MiB.
    Nowhere,
}

impl Reach {
    pub fn of(link: &str) -> Reach {
        match link.len() {
            ..=2000 => Reach::Anywhere,
            2001..=0x10_0000 => Reach::Browsers,
            _ => Reach::Nowhere,
        }
    }
}

/// HTML that shows a link's workspace inside another page. `home` is the playground's address.
pub fn snippet(home: &str, fragment: &str) -> String {
    let home = home.replace('&', "&amp;").replace('"', "&quot;");
    let style = "width: 100%; height: 560px; border: 0";
    format!(r#"<iframe src="{home}?embed{fragment}" title="ASL Playground" style="{style}" loading="lazy"></iframe>"#)
}

/// The fragment of a link to this workspace, `#` included.
pub fn encode(workspace: &Workspace) -> Result<String, LinkError> {
    let json = workspace.to_json();
    if json.len() > MAX_BYTES {
        return Err(LinkError::TooLarge);
    }
    Ok(format!("{VERSION}{}", BASE64.encode(compress_to_vec(json.as_bytes(), 9))))
}

pub fn decode(fragment: &str) -> Result<Workspace, LinkError> {
    let encoded = fragment.strip_prefix(VERSION).ok_or(LinkError::UnknownVersion)?;
    let is_stray = |&(_, character): &(usize, char)| !character.is_ascii_alphanumeric() && !"-_=".contains(character);
    if let Some((index, character)) = encoded.chars().enumerate().find(is_stray) {
        return Err(LinkError::StrayCharacter { character, position: index + 1 });
    }
    // Every character is in the alphabet, so what is wrong is where they end.
    let deflated = BASE64.decode(encoded).map_err(|_| LinkError::CutOff)?;
    let json = decompress_to_vec_with_limit(&deflated, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::CutOff,
        _ => LinkError::Damaged,
    })?;
    Workspace::from_json(str::from_utf8(&json).map_err(|_| LinkError::Damaged)?).map_err(LinkError::NotAWorkspace)
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LinkError::UnknownVersion => write!(f, "This link cannot be opened: it does not begin with {VERSION}."),
            LinkError::StrayCharacter { character, position } => {
                write!(f, "This link is damaged: character {position} after {VERSION} is {character:?}.")
            }
            LinkError::CutOff => write!(f, "This link is damaged: it is cut off before its end."),
            LinkError::Damaged => write!(f, "This link is damaged: its data does not decompress."),
            LinkError::TooLarge => write!(f, "This workspace is larger than a link may hold, {MAX_MEBIBYTES} MiB."),
            LinkError::NotAWorkspace(cause) => write!(f, "This link is damaged: it holds no workspace ({cause})."),
        }
    }
}

impl std::error::Error for LinkError {}
