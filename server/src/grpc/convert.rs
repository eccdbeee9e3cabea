//! Between the API's types and the rules'.

use std::time::Duration;

use onereply_proto::v1::{self as api, control_request};
use prost_types::Timestamp;
use tonic::Status;

use crate::{
    engine::Error,
    layout::BadRecord,
    rules::{
        Acquired, Action, Arrive, Arrived, Committed, Content, Control, Limits, Message, Micros,
        Name, PolicyRequest, Refusal, Turn, TurnStatus, UnsentPart,
    },
};

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(message) => Status::invalid_argument(message),
            Refusal::Full(message) => Status::resource_exhausted(message),
        }
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::Unavailable(message) => Status::unavailable(message),
            Error::Unreadable(BadRecord::Newer(_)) => Status::unavailable(error.to_string()),
            Error::Unreadable(BadRecord::Corrupt) => Status::data_loss(format!(
                "{error}; restore a backup, or start it afresh with `onereply discard`"
            )),
        }
    }
}

pub fn duration(
    field: &str,
    value: Option<prost_types::Duration>,
) -> Result<Option<Duration>, Refusal> {
    let convert = |value: prost_types::Duration| match (value.seconds.try_into(), value.nanos) {
        (Ok(seconds), nanos @ 0..1_000_000_000) => Ok(Duration::new(seconds, nanos as u32)),
        _ => Err(Refusal::Invalid(format!(
            "{field} must not be negative, and its nanos must be under a second"
        ))),
    };
    value.map(convert).transpose()
}

pub fn span(micros: i64) -> prost_types::Duration {
    prost_types::Duration {
        seconds: micros / 1_000_000,
        nanos: (micros % 1_000_000 * 1000) as i32,
    }
}

pub fn timestamp(time: Micros) -> Timestamp {
    let prost_types::Duration { seconds, nanos } = span(time as i64);
    Timestamp { seconds, nanos }
}

impl From<api::Content> for Content {
    fn from(content: api::Content) -> Self {
        Self {
            text: content.text,
            // A copy, since a slice would keep the whole frame in memory.
            data: content.data.to_vec(),
        }
    }
}

impl From<Content> for api::Content {
    fn from(content: Content) -> Self {
        Self {
            text: content.text,
            data: content.data.into(),
        }
    }
}

impl From<Message> for api::PendingMessage {
    fn from(message: Message) -> Self {
        Self {
            message_id: message.id,
            content: Some(message.content.into()),
            order: message.order,
            edit: message.edit,
            arrived_at: Some(timestamp(message.arrived_at)),
        }
    }
}

impl From<UnsentPart> for api::Part {
    fn from(part: UnsentPart) -> Self {
        Self {
            index: part.index,
            content: Some(part.content.into()),
            idempotency_key: part.idempotency_key,
            maybe_sent: part.maybe_sent,
        }
    }
}

pub fn each<T: Into<U>, U>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}

impl From<Turn> for api::Turn {
    fn from(turn: Turn) -> Self {
        Self {
            token: turn.token.encode(),
            bot: turn.token.name.bot().to_owned(),
            conversation: turn.token.name.conversation().to_owned(),
            version: turn.version,
            fence: turn.token.fence,
            messages: each(turn.messages),
            unsent: each(turn.unsent),
            sealed: turn.sealed,
            key: turn.key,
            attempt: turn.attempt,
            last_attempt: turn.last_attempt,
            expires_at: Some(timestamp(turn.expires_at)),
        }
    }
}

impl From<Acquired> for api::TryAcquireResponse {
    fn from(acquired: Acquired) -> Self {
        use api::AcquireOutcome as Outcome;
        let mut response = Self::default();
        let outcome = match acquired {
            Acquired::Turn(turn) => {
                response.turn = Some((*turn).into());
                Outcome::Acquired
            }
            Acquired::Idle => Outcome::Idle,
            Acquired::Paused => Outcome::Paused,
            Acquired::NotDue { retry_after } => {
                response.retry_after = Some(span(retry_after as i64));
                Outcome::NotDue
            }
            Acquired::Held {
                retry_after,
                holder,
            } => {
                response.retry_after = Some(span(retry_after as i64));
                response.holder = holder;
                Outcome::Held
            }
        };
        response.set_outcome(outcome);
        response
    }
}

impl From<TurnStatus> for api::TurnStatus {
    fn from(status: TurnStatus) -> Self {
        match status {
            TurnStatus::Current => Self::Current,
            TurnStatus::Stale => Self::Stale,
            TurnStatus::Lost => Self::Lost,
            TurnStatus::Done => Self::Done,
        }
    }
}

impl From<Arrived> for api::ArriveResponse {
    fn from(arrived: Arrived) -> Self {
        let outcome = match arrived.accepted {
            true => api::ArriveOutcome::Accepted,
            false => api::ArriveOutcome::Duplicate,
        };
        Self {
            outcome: outcome.into(),
            version: arrived.version,
            due_at: arrived.due_at.map(timestamp),
        }
    }
}

impl From<Committed> for api::CommitResponse {
    fn from(committed: Committed) -> Self {
        let (outcome, unsent) = match committed {
            Committed::Yes { unsent } => (api::CommitOutcome::Committed, each(unsent)),
            Committed::Stale => (api::CommitOutcome::Stale, Vec::new()),
            Committed::Lost => (api::CommitOutcome::Lost, Vec::new()),
        };
        let outcome = outcome.into();
        Self { outcome, unsent }
    }
}

impl From<TurnStatus> for api::AckResponse {
    fn from(status: TurnStatus) -> Self {
        let status = api::TurnStatus::from(status).into();
        Self { status }
    }
}

pub fn arrive(request: api::ArriveRequest, limits: &Limits) -> Result<(Name, Arrive), Refusal> {
    let name = Name::checked(&request.bot, &request.conversation, limits)?;
    let policy = request.policy.unwrap_or_default();
    let arrive = Arrive {
        id: request.message_id,
        content: request.content.unwrap_or_default().into(),
        order: request.order,
        edit: request.edit,
        policy: PolicyRequest {
            debounce: duration("policy.debounce", policy.debounce)?,
            max_wait: duration("policy.max_wait", policy.max_wait)?,
            max_restarts: policy.max_restarts,
        },
    };
    Ok((name, arrive))
}

pub fn control(request: api::ControlRequest, limits: &Limits) -> Result<(Name, Control), Refusal> {
    use control_request::Action as Requested;
    let name = Name::checked(&request.bot, &request.conversation, limits)?;
    let action = match request.action {
        Some(Requested::Typing(_)) => Action::Typing,
        Some(Requested::Flush(_)) => Action::Flush,
        Some(Requested::Retract(retract)) => Action::Retract {
            id: retract.message_id,
        },
        Some(Requested::Pause(pause)) => Action::Pause {
            duration: duration("pause.duration", pause.duration)?,
        },
        Some(Requested::Resume(_)) => Action::Resume,
        Some(Requested::Discard(discard)) => Action::Discard {
            through_version: discard.through_version,
        },
        None => {
            let choices = "typing, flush, retract, pause, resume or discard";
            return Err(Refusal::Invalid(format!("action is required: {choices}")));
        }
    };
    let request_id = request.request_id;
    Ok((name, Control { request_id, action }))
}
