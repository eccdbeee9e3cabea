//! Plays the bot `shop`, to bring conversations into each state that an operator can meet.

use onereply_proto::{
    connect::Connection,
    v1::{coordinator_service_client::CoordinatorServiceClient, *},
};
use onereply_tests::{
    harness::{PATIENCE, Sidecar},
    requests::{acquire, debounce, message, ms, text, wire},
};

pub const BOT: &str = "shop";
pub const HOLDER: &str = "web-7:41";
pub const BODY: &str = "my card is 4242";
pub const ERROR: &str = "the model is down";
/// Would clear the screen, retitle the window, start a new line and reverse the text.
pub const HOSTILE: &str = "\x1b[2J\x1b]2;owned\x07\r\n\u{9b}\u{202e}!";
/// Timers and leases that outlast any test.
pub const FLAGS: &[&str] = &[
    "--debounce",
    "1h",
    "--ttl",
    "1h",
    "--backoff",
    "1h",
    "--max-backoff",
    "1h",
];

pub struct Stage {
    calls: CoordinatorServiceClient<Connection>,
    pub bot: &'static str,
    /// The holder, the body of each message, and the error of each failure.
    pub words: [&'static str; 3],
}

impl Stage {
    pub fn new(sidecar: &Sidecar) -> Self {
        Self {
            calls: sidecar.coordinator(),
            bot: BOT,
            words: [HOLDER, BODY, ERROR],
        }
    }

    async fn arrive(&self, conversation: &str, policy: Option<Policy>) {
        let request = ArriveRequest {
            bot: self.bot.into(),
            content: Some(text(self.words[1])),
            policy,
            ..message(conversation, &rand::random::<u64>().to_string())
        };
        self.calls.clone().arrive(request).await.unwrap();
    }

    pub async fn waiting(&self, conversation: &str) {
        self.arrive(conversation, None).await;
    }

    pub async fn due(&self, conversation: &str) {
        self.arrive(conversation, debounce(ms(0))).await;
    }

    /// Takes the turn of a conversation that is due.
    pub async fn take(&self, conversation: &str) -> Turn {
        let request = TryAcquireRequest {
            bot: self.bot.into(),
            holder: self.words[0].into(),
            ..acquire(conversation, PATIENCE)
        };
        let answer = self.calls.clone().try_acquire(request).await.unwrap();
        answer.into_inner().turn.expect("a turn")
    }

    pub async fn generating(&self, conversation: &str) -> Turn {
        self.due(conversation).await;
        self.take(conversation).await
    }

    pub async fn status(&self, turn: &Turn) -> TurnStatus {
        let request = CheckVersionRequest {
            token: turn.token.clone(),
            ..Default::default()
        };
        let answer = self.calls.clone().check_version(request).await;
        answer.unwrap().into_inner().status()
    }

    /// Commits a reply of three parts and sends `sent_count` of them.
    pub async fn sending(&self, conversation: &str, sent_count: u32) -> Turn {
        let turn = self.generating(conversation).await;
        let (mut calls, token) = (self.calls.clone(), turn.token.clone());
        let outbox = ["one", "two", "three"].map(text).into();
        calls
            .commit(CommitRequest {
                token: token.clone(),
                outbox,
            })
            .await
            .unwrap();
        calls.ack(AckRequest { token, sent_count }).await.unwrap();
        turn
    }

    pub async fn fail(&self, turn: Turn, permanent: bool) {
        let request = ReleaseRequest {
            token: turn.token,
            failure: Some(Failure {
                message: self.words[2].into(),
                permanent,
            }),
            retry_after: None,
        };
        self.calls.clone().release(request).await.unwrap();
    }

    pub async fn dead(&self, conversation: &str) {
        self.fail(self.generating(conversation).await, true).await;
    }

    pub async fn paused(&self, conversation: &str) {
        self.waiting(conversation).await;
        let duration = wire(ms(7_200_000));
        let request = ControlRequest {
            bot: self.bot.into(),
            conversation: conversation.into(),
            action: Some(control_request::Action::Pause(PauseAction { duration })),
            ..Default::default()
        };
        self.calls.clone().control(request).await.unwrap();
    }

    /// One conversation in each state, named `c-` and the state.
    pub async fn every_state(&self) {
        self.waiting("c-waiting").await;
        self.due("c-due").await;
        self.generating("c-generating").await;
        self.sending("c-sending", 1).await;
        self.fail(self.generating("c-backoff").await, false).await;
        self.paused("c-paused").await;
        self.dead("c-dead").await;
        self.sending("c-idle", 3).await;
    }

    /// A conversation with a dead letter and a running turn, in which every text is `HOSTILE`.
    pub async fn hostile(sidecar: &Sidecar) {
        let stage = Self {
            bot: HOSTILE,
            words: [HOSTILE; 3],
            ..Self::new(sidecar)
        };
        stage.dead(HOSTILE).await;
        stage.generating(HOSTILE).await;
    }
}
