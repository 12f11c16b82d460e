//! The page's components. Each takes what it shows from the [`Model`](crate::model::Model).

mod app;
mod breakpoints;
mod dialog;
mod downloads;
mod drawer;
mod editor;
mod editor_host;
mod flow;
mod graph;
mod history;
mod icon;
mod learn;
mod list;
mod machines;
mod masthead;
mod menu;
mod mock_form;
mod mock_tools;
mod objects;
mod opener;
mod outside;
mod present;
mod recent;
mod settings;
mod share;
mod shortcuts;
mod sources;
mod splitter;
mod tabs;
mod timeline;
mod transport;
mod tree;
mod usage;
mod variables;
mod viewport;

pub use app::App;
