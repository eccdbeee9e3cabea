//! Workers on the bare API, whose every call is recorded.

use std::{sync::Arc, time::Duration};

use onereply_proto::v1::{TryAcquireRequest, Turn, TurnStatus};
use tokio::{task::JoinSet, time::sleep};
use tokio_util::sync::CancellationToken;

use super::{Routes, persist};
use crate::{
    harness::{Cluster, in_time},
    requests::{acquire, text},
};

const POLL: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Workers {
    pub bot: String,
    pub count: usize,
    /// How long a reply takes to write. A turn that goes stale meanwhile is cut short.
    pub model: Duration,
}

impl Default for Workers {
    fn default() -> Self {
        Self {
            bot: String::new(),
            count: 64,
            model: Duration::ZERO,
        }
    }
}

/// Running workers. Dropping them abandons their turns.
pub struct Crew {
    tasks: JoinSet<()>,
    stop: CancellationToken,
}

impl Workers {
    pub fn start(&self, routes: Routes) -> Crew {
        self.start_with(routes, |_| {})
    }

    /// `answered` sees each turn whose reply was acknowledged.
    pub fn start_with(
        &self,
        routes: Routes,
        answered: impl Fn(&Turn) + Send + Sync + 'static,
    ) -> Crew {
        let (stop, answered) = (CancellationToken::new(), Arc::new(answered));
        let tasks = (0..self.count).map(|task| {
            let worker = Worker {
                settings: self.clone(),
                routes: routes.clone(),
                task,
            };
            let (stop, answered) = (stop.child_token(), answered.clone());
            async move {
                while let Some(turn) = stop.run_until_cancelled(worker.next_turn()).await {
                    if worker.answer(&turn).await {
                        answered(&turn);
                    }
                }
            }
        });
        Crew {
            tasks: tasks.collect(),
            stop,
        }
    }
}

impl Crew {
    /// Returns once the sidecars hold a long poll for each worker.
    pub async fn all_waiting(&self, cluster: &Cluster) {
        cluster.waiting_workers(self.tasks.len()).await;
    }

    /// Lets running turns finish. Call it once nothing more is due.
    pub async fn stop(self) {
        self.stop.cancel();
        in_time("workers to finish", self.tasks.join_all()).await;
    }
}

struct Worker {
    settings: Workers,
    routes: Routes,
    task: usize,
}

impl Worker {
    async fn next_turn(&self) -> Turn {
        let request = || TryAcquireRequest {
            bot: self.settings.bot.clone(),
            ..acquire("", POLL)
        };
        loop {
            let response = persist(|| self.routes.pick(self.task).try_acquire(request())).await;
            if let Some(turn) = response.turn {
                return turn;
            }
        }
    }

    async fn answer(&self, turn: &Turn) -> bool {
        let caller = || self.routes.pick(self.task);
        if turn.unsent.is_empty() && !self.generate(turn).await {
            persist(|| caller().release(turn, None, None)).await;
            return false;
        }
        let outbox = [text(format!("the reply of turn {}", turn.fence))];
        let mut status = TurnStatus::Lost;
        for part in persist(|| caller().commit(turn, &outbox)).await.unsent {
            status = persist(|| caller().ack(turn, part.index + 1))
                .await
                .status();
        }
        status == TurnStatus::Done
    }

    /// Returns whether the model finished before the turn stopped being current.
    async fn generate(&self, turn: &Turn) -> bool {
        let check = || self.routes.pick(self.task).check_version(turn, POLL, false);
        let watch = async { while persist(check).await.status() == TurnStatus::Current {} };
        self.settings.model.is_zero()
            || tokio::select! {
                () = sleep(self.settings.model) => true,
                () = watch => false,
            }
    }
}
