//! The command line of the dashboard and of the commands for scripts.

mod conversations;
mod dead;
mod doctor;
mod json;
mod options;
mod output;

use std::{process::ExitCode, time::Duration};

use clap::{Subcommand, builder::BoolishValueParser};
use onereply_proto::v1::{
    DiscardAction, FlushAction, PauseAction, ResumeAction, control_request::Action,
};

use crate::{
    screen,
    top::{Dashboard, Theme},
};
use conversations::{List, Named};
use options::{Connect, Script};

#[derive(Subcommand)]
pub enum Command {
    /// Watch and steer conversations in a live dashboard
    Top {
        /// Turn off every key that changes anything
        #[arg(long, env = "ONEREPLY_READ_ONLY", value_parser = BoolishValueParser::new())]
        read_only: bool,
        #[command(flatten)]
        theme: Theme,
        #[command(flatten)]
        connect: Connect,
    },
    /// List the conversations that have work, a pause or dead letters
    Ls(List),
    /// Say why a conversation has or has not been answered, with its timeline
    Show {
        /// Print what the user and the bot wrote, too
        #[arg(long, env = "ONEREPLY_BODIES", value_parser = BoolishValueParser::new())]
        bodies: bool,
        #[command(flatten)]
        named: Named,
    },
    /// Stop the bot from answering a conversation; its messages are kept
    Pause {
        /// Resume after this long, such as 30m [default: until resumed]
        #[arg(long = "for", env = "ONEREPLY_FOR", value_parser = humantime::parse_duration)]
        duration: Option<Duration>,
        #[command(flatten)]
        named: Named,
    },
    /// Let the bot answer a paused conversation again
    Resume(Named),
    /// Make a conversation due now, whatever timer or backoff is running
    Flush(Named),
    /// Drop a conversation's pending messages and unsent parts, for good
    Discard {
        /// Spare messages accepted after this version
        #[arg(long, env = "ONEREPLY_THROUGH_VERSION", value_name = "VERSION")]
        through_version: Option<u64>,
        #[command(flatten)]
        named: Named,
    },
    /// List, requeue or drop work that used up its attempts
    Dead(dead::Dead),
    /// Check the sidecars, the store and the workers, and say how to fix what is wrong
    Doctor(Script),
}

impl Command {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Top {
                read_only,
                theme,
                connect,
            } => {
                let theme = theme.with_environment();
                screen::show(&mut Dashboard::new(connect.admin()?, theme, read_only)).await?;
                Ok(ExitCode::SUCCESS)
            }
            Self::Ls(list) => list.run().await,
            Self::Show { bodies, named } => named.show(bodies).await,
            Self::Pause { duration, named } => {
                let duration = duration.map(TryInto::try_into).transpose()?;
                named.steer(Action::Pause(PauseAction { duration })).await
            }
            Self::Resume(named) => named.steer(Action::Resume(ResumeAction {})).await,
            Self::Flush(named) => named.steer(Action::Flush(FlushAction {})).await,
            Self::Discard {
                through_version,
                named,
            } => {
                named
                    .steer(Action::Discard(DiscardAction { through_version }))
                    .await
            }
            Self::Dead(dead) => dead.run().await,
            Self::Doctor(script) => doctor::run(&script).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_flags(command: &clap::Command) {
        for arg in command.get_arguments() {
            let Some(flag) = arg.get_long().filter(|&flag| flag != "all") else {
                continue;
            };
            let variable = format!("ONEREPLY_{}", flag.to_uppercase().replace('-', "_"));
            assert_eq!(arg.get_env(), Some(variable.as_ref()));
            assert_eq!(arg.is_hide_env_values_set(), flag.ends_with("token"));
        }
        command.get_subcommands().for_each(check_flags);
    }

    #[test]
    fn every_flag_reads_its_variable_and_help_never_shows_a_token() {
        let command = Command::augment_subcommands(clap::Command::new("onereply"));
        check_flags(&command);
        command.debug_assert();
    }
}
