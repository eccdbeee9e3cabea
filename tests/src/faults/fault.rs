//! Each fault, and how it ends.

use std::time::Duration;

use super::Stage;
use crate::{
    harness::{Link, Process},
    requests::ms,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KillWorker,
    FreezeWorker,
    KillSidecar,
    FreezeSidecar,
    /// A sidecar's connections to etcd are closed.
    CutOffSidecar,
    /// A sidecar's writes reach etcd only when the fault ends.
    DelayWrites,
    /// A sidecar's writes reach etcd, but the answers are lost.
    LoseAnswers,
    /// etcd compacts the history that a cut-off sidecar has missed.
    CompactBehindWatch,
    /// SIGTERM.
    DrainSidecar,
    KillLeader,
    FreezeLeader,
    /// One endpoint accepts connections and never answers.
    SilentEndpoint,
    LoseQuorum,
    KillEverything,
}

#[must_use]
pub struct Injected {
    fault: Fault,
    victim: usize,
}

impl Fault {
    /// Long enough for the leases of workers, sidecars or the etcd leader to run out.
    pub fn duration(self) -> Duration {
        match self {
            Self::DrainSidecar | Self::KillEverything => ms(500),
            Self::KillWorker | Self::FreezeWorker | Self::KillLeader | Self::FreezeLeader => {
                ms(3000)
            }
            Self::LoseQuorum => ms(30_000),
            _ => ms(8000),
        }
    }

    /// Whether what is left standing can go on answering.
    pub fn is_partial(self) -> bool {
        !matches!(self, Self::LoseQuorum | Self::KillEverything)
    }
}

impl Stage {
    /// Faults may overlap if one hits a worker, one a sidecar and one etcd.
    pub async fn inject(&mut self, fault: Fault) -> Injected {
        let victim = match fault {
            Fault::KillLeader | Fault::FreezeLeader | Fault::LoseQuorum => {
                self.cluster.etcd().leader().await
            }
            _ => rand::random_range(0..3),
        };
        match fault {
            Fault::KillWorker => self.workers[victim].kill(),
            Fault::FreezeWorker => self.workers[victim].freeze(),
            Fault::KillSidecar => self.sidecar(victim).kill(),
            Fault::FreezeSidecar => self.sidecar(victim).freeze(),
            Fault::CutOffSidecar | Fault::CompactBehindWatch => {
                self.set_links_from(victim, Link::Cut)
            }
            Fault::DelayWrites => self.set_links_from(victim, Link::BlackHole),
            Fault::LoseAnswers => self.set_links_from(victim, Link::Mute),
            Fault::DrainSidecar => self.sidecar(victim).terminate(),
            Fault::KillLeader => self.member(victim).kill(),
            Fault::FreezeLeader => self.member(victim).freeze(),
            Fault::SilentEndpoint => self.set_links_to(victim, Link::BlackHole),
            Fault::LoseQuorum => (victim..victim + 2).for_each(|index| self.member(index).kill()),
            Fault::KillEverything => (0..3).for_each(|index| {
                self.workers[index].kill();
                self.sidecar(index).kill();
                self.member(index).kill();
            }),
        }
        Injected { fault, victim }
    }

    /// When faults overlap, heal etcd's first.
    pub async fn heal(&mut self, Injected { fault, victim }: Injected) {
        match fault {
            Fault::KillWorker => self.workers[victim].start(),
            Fault::FreezeWorker => self.workers[victim].thaw(),
            Fault::KillSidecar => self.sidecar(victim).start(),
            Fault::FreezeSidecar => self.sidecar(victim).thaw(),
            Fault::CutOffSidecar | Fault::DelayWrites => self.set_links_from(victim, Link::Up),
            Fault::LoseAnswers => {
                self.set_links_from(victim, Link::Cut);
                tokio::time::sleep(ms(100)).await;
                self.set_links_from(victim, Link::Up);
            }
            Fault::CompactBehindWatch => {
                self.cluster.etcd().compact().await;
                self.set_links_from(victim, Link::Up);
            }
            Fault::DrainSidecar => {
                assert!(self.sidecar(victim).exited().await.success());
                self.sidecar(victim).start();
            }
            Fault::KillLeader => self.member(victim).start(),
            Fault::FreezeLeader => self.member(victim).thaw(),
            Fault::SilentEndpoint => self.set_links_to(victim, Link::Up),
            Fault::LoseQuorum => (victim..victim + 2).for_each(|index| self.member(index).start()),
            Fault::KillEverything => {
                (0..3).for_each(|index| self.sidecar(index).start());
                (0..3).for_each(|index| self.member(index).start());
                // A worker that never reaches its sidecar gives up.
                self.cluster.ready().await;
                self.workers.iter_mut().for_each(Process::start);
            }
        }
    }

    /// Waits until every etcd member and sidecar serves again.
    pub async fn recovered(&mut self) {
        if let Some(etcd) = &mut self.cluster.etcd {
            etcd.ready().await;
        }
        self.cluster.ready().await;
    }

    fn sidecar(&mut self, index: usize) -> &mut Process {
        let count = self.cluster.sidecars.len();
        &mut self.cluster.sidecars[index % count].process
    }

    fn member(&mut self, index: usize) -> &mut Process {
        &mut self.cluster.etcd().members[index % 3].process
    }

    fn set_links_from(&self, sidecar: usize, link: Link) {
        self.links[sidecar].iter().for_each(|proxy| proxy.set(link));
    }

    fn set_links_to(&self, member: usize, link: Link) {
        self.links
            .iter()
            .for_each(|proxies| proxies[member].set(link));
    }
}
