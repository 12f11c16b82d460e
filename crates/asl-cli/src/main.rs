//! `asl`: checks, runs and links workflows from a terminal or from CI.

mod diagnostics;
mod sources;

use std::{io::Write, process::ExitCode};

use anstream::eprintln;
use anyhow::Result;
use asl_playground::{Run, RunStatus, export, link, report};
use asl_value::{Value, object};
use clap::{Parser, Subcommand};

use sources::{Loaded, Sources};

const EXIT_STATUSES: &str = "\
Exit status:
  0  the workflow is valid, or its run succeeded
  1  its run failed or timed out
  2  a file or an option is not valid
  3  its run waits for a callback or a placeholder's value, or stopped at a limit of the playground's";

#[derive(Parser)]
#[command(name = "asl", version, about, after_help = EXIT_STATUSES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every problem, with the lines that it is on
    Check {
        #[command(flatten)]
        sources: Sources,
    },
    /// Run on a virtual clock, and print the result as JSON
    Run {
        #[command(flatten)]
        sources: Sources,
        /// Print the history instead, as get-execution-history does
        #[arg(long)]
        history: bool,
    },
    /// Print a link that opens the workflow in the playground
    Link {
        #[command(flatten)]
        sources: Sources,
        /// Where the playground is served
        #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
        site: String,
    },
}

fn main() -> ExitCode {
    let status = match Arguments::parse().command {
        Command::Check { sources } => sources.load().map(|loaded| check(&loaded)),
        Command::Run { sources, history } => sources.load().and_then(|loaded| run(&loaded, history)),
        Command::Link { sources, site } => sources.load().and_then(|loaded| print_link(&loaded, &site)),
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        2
    }))
}

fn check(loaded: &Loaded) -> u8 {
    let run = Run::start(&loaded.workspace);
    diagnostics::print(&run.problems, loaded);
    if run.status() == RunStatus::Invalid { 2 } else { 0 }
}

fn run(loaded: &Loaded, history: bool) -> Result<u8> {
    let run = asl_playground::run(&loaded.workspace);
    diagnostics::print(&run.problems, loaded);
    let Some(trace) = run.trace() else { return Ok(exit_status(&run)) };
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    if history {
        // One event at a time, since all their payloads together can come to gigabytes.
        export::history_pieces(trace).try_for_each(|piece| out.write_all(piece.as_bytes()))?;
    } else {
        writeln!(out, "{}", result(&run).to_pretty_json())?;
    }
    out.flush()?;
    Ok(exit_status(&run))
}

fn exit_status(run: &Run) -> u8 {
    match run.status() {
        RunStatus::Succeeded => 0,
        RunStatus::Failed | RunStatus::TimedOut => 1,
        RunStatus::Invalid => 2,
        _ => 3,
    }
}

fn result(run: &Run) -> Value {
    let (status, failure) = (run.status().name(), run.failure());
    match run.output() {
        Some(output) => object! { "status" => status, "output" => output },
        None => object! {
            "status" => status,
            "error" => failure.and_then(|failure| failure.error.as_ref()),
            "cause" => failure.and_then(|failure| failure.cause.as_ref()),
            "hint" => report::hint(run),
        },
    }
}

fn print_link(loaded: &Loaded, site: &str) -> Result<u8> {
    let fragment = link::encode(&loaded.workspace)?;
    writeln!(std::io::stdout(), "{site}{fragment}")?;
    Ok(0)
}
