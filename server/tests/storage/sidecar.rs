//! A sidecar in this process, on a given store and clock.

use std::sync::Arc;

use onereply::{
    clock::Clock,
    grpc::{Admin, Calls},
    layout::Keys,
    rules::{Micros, Settings},
    runtime::{Runtime, Setup},
};
use onereply_proto::v1::{admin_service_server::AdminService, control_request::Action, *};
use onereply_tests::{harness::PATIENCE, requests::*};
use rand::{SeedableRng, rngs::StdRng};
use tokio::task::JoinSet;
use tonic::Request;

use crate::backends::Backend;

pub const START: Micros = 1_800_000_000_000_000;

pub fn keys() -> Keys {
    Keys::new(onereply::app::DEFAULT_PREFIX)
}

pub struct Sidecar {
    pub calls: Arc<Calls>,
    tasks: JoinSet<()>,
}

impl Sidecar {
    pub fn start(backend: &Backend, now: Micros) -> Self {
        let (runtime, tasks) = Runtime::start(Setup {
            settings: Settings {
                debounce: ms(0),
                ttl: ms(3_600_000),
                ..Settings::DEFAULT
            },
            keys: keys(),
            store: backend.store.clone(),
            clock: Clock::starting_at(now),
            random: StdRng::from_os_rng(),
            name: "sidecar".into(),
            address: String::new(),
        });
        let calls = Calls::new(runtime);
        Self { calls, tasks }
    }

    pub async fn stop(mut self) {
        self.tasks.shutdown().await;
        self.calls.runtime.store().leave().await;
    }

    pub async fn arrive(&self, request: ArriveRequest) -> ArriveOutcome {
        self.calls.arrive(request).await.unwrap().outcome()
    }

    pub async fn control(&self, conversation: &str, request_id: &str, action: Action) {
        let request = ControlRequest {
            request_id: request_id.into(),
            ..control(conversation, action)
        };
        self.calls.control(request).await.unwrap();
    }

    pub async fn turn(&self, conversation: &str) -> Turn {
        let never = std::future::pending();
        let answer = self
            .calls
            .try_acquire(acquire(conversation, PATIENCE), never)
            .await;
        answer.unwrap().turn.expect("a turn")
    }

    pub async fn commit(&self, token: &str, parts: &[&str]) -> Vec<Part> {
        let request = CommitRequest {
            token: token.into(),
            outbox: parts.iter().copied().map(text).collect(),
        };
        let answer = self.calls.commit(request).await.unwrap();
        assert_eq!(answer.outcome(), CommitOutcome::Committed);
        answer.unsent
    }

    pub fn admin(&self) -> Admin {
        Admin(self.calls.runtime.clone())
    }

    pub async fn show(&self, conversation: &str) -> GetConversationResponse {
        let request = Request::new(GetConversationRequest {
            conversation: conversation.into(),
            ..Default::default()
        });
        self.admin()
            .get_conversation(request)
            .await
            .unwrap()
            .into_inner()
    }
}
