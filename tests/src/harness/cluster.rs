//! A store with its sidecars.

use std::{fmt, fs};

use onereply_checker::{Report, Settings};
use onereply_proto::v1::{
    ConversationState, DeadLetter, GetOverviewRequest, ListConversationsRequest,
    ListDeadLettersRequest, PauseAction, ResumeAction, control_request::Action,
};
use tempfile::TempDir;

use super::{Etcd, Sidecar, eventually};
use crate::{caller::Recorder, requests::control};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Store {
    Embedded,
    Etcd,
}

impl Store {
    pub const BOTH: [Self; 2] = [Self::Embedded, Self::Etcd];
}

impl fmt::Display for Store {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub struct Cluster {
    pub sidecars: Vec<Sidecar>,
    pub etcd: Option<Etcd>,
    /// The embedded store's.
    pub data_dir: TempDir,
}

impl Cluster {
    /// One sidecar on the embedded store, or two on one etcd member.
    pub async fn start(store: Store, flags: &[&str]) -> Self {
        Self::sized(store, 2, flags).await
    }

    /// `sidecars` counts only on etcd.
    pub async fn sized(store: Store, sidecars: usize, flags: &[&str]) -> Self {
        if store == Store::Etcd {
            return Self::on(Etcd::start(1).await, sidecars, flags).await;
        }
        let data_dir = TempDir::new().unwrap();
        let store = ["--data-dir", data_dir.path().to_str().unwrap()];
        let sidecars = vec![Sidecar::start(store.iter().chain(flags)).await];
        Self {
            sidecars,
            etcd: None,
            data_dir,
        }
    }

    pub async fn on(etcd: Etcd, sidecars: usize, flags: &[&str]) -> Self {
        let store = ["--etcd", &etcd.endpoints()];
        let sidecars = (0..sidecars).map(|_| Sidecar::new(store.iter().chain(flags)));
        Self::of(etcd, sidecars.collect()).await
    }

    /// Starts sidecars that were set up by hand, such as behind proxies.
    pub async fn of(etcd: Etcd, mut sidecars: Vec<Sidecar>) -> Self {
        sidecars
            .iter_mut()
            .for_each(|sidecar| sidecar.process.start());
        let data_dir = TempDir::new().unwrap();
        let mut cluster = Self {
            sidecars,
            etcd: Some(etcd),
            data_dir,
        };
        cluster.ready().await;
        cluster
    }

    pub async fn ready(&mut self) {
        for sidecar in &mut self.sidecars {
            sidecar.ready().await;
        }
    }

    /// Wraps round, so that one test fits any number of sidecars.
    pub fn sidecar(&self, index: usize) -> &Sidecar {
        &self.sidecars[index % self.sidecars.len()]
    }

    pub fn etcd(&mut self) -> &mut Etcd {
        self.etcd.as_mut().expect("a cluster on etcd")
    }

    /// SIGKILL for all of them at once, and then a new start.
    pub async fn restart_sidecars(&mut self) {
        self.sidecars
            .iter_mut()
            .for_each(|sidecar| sidecar.process.kill());
        self.sidecars
            .iter_mut()
            .for_each(|sidecar| sidecar.process.start());
        self.ready().await;
    }

    /// The size of the store's database file, in bytes.
    pub async fn file_size(&self) -> u64 {
        if let Some(etcd) = &self.etcd {
            let metrics = etcd.members[0].metrics().await;
            return metrics.sum("etcd_mvcc_db_total_size_in_bytes ").unwrap() as u64;
        }
        let files = fs::read_dir(&self.data_dir).unwrap();
        files
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum()
    }

    /// How many conversations are owed a turn, by the sidecar that knows of most.
    /// `None` while a sidecar cannot tell.
    pub async fn backlog(&self) -> Option<u64> {
        let mut most = 0;
        for sidecar in &self.sidecars {
            let overview = sidecar
                .admin()
                .get_overview(GetOverviewRequest {})
                .await
                .ok()?
                .into_inner();
            overview.store.filter(|store| store.healthy)?;
            let owed = overview
                .counts
                .iter()
                .filter(|c| c.state() != ConversationState::Dead);
            most = most.max(owed.map(|state| state.count).sum());
        }
        Some(most)
    }

    /// Waits until at least this many TryAcquire calls are open.
    pub async fn waiting_workers(&self, count: usize) {
        let enough = async || {
            let mut waiting = 0;
            for sidecar in &self.sidecars {
                let overview = sidecar
                    .admin()
                    .get_overview(GetOverviewRequest {})
                    .await
                    .ok()?;
                let mut sidecars = overview.into_inner().sidecars.into_iter();
                waiting += sidecars.find(|sidecar| sidecar.answering)?.waiting_workers;
            }
            (waiting as usize >= count).then_some(())
        };
        eventually("workers to wait", enough).await;
    }

    /// Waits until no conversation is owed anything, for as long as their number keeps falling.
    pub async fn settled(&self) {
        self.watches_caught_up().await;
        let mut lowest = u64::MAX;
        while lowest > 0 {
            let lower = async || self.backlog().await.filter(|backlog| *backlog < lowest);
            lowest = eventually(&format!("a backlog below {lowest}"), lower).await;
        }
    }

    /// Overviews come from watches. One that shows a new pause shows all earlier writes too.
    async fn watches_caught_up(&self) {
        let marker = format!("marker-{:x}", rand::random::<u64>());
        let steer = async |action| {
            let request = control(&marker, action);
            let call = async || {
                self.sidecar(0)
                    .coordinator()
                    .control(request.clone())
                    .await
                    .ok()
            };
            eventually("a write to succeed", call).await;
        };
        steer(Action::Pause(PauseAction::default())).await;
        let request = ListConversationsRequest {
            filter: marker.clone(),
            ..Default::default()
        };
        for sidecar in &self.sidecars {
            let shown = async || {
                let list = sidecar
                    .admin()
                    .list_conversations(request.clone())
                    .await
                    .ok()?;
                (list.into_inner().total == 1).then_some(())
            };
            eventually("a sidecar's watch to catch up", shown).await;
        }
        steer(Action::Resume(ResumeAction {})).await;
    }

    /// Checks what was recorded, together with the dead letters.
    pub async fn check(&self, recorder: &Recorder, settings: &Settings) -> Report {
        let letters = self.dead_letters().await;
        let mut history = recorder.history();
        letters
            .iter()
            .for_each(|letter| history.dead_letter(letter));
        history.check(settings)
    }

    /// The first 1,000.
    pub async fn dead_letters(&self) -> Vec<DeadLetter> {
        let request = ListDeadLettersRequest {
            limit: 1000,
            ..Default::default()
        };
        let response = self.sidecar(0).admin().list_dead_letters(request).await;
        response.unwrap().into_inner().dead_letters
    }
}
