//! The playground's behaviour, from text to text.
#![cfg(test)]

mod engine;
mod layout;
mod link;
mod session;
