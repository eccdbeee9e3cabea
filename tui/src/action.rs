//! What an operator can do, and how the result reads. Shared by keys and commands.

use onereply_proto::v1::{
    ControlRequest, ConversationSummary, Resolution, ResolveDeadLettersRequest,
    ResolveDeadLettersResponse, RevokeLeaseRequest, SteerRequest, control_request,
};

use crate::{
    admin::{Admin, Failure},
    columns::state_name,
    text::count,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Steer(ControlRequest),
    Revoke(RevokeLeaseRequest),
    Resolve(ResolveDeadLettersRequest),
}

pub enum Outcome {
    Steered(&'static str, Box<ConversationSummary>),
    Revoked(bool),
    Resolved(Resolution, ResolveDeadLettersResponse),
}

impl Action {
    pub fn steer(bot: &str, conversation: &str, action: control_request::Action) -> Self {
        Self::Steer(ControlRequest {
            bot: bot.to_owned(),
            conversation: conversation.to_owned(),
            action: Some(action),
            // Actions are never retried, so there is no repeat to recognise.
            request_id: String::new(),
        })
    }

    pub async fn perform(self, admin: &Admin) -> Result<Outcome, Failure> {
        let mut client = admin.client();
        Ok(match self {
            Self::Steer(control) => {
                let verb = match control.action {
                    Some(control_request::Action::Pause(_)) => "Paused",
                    Some(control_request::Action::Resume(_)) => "Resumed",
                    Some(control_request::Action::Discard(_)) => "Discarded the work of",
                    _ => "Flushed",
                };
                let control = Some(control);
                let answer = admin.write(client.steer(SteerRequest { control })).await?;
                Outcome::Steered(verb, Box::new(answer.summary.unwrap_or_default()))
            }
            Self::Revoke(request) => {
                Outcome::Revoked(admin.write(client.revoke_lease(request)).await?.revoked)
            }
            Self::Resolve(request) => Outcome::Resolved(
                request.resolution(),
                admin.write(client.resolve_dead_letters(request)).await?,
            ),
        })
    }
}

impl Outcome {
    /// Whether all that was asked for happened.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Steered(..) => true,
            Self::Revoked(revoked) => *revoked,
            Self::Resolved(_, answer) => answer.left == 0,
        }
    }

    pub fn sentence(&self) -> String {
        match self {
            Self::Steered(verb, now) => format!(
                "{verb} {}/{}. State: {}, {} pending.",
                now.bot,
                now.conversation,
                state_name(now.state()),
                count(now.pending, "message"),
            ),
            Self::Revoked(true) => "Revoked the lease. Its work is offered again.".to_owned(),
            Self::Revoked(false) => "Nothing was revoked: that turn had already ended.".to_owned(),
            Self::Resolved(resolution, answer) => {
                let verb = match resolution {
                    Resolution::Drop => "Dropped",
                    _ => "Requeued",
                };
                let done = format!("{verb} {}.", count(answer.resolved, "dead letter"));
                match answer.left {
                    0 => done,
                    left => {
                        format!("{done} {left} did not fit: repeat once the bot has caught up.")
                    }
                }
            }
        }
    }
}
