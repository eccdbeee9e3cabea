//! `dead`, with `list`, `requeue` and `drop`.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use onereply_proto::v1::{ListDeadLettersRequest, Resolution, ResolveDeadLettersRequest};

use super::{
    json,
    options::{Paging, Rows, Script},
    output::{print_outcome, print_rows_json, print_table},
};
use crate::{
    action::{Action, Outcome},
    columns::DEAD_LETTERS,
};

#[derive(Args)]
pub struct Dead {
    #[command(subcommand)]
    verb: Option<Verb>,
    /// Only this bot [default: every bot, or "default" if a conversation is named]
    #[arg(long, env = "ONEREPLY_BOT", global = true)]
    bot: Option<String>,
    /// Only letters whose bot or conversation contains this text
    #[arg(long, env = "ONEREPLY_FILTER", global = true)]
    #[arg(value_name = "TEXT", allow_hyphen_values = true)]
    filter: Option<String>,
    #[command(flatten)]
    script: Script,
}

#[derive(Subcommand)]
enum Verb {
    /// List dead letters (the default)
    List(Paging),
    /// Offer the work again, with fresh attempts
    Requeue(Letters),
    /// Delete the work, for good
    Drop(Letters),
}

#[derive(Args)]
struct Letters {
    /// The conversation whose letters are meant
    // To the API an empty id means every conversation, and a shell makes one of any unset variable.
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    #[arg(allow_negative_numbers = true, required_unless_present = "all")]
    conversation: Option<String>,
    /// Only this letter of the conversation
    #[arg(
        long,
        env = "ONEREPLY_ID",
        requires = "conversation",
        conflicts_with = "all"
    )]
    id: Option<u64>,
    /// Every letter that --bot and --filter match
    // No variable: a stray one must not widen what is destroyed.
    #[arg(long, conflicts_with = "conversation")]
    all: bool,
}

impl Dead {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match &self.verb {
            None => self.list(&Paging::default()).await,
            Some(Verb::List(paging)) => self.list(paging).await,
            Some(Verb::Requeue(letters)) => self.resolve(Resolution::Requeue, letters).await,
            Some(Verb::Drop(letters)) => self.resolve(Resolution::Drop, letters).await,
        }
    }

    async fn list(&self, paging: &Paging) -> anyhow::Result<ExitCode> {
        let admin = self.script.connect.admin()?;
        let page = async |offset, limit| {
            let request = ListDeadLettersRequest {
                bot: self.bot.clone().unwrap_or_default(),
                filter: self.filter.clone().unwrap_or_default(),
                offset,
                limit,
            };
            let page = admin
                .read(admin.client().list_dead_letters(request))
                .await?;
            Ok(Rows {
                now: page.now,
                rows: page.dead_letters,
                total: page.total,
            })
        };
        let list = paging.collect(page).await?;
        match self.script.json {
            true => print_rows_json("dead_letters", &list, json::dead_letter)?,
            false => print_table(DEAD_LETTERS, &list, "No dead letters.")?,
        }
        Ok(ExitCode::SUCCESS)
    }

    async fn resolve(&self, resolution: Resolution, letters: &Letters) -> anyhow::Result<ExitCode> {
        let action = Action::Resolve(ResolveDeadLettersRequest {
            resolution: resolution.into(),
            bot: self.bot.clone().unwrap_or_default(),
            conversation: letters.conversation.clone().unwrap_or_default(),
            filter: self.filter.clone().unwrap_or_default(),
            id: letters.id,
        });
        let outcome = action.perform(&self.script.connect.admin()?).await?;
        let missed = matches!(outcome, Outcome::Resolved(_, a) if a.resolved == 0 && a.left == 0);
        anyhow::ensure!(
            letters.all || !missed,
            "There is no such dead letter. Check the id and --bot against `onereply dead list`."
        );
        print_outcome(&outcome, self.script.json)
    }
}
