//! The command line.

mod backend;
mod security;
mod serve;
mod tuning;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use clap::{CommandFactory, Parser};

/// Makes a chat bot give one up-to-date reply to a burst of messages
#[derive(Parser)]
#[command(name = "onereply", version)]
pub enum Cli {
    /// Run the sidecar
    Serve(Box<serve::Serve>),
    #[command(flatten)]
    Operate(Box<onereply_tui::Command>),
    /// See the problem and the cure side by side, with nothing else installed
    Demo,
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a directory
    #[command(hide = true)]
    Man { directory: PathBuf },
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(serve) => serve.run().await?,
            Self::Operate(command) => return command.run().await,
            Self::Demo => crate::demo::run().await?,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "onereply", &mut script);
                io::stdout().write_all(&script)?;
            }
            Self::Man { directory } => {
                fs::create_dir_all(&directory)?;
                clap_mangen::generate_to(Self::command(), directory)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn read(flag: &str, path: &Path) -> anyhow::Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {} ({flag})", path.display()))
}

/// A secret given as a value, or in the file of the flag with `-file` added.
fn secret(
    flag: &str,
    value: Option<String>,
    file: Option<PathBuf>,
) -> anyhow::Result<Option<String>> {
    let from_file = file
        .map(|path| read(&format!("{flag}-file"), &path))
        .transpose()?;
    let secret = value.or(from_file).map(|secret| secret.trim().to_owned());
    anyhow::ensure!(secret.as_deref() != Some(""), "{flag} is empty");
    Ok(secret)
}
