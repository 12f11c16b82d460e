//! The browser's local storage. All of the page goes through this, so that an embedded page never touches it.

use asl_playground::shelf::{Refusal, Storage};
use leptos::prelude::*;

use crate::address;

pub struct Local;

impl Storage for Local {
    fn keys(&self) -> Vec<String> {
        let Some(storage) = open() else { return Vec::new() };
        (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?).collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        open()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Refusal> {
        open().ok_or(Refusal::Blocked)?.set_item(key, text).map_err(|_| Refusal::Full)
    }

    fn remove(&self, key: &str) {
        _ = open().map(|storage| storage.remove_item(key));
    }
}

fn open() -> Option<web_sys::Storage> {
    if address::is_embedded() { None } else { window().local_storage().ok()? }
}
