//! Stands in for the `regex` crate, whose Unicode tables and extra engines would be a sixth of the page's download.
//!
//! `jsonata-core` asks for all of them and has no feature that turns them off.

pub use regex_lite::*;
