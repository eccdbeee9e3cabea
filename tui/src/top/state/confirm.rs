//! Turns a key into an action on exactly what the operator saw, and the question that names it.

use onereply_proto::v1::{control_request::Action as Control, *};

use super::{State, View};
use crate::{action::Action, columns::holds, text::count, top::keys::Deed};

pub struct Confirmation {
    pub verb: &'static str,
    /// Labels and values.
    pub target: Vec<(&'static str, String)>,
    pub consequence: &'static str,
    pub action: Action,
}

type Proposal = Result<(Vec<(&'static str, String)>, Action), &'static str>;

const NOTHING_SELECTED: &str = "Nothing is selected.";
const NO_LETTERS: &str = "There are no dead letters here.";

impl State {
    /// The error says why there is nothing to confirm.
    pub(super) fn propose(
        &self,
        deed: Deed,
        verb: &'static str,
        consequence: &'static str,
    ) -> Result<Confirmation, &'static str> {
        let (target, action) = match deed {
            Deed::Flush => self.steer(Control::Flush(FlushAction {})),
            Deed::Pause => self.steer(Control::Pause(PauseAction::default())),
            Deed::Resume => self.steer(Control::Resume(ResumeAction {})),
            // Spares whatever arrives while the operator reads the question.
            Deed::Discard => self.steer(Control::Discard(DiscardAction {
                through_version: Some(self.summary()?.version),
            })),
            Deed::Revoke => self.revoke(),
            Deed::Requeue => self.resolve_one(Resolution::Requeue),
            Deed::Drop => self.resolve_one(Resolution::Drop),
            Deed::RequeueAll => self.resolve_all(Resolution::Requeue),
            Deed::DropAll => self.resolve_all(Resolution::Drop),
        }?;
        Ok(Confirmation {
            verb,
            target,
            consequence,
            action,
        })
    }

    fn summary(&self) -> Result<&ConversationSummary, &'static str> {
        let summary = match &self.detail {
            Some(detail) => detail
                .answer
                .as_ref()
                .and_then(|(answer, _)| answer.summary.as_ref()),
            None => self.conversations.selected(),
        };
        summary.ok_or(NOTHING_SELECTED)
    }

    fn steer(&self, control: Control) -> Proposal {
        let ConversationSummary {
            bot,
            conversation,
            pending,
            ..
        } = self.summary()?;
        let target = name(bot, conversation, ("pending", count(*pending, "message")));
        Ok((target, Action::steer(bot, conversation, control)))
    }

    fn revoke(&self) -> Proposal {
        let ConversationSummary {
            bot,
            conversation,
            lease,
            ..
        } = self.summary()?.clone();
        let lease = lease.ok_or("No worker holds this conversation.")?;
        let target = name(&bot, &conversation, ("holder", lease.holder));
        let fence = lease.fence;
        Ok((
            target,
            Action::Revoke(RevokeLeaseRequest {
                bot,
                conversation,
                fence,
            }),
        ))
    }

    fn resolve_one(&self, resolution: Resolution) -> Proposal {
        let letter = self.dead_letters.selected().ok_or(NO_LETTERS)?;
        let which = (
            "dead letter",
            format!("id {}, {}", letter.id, holds(letter)),
        );
        Ok(resolve(
            resolution,
            &letter.bot,
            &letter.conversation,
            Some(letter.id),
            which,
        ))
    }

    fn resolve_all(&self, resolution: Resolution) -> Proposal {
        if self.view() == View::Detail {
            let ConversationSummary {
                bot,
                conversation,
                dead_letters,
                ..
            } = self.summary()?;
            let which = ("dead letters", dead_letters.to_string());
            let proposal = resolve(resolution, bot, conversation, None, which);
            return (*dead_letters > 0).then_some(proposal).ok_or(NO_LETTERS);
        }
        // The count on screen must be that of the filter about to be sent.
        if self.answered.get(&View::DeadLetters) != self.query().as_ref() {
            return Err("The list is still loading.");
        }
        let cursor = &self.dead_letters.cursor;
        let scope = match cursor.filter.as_str() {
            "" => ("of", "every bot and conversation".to_owned()),
            filter => ("matching", filter.to_owned()),
        };
        let action = Action::Resolve(ResolveDeadLettersRequest {
            resolution: resolution.into(),
            filter: cursor.filter.clone(),
            ..Default::default()
        });
        let target = vec![("dead letters", cursor.total.to_string()), scope];
        (cursor.total > 0)
            .then_some((target, action))
            .ok_or(NO_LETTERS)
    }
}

fn name(
    bot: &str,
    conversation: &str,
    more: (&'static str, String),
) -> Vec<(&'static str, String)> {
    vec![
        ("bot", bot.to_owned()),
        ("conversation", conversation.to_owned()),
        more,
    ]
}

fn resolve(
    resolution: Resolution,
    bot: &str,
    conversation: &str,
    id: Option<u64>,
    which: (&'static str, String),
) -> (Vec<(&'static str, String)>, Action) {
    let request = ResolveDeadLettersRequest {
        resolution: resolution.into(),
        bot: bot.to_owned(),
        conversation: conversation.to_owned(),
        filter: String::new(),
        id,
    };
    (name(bot, conversation, which), Action::Resolve(request))
}
