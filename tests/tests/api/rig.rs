//! A cluster with two callers, and short words for one conversation's calls.

pub use std::time::{Duration, Instant};
use std::{ops::Deref, time::SystemTime};

use onereply_checker::Settings;
pub use onereply_proto::v1::{control_request::Action, *};
use onereply_tests::caller::{Caller, Recorder, Transport};
pub use onereply_tests::{
    harness::{Sidecar, *},
    requests::*,
};
pub use tokio::{join, time::sleep};
pub use tonic::{Code, Status};

pub const CHAT: &str = "chat";
pub const NOW: Duration = Duration::ZERO;
pub const HOUR: Duration = Duration::from_secs(3600);

pub struct Rig {
    pub cluster: Cluster,
    pub recorder: Recorder,
    pub settings: Settings,
}

/// Makes calls about `CHAT`, and panics on errors.
#[derive(Clone)]
pub struct Client(Caller);

impl Deref for Client {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.0
    }
}

/// The two clients use different sidecars, if there are two. Unless `flags` say otherwise, there
/// is no debounce and no lease runs out.
pub async fn start(store: Store, flags: &[&str]) -> (Rig, Client, Client) {
    let unset = |default: &&str| {
        let (name, _) = default.split_once('=').unwrap();
        !flags.iter().any(|flag| flag.starts_with(name))
    };
    let defaults = ["--debounce=0s", "--ttl=10m"].into_iter().filter(unset);
    let flags = Vec::from_iter(defaults.chain(flags.iter().copied()));
    Rig::on(Cluster::start(store, &flags).await)
}

impl Rig {
    pub fn on(cluster: Cluster) -> (Self, Client, Client) {
        let rig = Self {
            cluster,
            recorder: Recorder::default(),
            settings: Settings::default(),
        };
        let (first, second) = rig.clients();
        (rig, first, second)
    }

    /// On new connections.
    pub fn clients(&self) -> (Client, Client) {
        (
            self.client(0, Transport::Unary),
            self.client(1, Transport::Unary),
        )
    }

    pub fn client(&self, sidecar: usize, transport: Transport) -> Client {
        Client(
            self.recorder
                .caller(self.cluster.sidecar(sidecar), transport),
        )
    }

    /// kill -9 for every sidecar, so that what follows comes from the store.
    pub async fn restart(&mut self) -> (Client, Client) {
        self.cluster.restart_sidecars().await;
        self.clients()
    }

    pub async fn show(&self) -> GetConversationResponse {
        let request = GetConversationRequest {
            conversation: CHAT.into(),
            ..Default::default()
        };
        let response = self
            .cluster
            .sidecar(0)
            .admin()
            .get_conversation(request)
            .await;
        response.unwrap().into_inner()
    }

    /// All work must be done, and all six promises kept.
    pub async fn finish(self) {
        self.cluster
            .check(&self.recorder, &self.settings)
            .await
            .assert_ok();
    }
}

impl Client {
    pub async fn say(&self, id: &str) -> ArriveResponse {
        self.accept(message(CHAT, id)).await
    }

    pub async fn accept(&self, request: ArriveRequest) -> ArriveResponse {
        let response = self.arrive(request).await.unwrap();
        assert_eq!(response.outcome(), ArriveOutcome::Accepted);
        response
    }

    pub async fn repeat(&self, request: ArriveRequest) -> ArriveResponse {
        let response = self.arrive(request).await.unwrap();
        assert_eq!(response.outcome(), ArriveOutcome::Duplicate);
        response
    }

    /// Waits for the next turn.
    pub async fn turn(&self) -> Turn {
        self.turn_for(acquire(CHAT, HOUR)).await
    }

    pub async fn turn_with_ttl(&self, ttl: Duration) -> Turn {
        self.turn_for(TryAcquireRequest {
            ttl: wire(ttl),
            ..acquire(CHAT, HOUR)
        })
        .await
    }

    pub async fn turn_for(&self, request: TryAcquireRequest) -> Turn {
        let response = in_time("a turn", self.try_acquire(request)).await.unwrap();
        assert_eq!(response.outcome(), AcquireOutcome::Acquired);
        response.turn.unwrap()
    }

