//! The playground's behaviour, from text to text.
#![cfg(test)]

mod editor;
mod engine;
mod layout;
mod link;
mod session;
mod import;
