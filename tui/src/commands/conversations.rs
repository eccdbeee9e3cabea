//! `ls`, `show`, and the commands that steer one conversation.

use std::process::ExitCode;

use clap::{
    Args,
    builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser},
};
use onereply_proto::v1::{
    ConversationState, GetConversationRequest, GetConversationResponse, ListConversationsRequest,
    SortKey, control_request,
};

use super::{
    json,
    options::{Paging, Rows, Script},
    output::{print_json, print_lines, print_outcome, print_rows_json, print_table},
};
use crate::{
    action::Action,
    admin::{Admin, Failure},
    columns::{CONVERSATIONS, LISTED_STATES, state_name},
    report,
    time::Now,
};

#[derive(Args)]
pub struct List {
    /// Only this bot [default: every bot]
    #[arg(long, env = "ONEREPLY_BOT")]
    bot: Option<String>,
    /// Only rows whose bot, conversation or holder contains this text
    #[arg(
        long,
        env = "ONEREPLY_FILTER",
        value_name = "TEXT",
        allow_hyphen_values = true
    )]
    filter: Option<String>,
    /// Only these states, separated by commas
    #[arg(long, env = "ONEREPLY_STATE", value_delimiter = ',', value_parser = state_parser())]
    state: Vec<ConversationState>,
    /// The column to sort by
    #[arg(long, env = "ONEREPLY_SORT", default_value = "due", value_parser = sort_parser())]
    sort: SortKey,
    /// Invert the order
    #[arg(long, env = "ONEREPLY_DESCENDING", value_parser = BoolishValueParser::new())]
    descending: bool,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    script: Script,
}

fn state_parser() -> impl TypedValueParser<Value = ConversationState> {
    PossibleValuesParser::new(LISTED_STATES.map(state_name)).try_map(|name| {
        let state = LISTED_STATES.into_iter().find(|&s| state_name(s) == name);
        state.ok_or("not a state")
    })
}

fn sort_parser() -> impl TypedValueParser<Value = SortKey> {
    let names = [
        "due",
        "bot",
        "conversation",
        "state",
        "pending",
        "holder",
        "attempts",
        "restarts",
    ];
    PossibleValuesParser::new(names).try_map(|name| {
        SortKey::from_str_name(&format!("SORT_KEY_{}", name.to_uppercase())).ok_or("not a column")
    })
}

impl List {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let admin = self.script.connect.admin()?;
        let page = async |offset, limit| {
            let request = ListConversationsRequest {
                bot: self.bot.clone().unwrap_or_default(),
                filter: self.filter.clone().unwrap_or_default(),
                states: self.state.iter().map(|&state| state.into()).collect(),
                sort: self.sort.into(),
                descending: self.descending,
                offset,
                limit,
            };
            let page = admin
                .read(admin.client().list_conversations(request))
                .await?;
            Ok(Rows {
                now: page.now,
                rows: page.conversations,
                total: page.total,
            })
        };
        let list = self.paging.collect(page).await?;
        match self.script.json {
            true => print_rows_json("conversations", &list, json::summary)?,
            false => print_table(
                CONVERSATIONS,
                &list,
                "No active conversation matches. `onereply show` explains idle ones too.",
            )?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Args)]
pub struct Named {
    /// The conversation's id
    // Telegram's group ids are negative numbers.
    #[arg(allow_negative_numbers = true)]
    conversation: String,
    /// The bot that the conversation belongs to
    #[arg(long, env = "ONEREPLY_BOT", default_value = "default")]
    bot: String,
    #[command(flatten)]
    script: Script,
}

impl Named {
    async fn get(&self, admin: &Admin, bodies: bool) -> Result<GetConversationResponse, Failure> {
        let request = GetConversationRequest {
            bot: self.bot.clone(),
            conversation: self.conversation.clone(),
            include_bodies: bodies,
        };
        admin.read(admin.client().get_conversation(request)).await
    }

    pub async fn show(self, bodies: bool) -> anyhow::Result<ExitCode> {
        let answer = self.get(&self.script.connect.admin()?, bodies).await?;
        match self.script.json {
            true => print_json(&json::conversation(&answer))?,
            false => print_lines(story(&answer))?,
        }
        Ok(ExitCode::SUCCESS)
    }

    pub async fn steer(self, action: control_request::Action) -> anyhow::Result<ExitCode> {
        let admin = self.script.connect.admin()?;
        // A mistyped id must not pass for success. Only a pause can usefully come first.
        if !matches!(action, control_request::Action::Pause(_)) {
            let summary = match self.get(&admin, false).await {
                // A record that cannot be read can still be discarded.
                Err(_) if matches!(action, control_request::Action::Discard(_)) => None,
                answer => answer?.summary,
            };
            if summary.is_some_and(|summary| summary.state() == ConversationState::NeverSeen) {
                anyhow::bail!(Failure {
                    cause: format!(
                        "There is no conversation {}/{}.",
                        self.bot, self.conversation
                    ),
                    fix: "Check the id and --bot; `onereply ls` lists the active ones.",
                });
            }
        }
        let action = Action::steer(&self.bot, &self.conversation, action);
        print_outcome(&action.perform(&admin).await?, self.script.json)
    }
}

fn story(answer: &GetConversationResponse) -> Vec<String> {
    let now = Now::at(answer.now);
    let summary = answer.summary.clone().unwrap_or_default();
    let state = state_name(summary.state());
    let mut lines = vec![
        format!("{}/{}: {state}", summary.bot, summary.conversation),
        answer.verdict.clone(),
        format!("Next: {}", answer.next_step),
    ];
    lines.extend(Some(report::facts(&summary, now)).filter(|facts| !facts.is_empty()));
    for section in report::sections(answer, now) {
        lines.extend([String::new(), section.title.to_owned()]);
        for entry in section.entries {
            lines.push(format!(
                "  {}  {:10} {}",
                entry.when, entry.word, entry.text
            ));
            lines.extend(
                entry
                    .body
                    .map(|body| format!("    > {}", report::body(body, usize::MAX))),
            );
        }
    }
    lines
}
