//! What a bot's webhook handlers call.

use std::{sync::Arc, time::Duration};

use onereply_proto::v1::{self, control_request::Action};
use tokio_util::sync::CancellationToken;

use crate::{Arrive, Builder, Control, Coordinator, Error, settings::Settings, to_proto};

/// A bot's handle on its sidecar. Clones share one connection, which closes with
/// the last of them. Conversation and message ids may be strings or numbers.
#[derive(Clone)]
pub struct Bot {
    pub(crate) calls: Coordinator,
    pub(crate) settings: Arc<Settings>,
    pub(crate) stopping: CancellationToken,
}

impl Bot {
    /// A bot with default settings: see [`Builder::build`]. `name` keeps bots that
    /// share a sidecar apart.
    pub fn new(name: impl Into<String>) -> Result<Self, Error> {
        Self::builder(name).build()
    }

    /// For settings other than the defaults.
    pub fn builder(name: impl Into<String>) -> Builder {
        Builder::new(name.into())
    }

    /// The seven calls themselves.
    pub fn calls(&self) -> &Coordinator {
        &self.calls
    }

    /// Stores a message. Await it before answering the webhook.
    pub fn arrive(
        &self,
        conversation: impl ToString,
        message_id: impl ToString,
        text: impl Into<String>,
    ) -> Arrive {
        let request = v1::ArriveRequest {
            bot: self.settings.name.clone(),
            conversation: conversation.to_string(),
            message_id: message_id.to_string(),
            content: Some(v1::Content {
                text: text.into(),
                ..Default::default()
            }),
            ..Default::default()
        };
        Arrive::new(self.calls.clone(), request)
    }

    /// Replaces an unanswered message. `edit` must rise with each edit; the
    /// platform's edit time will do.
    pub fn edit(
        &self,
        conversation: impl ToString,
        message_id: impl ToString,
        text: impl Into<String>,
        edit: u64,
    ) -> Arrive {
        self.arrive(conversation, message_id, text).edit(edit)
    }

    /// The user deleted a message.
    pub async fn retract(
        &self,
        conversation: impl ToString,
        message_id: impl ToString,
    ) -> Result<(), Error> {
        let message_id = message_id.to_string();
        let action = Action::Retract(v1::RetractAction { message_id });
        self.control(conversation.to_string(), action).await
    }

    /// The user is typing: restarts a running debounce timer.
    pub async fn typing(&self, conversation: impl ToString) -> Result<(), Error> {
        let action = Action::Typing(v1::TypingAction {});
        self.control(conversation.to_string(), action).await
    }

    /// Makes pending messages due now.
    pub fn flush(&self, conversation: impl ToString) -> Control {
        self.control(conversation.to_string(), Action::Flush(v1::FlushAction {}))
    }

    /// A human takes over, for `duration` or until [`Bot::resume`].
    pub fn pause(&self, conversation: impl ToString, duration: Option<Duration>) -> Control {
        let duration = duration.map(to_proto);
        let action = Action::Pause(v1::PauseAction { duration });
        self.control(conversation.to_string(), action)
    }

    /// Ends a pause.
    pub fn resume(&self, conversation: impl ToString) -> Control {
        let action = Action::Resume(v1::ResumeAction {});
        self.control(conversation.to_string(), action)
    }

    /// Drops unanswered messages and unsent parts, as for /stop. Messages accepted
    /// after `through_version` are spared.
    pub fn discard(&self, conversation: impl ToString, through_version: Option<u64>) -> Control {
        let action = Action::Discard(v1::DiscardAction { through_version });
        self.control(conversation.to_string(), action)
    }

    /// Makes this bot's workers drain and return, for good. Other calls still work.
    pub fn stop(&self) {
        self.stopping.cancel();
    }

    fn control(&self, conversation: String, action: Action) -> Control {
        let request = v1::ControlRequest {
            bot: self.settings.name.clone(),
            conversation,
            request_id: String::new(),
            action: Some(action),
        };
        Control::new(self.calls.clone(), request)
    }
}
