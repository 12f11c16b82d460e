//! A JSON document that folds.

use asl_playground::{
    protocol::{self, Toggle},
    view::{Change, Row, Token, Tree},
};
use leptos::prelude::*;

use super::{
    icon::{self, icon},
    list::{List, Rows},
};
use crate::model::Model;

pub fn tree(tree: Tree) -> AnyView {
    let model = Model::get();
    let (id, rows) = (StoredValue::new(tree.id), Rows::new(tree.rows));
    let fetch = Callback::new(move |range| {
        model.ask(Some(&id.get_value()), protocol::Rows { tree: id.get_value(), range }, rows.receive());
    });
    let toggle = move |path| {
        let then = protocol::Rows { tree: id.get_value(), range: rows.wanted.get_value() };
        model.ask(None, Toggle { path, then }, rows.receive());
    };
    view! { <List class="tree" rows fetch row=move |shown| row(shown, toggle) /> }.into_any()
}

fn row(Row { path, open, change, tokens }: Row, toggle: impl Fn(Vec<usize>) + Send + 'static) -> AnyView {
    let depth = format!("--depth: {}", path.len());
    let fold = open.map(|open| {
        view! {
            <button
                class="fold"
                aria-label=if open { "Collapse" } else { "Expand" }
                aria-expanded=open.to_string()
                on:click=move |_| toggle(path.clone())
            >
                {icon(icon::FORWARD)}
            </button>
        }
    });
    let (tone, sign) = change
        .map(|change| match change {
            Change::Added => ("good", "+"),
            Change::Replaced => ("warn", "~"),
        })
        .unzip();
    let tokens = tokens.into_iter().map(|(token, text)| view! { <span class=class(token)>{text}</span> });
    view! { <div class="row" style=depth data-tone=tone data-sign=sign>{fold} <span>{tokens.collect_view()}</span></div> }
        .into_any()
}

fn class(token: Token) -> &'static str {
    match token {
        Token::Key => "json-key",
        Token::String => "json-string",
        Token::Number => "json-number",
        Token::Keyword => "json-keyword",
        Token::Punctuation => "json-punctuation",
        Token::Aside => "json-aside",
    }
}
