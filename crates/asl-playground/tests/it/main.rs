//! The playground's behaviour, from text to text.
#![cfg(test)]

mod course;
mod editor;
mod engine;
mod explain;
mod import;
mod layout;
mod link;
mod session;
mod shelf;
