//! Prints every figure in docs/performance.md.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{build, tools};

const PEERS: &str = ".tools/peers";
const COMPARE: &str = "../shared/bench/compare.mjs";

pub fn bench(sh: &Shell) -> Result<()> {
    // Nothing is built while anything is timed.
    build::dist(sh)?;
    cmd!(sh, "cargo bench --package asl-playground --bench scaling --no-run").run()?;
    cmd!(sh, "npm install --silent --prefix {PEERS} aws-local-stepfunctions@3.0.0 jsonata@2.0.6").run()?;
    let options = "--bundle --platform=node --format=esm --packages=external --log-level=warning".split(' ');
    cmd!(sh, "npx esbuild bench/package.ts bench/page.ts {options...} --outdir=target/bench").run()?;
    tools::chrome(sh)?;
    sh.set_var("PEERS", PEERS);

    if sh.path_exists(COMPARE) {
        for scale in ["0.5", "1", "1.2"] {
            // A missed goal is printed, and the other figures are still wanted.
            cmd!(sh, "node {COMPARE} --scale {scale}").ignore_status().run()?;
        }
    }
    cmd!(sh, "node target/bench/package.js").run()?;
    cmd!(sh, "cargo bench --quiet --package asl-playground --bench scaling").run()?;
    Ok(cmd!(sh, "node target/bench/page.js").run()?)
}
