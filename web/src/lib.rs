//! The Leptos page. It owns the workspace and draws what its worker answers. Nothing here knows ASL's rules.

mod client;
mod components;
mod glue;
mod model;
mod sharing;

pub use components::App;