    /// A TryAcquire that does not wait.
    pub async fn peek(&self) -> AcquireOutcome {
        self.try_acquire(acquire(CHAT, NOW))
            .await
            .unwrap()
            .outcome()
    }

    pub async fn status(&self, turn: &Turn) -> TurnStatus {
        self.check_version(turn, NOW, false).await.unwrap().status()
    }

    /// One long poll, which only a change of the turn ends in time.
    pub async fn watch(&self, turn: &Turn) -> TurnStatus {
        let poll = self.check_version(turn, HOUR, false);
        in_time("a turn to change", poll).await.unwrap().status()
    }

    pub async fn seal(&self, turn: &Turn) -> TurnStatus {
        in_time("a seal", self.check_version(turn, HOUR, true))
            .await
            .unwrap()
            .status()
    }

    /// Commits with no outbox.
    pub async fn end(&self, turn: &Turn) -> CommitOutcome {
        self.commit(turn, &[]).await.unwrap().outcome()
    }

    /// Commits these parts, and returns them as they are to be sent.
    pub async fn reply(&self, turn: &Turn, parts: &[&str]) -> Vec<Part> {
        let outbox = Vec::from_iter(parts.iter().copied().map(text));
        let response = self.commit(turn, &outbox).await.unwrap();
        assert_eq!(response.outcome(), CommitOutcome::Committed);
        response.unsent
    }

    pub async fn sent(&self, turn: &Turn, count: u32) -> TurnStatus {
        self.ack(turn, count).await.unwrap().status()
    }

    /// Takes the next turn, which must hold these messages, and commits it.
    pub async fn answer(&self, expected: &[&str]) -> Turn {
        let turn = self.turn().await;
        assert_eq!(ids(&turn), expected);
        assert_eq!(self.end(&turn).await, CommitOutcome::Committed);
        turn
    }

    pub async fn give_back(&self, turn: &Turn) {
        self.release(turn, None, None).await.unwrap();
    }

    pub async fn fail(&self, turn: &Turn, error: &str, permanent: bool) {
        let failure = Failure {
            message: error.into(),
            permanent,
        };
        self.release(turn, Some(failure), None).await.unwrap();
    }

    /// Returns the version.
    pub async fn steer(&self, action: Action) -> u64 {
        self.control(control(CHAT, action)).await.unwrap().version
    }
}

pub const FLUSH: Action = Action::Flush(FlushAction {});
pub const TYPING: Action = Action::Typing(TypingAction {});
pub const PAUSE: Action = Action::Pause(PauseAction { duration: None });
pub const RESUME: Action = Action::Resume(ResumeAction {});
pub const DISCARD: Action = Action::Discard(DiscardAction {
    through_version: None,
});

pub fn retract(id: &str) -> Action {
    Action::Retract(RetractAction {
        message_id: id.into(),
    })
}

pub fn edit(id: &str, edit: u64, new_text: &str) -> ArriveRequest {
    ArriveRequest {
        edit,
        content: Some(text(new_text)),
        ..message(CHAT, id)
    }
}

pub fn texts(turn: &Turn) -> Vec<&str> {
    turn.messages
        .iter()
        .map(|message| &*message.content.as_ref().unwrap().text)
        .collect()
}

pub fn time(timestamp: Option<prost_types::Timestamp>) -> SystemTime {
    timestamp.expect("a time").try_into().unwrap()
}

/// Runs `action` once `poll` has had time to start waiting. Either order must give the same result.
pub async fn during<T>(poll: impl Future<Output = T>, action: impl Future) -> T {
    let later = async {
        sleep(ms(200)).await;
        action.await
    };
    join!(poll, later).0
}

/// The error must have this code and mention each of `words`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Status>, code: Code, words: &[&str]) {
    let Err(status) = result else {
        panic!("accepted, though {words:?} should be refused")
    };
    assert_eq!(status.code(), code, "{status}");
    assert!(
        words.iter().all(|word| status.message().contains(word)),
        "{words:?}: {status}"
    );
}
