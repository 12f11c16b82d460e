//! Runs the tests and the linters.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{build, tools};

pub fn test(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --workspace").run()?;
    build::package(sh)?;
    browser(sh, &[])
}

pub fn browser(sh: &Shell, arguments: &[&str]) -> Result<()> {
    build::quick_site(sh)?;
    tools::browser(sh)?;
    Ok(cmd!(sh, "npx playwright test {arguments...}").run()?)
}

pub fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --workspace --all-targets -- --deny warnings").run()?;
    let (wasm, target) = (tools::wasm_shell(sh)?, tools::WASM_TARGET);
    cmd!(wasm, "cargo clippy --package web --package asl-wasm --target {target} -- --deny warnings").run()?;
    tools::node_modules(sh)?;
    cmd!(sh, "npx eslint --max-warnings 0").run()?;
    Ok(cmd!(sh, "npx tsc").run()?)
}
