//! Finds the tools that the commands need, and installs those that are missing into the checkout.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// Apart from the native build's folder, because the two may use different compilers.
pub const WASM_TARGET_DIR: &str = "target/wasm";

const CONDA_RUST: &str = "1.96.0";
/// The same as the `wasm-bindgen` crate's.
const WASM_BINDGEN: &str = "0.2.132";
const CHROMES: [&str; 5] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const FIREFOXES: [&str; 2] = ["firefox-esr", "firefox"];

/// A shell whose `cargo` builds WebAssembly, with Trunk, wasm-bindgen and wasm-opt on its PATH.
pub fn wasm_shell(native: &Shell) -> Result<Shell> {
    let sh = native.clone();
    let root = sh.current_dir().join(".tools/env");
    let inherited = sh.var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", env::join_paths([root.join("bin")].into_iter().chain(env::split_paths(&inherited)))?);
    sh.set_var("CARGO_TARGET_DIR", sh.current_dir().join(WASM_TARGET_DIR));

    let lacks = |tool| find(&sh, tool).is_none();
    // micromamba creates an environment only in a folder that is not there yet.
    if (!has_wasm_target(&sh) || lacks("trunk") || lacks("wasm-opt")) && !lacks("micromamba") && !root.exists() {
        eprintln!("Installing Rust for WebAssembly, Trunk and wasm-opt into .tools/");
        let rust = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")];
        cmd!(sh, "micromamba create --yes --quiet --prefix {root} --channel conda-forge {rust...} trunk binaryen")
            .run()?;
    }
    if !has_wasm_target(&sh) {
        eprintln!("Adding Rust's WebAssembly target");
        cmd!(sh, "rustup target add {WASM_TARGET}").run()?;
    }
    let install = |tool: &str, package: &str| {
        eprintln!("Building {tool} into .tools/, which takes a minute or two");
        let quickly = ["--debug", "--config", "profile.dev.debug=false"];
        cmd!(native, "cargo install {package} --bin {tool} --locked --force {quickly...} --root {root}").run()
    };
    if lacks("trunk") {
        install("trunk", "trunk@0.21.14")?;
    }
    if lacks("wasm-opt") {
        eprintln!("Installing wasm-opt into .tools/");
        cmd!(sh, "npm install --global --prefix {root} binaryen@121").run()?;
    }
    if !cmd!(sh, "wasm-bindgen --version").read().is_ok_and(|version| version.contains(WASM_BINDGEN)) {
        install("wasm-bindgen", &format!("wasm-bindgen-cli@{WASM_BINDGEN}"))?;
    }
    Ok(sh)
}

fn has_wasm_target(sh: &Shell) -> bool {
    cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read().is_ok_and(|folder| sh.path_exists(folder))
}

/// Installs the npm packages, unless they are newer than the lock file.
pub fn node_modules(sh: &Shell) -> Result<()> {
    let modified = |path| fs::metadata(sh.current_dir().join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        eprintln!("Installing the npm packages into node_modules/");
        cmd!(sh, "npm ci").run().context("the page needs Node 20 or later, with npm")?;
    }
    Ok(())
}

/// Sets `CHROME` to the browser that the tests drive, or leaves it unset and installs Playwright's own.
pub fn chrome(sh: &Shell) -> Result<()> {
    match browser(sh, "CHROME", &CHROMES)? {
        Some(path) => sh.set_var("CHROME", path),
        None => {
            eprintln!("Installing Playwright's Chromium into .tools/. Set CHROME to use a browser of your own.");
            sh.set_var("PLAYWRIGHT_BROWSERS_PATH", sh.current_dir().join(".tools/browsers"));
            cmd!(sh, "npx playwright install chromium").run()?;
        }
    }
    Ok(())
}

/// Sets `FIREFOX`, if there is one to be had. Its tests are skipped if not.
pub fn firefox(sh: &Shell) -> Result<()> {
    if let Some(path) = browser(sh, "FIREFOX", &FIREFOXES)? {
        sh.set_var("FIREFOX", path);
    }
    Ok(())
}

/// The first of `programs` is also the name of Debian's package.
fn browser(sh: &Shell, variable: &str, programs: &[&str]) -> Result<Option<PathBuf>> {
    let installed =
        || sh.var_os(variable).map(PathBuf::from).or_else(|| programs.iter().find_map(|name| find(sh, name)));
    if installed().is_none() && is_root_on_debian(sh) {
        let package = programs[0];
        eprintln!("Installing Debian's {package}");
        cmd!(sh, "apt-get update").run()?;
        cmd!(sh, "apt-get install --yes --no-install-recommends {package}").run()?;
    }
    Ok(installed())
}

fn is_root_on_debian(sh: &Shell) -> bool {
    sh.read_file("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
        && cmd!(sh, "id -u").read().is_ok_and(|user| user == "0")
}

fn find(sh: &Shell, program: &str) -> Option<PathBuf> {
    which::which_in(program, sh.var_os("PATH"), sh.current_dir()).ok()
}
