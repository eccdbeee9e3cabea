//! Records calls from the API's own types. `None` for a response means an unknown outcome:
//! any error but a refusal, or no answer at all. Do not record refused calls.

use onereply_proto::v1::{self as api, control_request::Action};

use crate::{Arrival, CommitResult, Digest, History, Offer, Op, Part, Status, Steer, Time};

type Span = (Time, Time);

impl History {
    pub fn arrive(
        &mut self,
        span: Span,
        request: &api::ArriveRequest,
        response: Option<&api::ArriveResponse>,
    ) {
        let op = Op::Arrive {
            id: request.message_id.clone(),
            edit: request.edit,
            outcome: match response.map(api::ArriveResponse::outcome) {
                Some(api::ArriveOutcome::Accepted) => Arrival::Accepted,
                Some(api::ArriveOutcome::Duplicate) => Arrival::Duplicate,
                _ => Arrival::Unknown,
            },
            version: response.map(|response| response.version),
            max_restarts: request.policy.and_then(|policy| policy.max_restarts),
        };
        self.push(&request.bot, &request.conversation, span, op);
    }

    pub fn acquire(&mut self, span: Span, turn: &api::Turn) {
        let messages = turn.messages.iter();
        let offer = Offer {
            fence: turn.fence,
            version: turn.version,
            key: turn.key.clone(),
            sealed: turn.sealed,
            messages: messages.map(|m| (m.message_id.clone(), m.edit)).collect(),
            unsent: turn.unsent.iter().map(Part::from).collect(),
        };
        self.push_for(turn, span, Op::Acquire(offer));
    }

    pub fn check_version(
        &mut self,
        span: Span,
        turn: &api::Turn,
        seal: bool,
        response: Option<&api::CheckVersionResponse>,
    ) {
        let (fence, status) = (turn.fence, status(response.map(|r| r.status())));
        self.push_for(
            turn,
            span,
            Op::Check {
                fence,
                seal,
                status,
            },
        );
    }

    pub fn commit(
        &mut self,
        span: Span,
        turn: &api::Turn,
        outbox: &[api::Content],
        response: Option<&api::CommitResponse>,
    ) {
        let op = Op::Commit {
            fence: turn.fence,
            outbox: outbox.iter().map(Digest::from).collect(),
            outcome: match response.map(api::CommitResponse::outcome) {
                Some(api::CommitOutcome::Committed) => CommitResult::Committed,
                Some(api::CommitOutcome::Stale) => CommitResult::Stale,
                Some(api::CommitOutcome::Lost) => CommitResult::Lost,
                _ => CommitResult::Unknown,
            },
            unsent: response
                .iter()
                .flat_map(|r| &r.unsent)
                .map(Part::from)
                .collect(),
        };
        self.push_for(turn, span, op);
    }

    pub fn ack(
        &mut self,
        span: Span,
        turn: &api::Turn,
        sent_count: u32,
        response: Option<&api::AckResponse>,
    ) {
        let (fence, status) = (turn.fence, status(response.map(|r| r.status())));
        self.push_for(
            turn,
            span,
            Op::Ack {
                fence,
                sent_count,
                status,
            },
        );
    }

    /// For a Release or RevokeLease that was answered.
    pub fn release(&mut self, span: Span, turn: &api::Turn) {
        self.push_for(turn, span, Op::Release { fence: turn.fence });
    }

    pub fn control(&mut self, span: Span, request: &api::ControlRequest, answered: bool) {
        let action = match &request.action {
            Some(Action::Retract(retract)) => Steer::Retract {
                id: retract.message_id.clone(),
            },
            Some(Action::Pause(_)) => Steer::Pause,
            Some(Action::Discard(discard)) => Steer::Discard {
                through_version: discard.through_version,
            },
            _ => return,
        };
        let request_id = request.request_id.clone();
        let op = Op::Control {
            action,
            request_id,
            answered,
        };
        self.push(&request.bot, &request.conversation, span, op);
    }

    pub fn dead_letter(&mut self, letter: &api::DeadLetter) {
        let op = Op::DeadLetter {
            letter: letter.id,
            messages: letter.messages,
            unsent_parts: letter.unsent_parts,
        };
        self.push(&letter.bot, &letter.conversation, (0, 0), op);
    }

    fn push_for(&mut self, turn: &api::Turn, span: Span, op: Op) {
        self.push(&turn.bot, &turn.conversation, span, op);
    }
}

fn status(status: Option<api::TurnStatus>) -> Status {
    match status {
        Some(api::TurnStatus::Current) => Status::Current,
        Some(api::TurnStatus::Stale) => Status::Stale,
        Some(api::TurnStatus::Lost) => Status::Lost,
        Some(api::TurnStatus::Done) => Status::Done,
        _ => Status::Unknown,
    }
}

impl From<&api::Content> for Digest {
    fn from(content: &api::Content) -> Self {
        Self::of((&content.text, &content.data))
    }
}

impl From<&api::Part> for Part {
    fn from(part: &api::Part) -> Self {
        Self {
            index: part.index,
            content: part
                .content
                .as_ref()
                .unwrap_or(&api::Content::default())
                .into(),
            idempotency_key: Digest::of(&part.idempotency_key),
            maybe_sent: part.maybe_sent,
        }
    }
}
