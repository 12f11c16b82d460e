//! The Leptos page. It owns the workspace and draws what its worker answers. Nothing here knows ASL's rules.

mod address;
mod client;
mod components;
mod course;
mod glue;
mod inspection;
mod model;
mod presentation;
mod saving;
mod sharing;
mod storage;

pub use components::App;
