//! A running sidecar: the index of active conversations, deadlines, long polls and the
//! retention sweep. It submits commands to the engine and decides nothing.

mod board;
mod census;
mod cluster;
mod index;
mod offers;
mod polls;
mod presence;
mod sweep;
mod sync;
mod timers;

pub use board::Board;
pub use cluster::{Peer, bot_digest};
pub use polls::TurnRequest;

use std::{sync::Arc, time::Duration};

use futures::{
    TryFutureExt,
    future::{Either, ready},
};
use rand::{RngCore, rngs::StdRng};
use tokio::{sync::SetOnce, task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    clock::Clock,
    engine::{Engine, Error},
    layout::{BadRecord, Keys},
    metrics::Metrics,
    rules::{Command, Limits, Name, Settings},
    store::{Store, batcher::Batcher},
};

/// How long a call waits for a sidecar that has not yet reached its store.
const STARTUP_PATIENCE: Duration = Duration::from_secs(3);

pub struct Setup {
    pub settings: Settings,
    pub keys: Keys,
    pub store: Arc<dyn Store>,
    pub clock: Clock,
    pub random: StdRng,
    /// How operators know this sidecar.
    pub name: String,
    pub address: String,
}

pub struct Runtime {
    pub engine: Arc<Engine>,
    pub board: Arc<Board>,
    pub metrics: Arc<Metrics>,
    /// Set after the first sync, or on finding data that this sidecar cannot read.
    startup: SetOnce<Result<(), BadRecord>>,
    draining: CancellationToken,
}

impl Runtime {
    /// The background work runs until the returned set is dropped.
    pub fn start(mut setup: Setup) -> (Arc<Self>, JoinSet<()>) {
        let metrics = Arc::new(Metrics::default());
        let batcher = Arc::new(Batcher::start(setup.store, metrics.clone()));
        let sidecar = setup.random.next_u64();
        let cluster = cluster::Cluster::new(sidecar, setup.name, setup.address, setup.clock);
        let board = Arc::new(Board::new(
            cluster,
            setup.clock,
            batcher.clone(),
            metrics.clone(),
        ));
        let identity = (sidecar, setup.clock, setup.random);
        let runtime = Arc::new(Self {
            engine: Engine::new(setup.settings, setup.keys, identity, batcher, board.clone()),
            board,
            metrics,
            startup: SetOnce::new(),
            draining: CancellationToken::new(),
        });
        let mut tasks = JoinSet::new();
        tasks.spawn(runtime.clone().stay_in_sync());
        tasks.spawn(runtime.clone().run_timers());
        tasks.spawn(runtime.clone().stay_present());
        tasks.spawn(runtime.clone().probe_store());
        tasks.spawn(runtime.clone().sweep_forever());
        (runtime, tasks)
    }

    pub fn limits(&self) -> &Limits {
        &self.engine.settings.limits
    }

    pub fn store(&self) -> &dyn Store {
        self.engine.batcher.store()
    }

    /// Submits the command at once if it can, so that what waits for the answer is small.
    pub fn call<C: Command>(
        &self,
        name: &Name,
        command: C,
    ) -> impl Future<Output = Result<C::Answer, Error>> + Send + use<'_, C> {
        if !self.is_synced() {
            let name = name.clone();
            return Either::Left(Box::pin(async move {
                self.await_startup().await?;
                self.engine.submit(&name, command)?.await
            }));
        }
        Either::Right(ready(self.engine.submit(name, command)).try_flatten())
    }

    /// Ends once the first sync is done, or with why this sidecar cannot serve its store.
    pub async fn started(&self) -> Result<(), BadRecord> {
        self.startup.wait().await.clone()
    }

    pub async fn await_startup(&self) -> Result<(), Error> {
        if self.is_synced() {
            return Ok(());
        }
        match Box::pin(timeout(STARTUP_PATIENCE, self.started())).await {
            Ok(Ok(())) => Ok(()),
            _ => Err(Error::Unavailable(self.problem().unwrap_or_default())),
        }
    }

    fn is_synced(&self) -> bool {
        self.startup.get() == Some(&Ok(()))
    }

    /// Why calls cannot succeed at present.
    pub fn problem(&self) -> Option<String> {
        let startup = match self.startup.get() {
            Some(Ok(())) => None,
            None => Some(format!(
                "still connecting to {}",
                self.store().report().location
            )),
            Some(Err(bad)) => Some(format!("the store {bad}")),
        };
        self.engine.batcher.health().problem().or(startup)
    }

    pub fn is_ready(&self) -> bool {
        !self.draining.is_cancelled() && self.problem().is_none()
    }

    /// Ends every long poll, now and from now on. Running turns stay valid.
    pub fn drain(&self) {
        self.draining.cancel();
    }

    pub fn draining(&self) -> &CancellationToken {
        &self.draining
    }
}
