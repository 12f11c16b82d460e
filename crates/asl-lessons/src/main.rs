//! Trunk's first step: writes the catalogue among the site's files.

use std::{env, fs, path::Path};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let app = Path::new(&env::var_os("TRUNK_STAGING_DIR").context("Trunk runs this, as a hook")?).join("app");
    fs::create_dir_all(&app)?;
    Ok(fs::write(app.join("catalogue.json"), asl_lessons::catalogue(Path::new("lessons"))?.to_string())?)
}
