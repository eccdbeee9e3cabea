//! Checks histories that were recorded as JSON lines.

use std::{fs::File, io::BufReader, path::PathBuf, process::ExitCode};

use clap::Parser;
use onereply_checker::{History, Settings};

/// Checks the six promises. Exits with 1 on a violation, and 2 if there is nothing to check.
#[derive(Parser)]
struct Args {
    /// JSON-lines files of one run, such as one for each process
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The sidecars' --max-restarts
    #[arg(long, default_value_t = Settings::default().max_restarts)]
    max_restarts: u32,
    /// The run was stopped before all work was done
    #[arg(long)]
    unsettled: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let mut history = History::default();
    for path in &args.files {
        if let Err(error) = File::open(path).and_then(|file| history.read(BufReader::new(file))) {
            eprintln!("{}: {error}", path.display());
            return ExitCode::from(2);
        }
    }
    let report = history.check(&Settings {
        max_restarts: args.max_restarts,
        settled: !args.unsettled,
        ..Settings::default()
    });
    println!("{report}");
    match report.is_ok() {
        true if report.messages == 0 => ExitCode::from(2),
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    }
}
