//! The header: the name, the theme and Share.

use std::time::Duration;

use asl_playground::shelf::Storage;
use leptos::{prelude::*, task::spawn_local};

use super::icon::{self, IconButton, icon};
use crate::{model::Model, sharing, storage};

const THEME_KEY: &str = "asl-playground.theme";

#[component]
pub fn Masthead() -> impl IntoView {
    let model = Model::get();
    if let Some(theme) = storage::Local.get(THEME_KEY) {
        apply_theme(&theme);
    }
    let is_copied = RwSignal::new(false);
    let share = move |_| {
        spawn_local(async move {
            is_copied.set(sharing::share(model).await);
            set_timeout(move || is_copied.set(false), Duration::from_secs(3));
        });
    };

    view! {
        <header class="masthead">
            <span class="logo" />
            <h1>"ASL Playground"</h1>
            <super::learn::LearnButtons />
            <span class="spacer" />
            <span aria-live="polite" data-tone="good">
                {move || is_copied.get().then(|| view! { <span class="badge">{icon(icon::CHECK)} "Link copied"</span> })}
            </span>
            <IconButton label="Switch theme" icon=icon::THEME on:click=|_| switch_theme() />
            <button class="button primary" on:click=share>{icon(icon::LINK)} <span>"Share"</span></button>
        </header>
    }
}

fn switch_theme() {
    let chosen = document().document_element().and_then(|root| root.get_attribute("data-theme"));
    let preference = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let is_dark = chosen.map_or(preference.is_some_and(|dark| dark.matches()), |theme| theme == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    apply_theme(theme);
    // Where storage is blocked, the choice lasts for this visit.
    _ = storage::Local.set(THEME_KEY, theme);
}

fn apply_theme(theme: &str) {
    _ = document().document_element().map(|root| root.set_attribute("data-theme", theme));
}
