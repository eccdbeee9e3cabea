//! Users who keep writing, editing and deleting, through a platform that redelivers.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use onereply_checker::{Op, Steer};
use onereply_client::Bot;
use rand::{random_range, random_ratio, seq::IndexedRandom};
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    caller::{Recorder, now},
    harness::{Cluster, in_time},
    hooks::{self, Journal},
    requests::ms,
};

/// How long a platform waits for its webhook, before it tries again through any sidecar.
const WEBHOOK_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Traffic {
    shared: Arc<Shared>,
    users: JoinSet<()>,
}

struct Shared {
    bots: Vec<Bot>,
    journal: Journal,
    confirmed: AtomicUsize,
    stop: CancellationToken,
}

impl Traffic {
    /// Each user writes up to twenty messages a second.
    pub fn start(cluster: &Cluster, recorder: &Recorder, users: usize) -> Self {
        let bots = cluster
            .sidecars
            .iter()
            .map(|s| hooks::bot("default", s).build().unwrap());
        let shared = Arc::new(Shared {
            bots: bots.collect(),
            journal: Journal::into_history(recorder, "default"),
            confirmed: AtomicUsize::new(0),
            stop: CancellationToken::new(),
        });
        let users = (0..users).map(|user| shared.clone().user(user)).collect();
        Self { shared, users }
    }

    /// Distinct messages that a sidecar has confirmed.
    pub fn confirmed(&self) -> usize {
        self.shared.confirmed.load(Relaxed)
    }

    /// Returns once every message that was begun has been confirmed.
    pub async fn stop(self) {
        self.shared.stop.cancel();
        in_time("the last messages to be confirmed", self.users.join_all()).await;
    }
}

impl Shared {
    async fn user(self: Arc<Self>, user: usize) {
        for number in (0..).take_while(|_| !self.stop.is_cancelled()) {
            // Few ids to a conversation, so that the checker can demand that all are remembered.
            let (conversation, id) = (format!("{user}-{}", number / 30), number.to_string());
            self.deliver((&conversation, &id, 0)).await;
            self.confirmed.fetch_add(1, Relaxed);
            // Around the debounce and the model's time, so that messages meet turns in every state.
            sleep(ms(if random_ratio(4, 5) {
                random_range(0..30)
            } else {
                random_range(50..300)
            }))
            .await;
            match random_range(0..100) {
                0..10 => self.deliver((&conversation, &id, 0)).await,
                10..13 => self.deliver((&conversation, &id, 1)).await,
                13 => self.retract(&conversation, id).await,
                _ => {}
            }
        }
    }

    fn any_bot(&self) -> &Bot {
        self.bots.choose(&mut rand::rng()).unwrap()
    }

    async fn deliver(&self, message @ (conversation, id, _): (&str, &str, u64)) {
        // Now and then a message too large to be stored inline.
        let body = "x".repeat(if random_ratio(1, 200) { 20_000 } else { 100 });
        let call = || self.any_bot().arrive(conversation, id, &body);
        while !self.journal.arrive(call(), message, WEBHOOK_TIMEOUT).await {
            sleep(ms(50)).await;
        }
    }

    async fn retract(&self, conversation: &str, id: String) {
        let start = now();
        let result = timeout(WEBHOOK_TIMEOUT, self.any_bot().retract(conversation, &id)).await;
        let op = Op::Control {
            action: Steer::Retract { id },
            request_id: String::new(),
            answered: matches!(result, Ok(Ok(()))),
        };
        self.journal.record(conversation, start, op);
    }
}
