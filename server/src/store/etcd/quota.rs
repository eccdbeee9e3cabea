//! Keeps etcd under its quota. etcd keeps every old value until someone compacts it,
//! but that history may belong to others too, so it goes only as the quota comes near.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use etcd_client::{AlarmAction, AlarmOptions, AlarmType, CompactionOptions, Error};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use super::{
    EtcdOptions,
    members::{Members, describe},
    wire,
};
use crate::store::{Key, Report, Revision};

const CHECK_EVERY: Duration = Duration::from_secs(1);
const MAINTENANCE_TIMEOUT: Duration = Duration::from_secs(10 * 60);

pub struct Quota {
    bytes: u64,
    compaction: bool,
    scratch_key: Key,
    full: AtomicBool,
    spent_since_check: AtomicU64,
    check_early: Notify,
    report: Mutex<Report>,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    used: u64,
    quota: u64,
    revision: Revision,
    /// etcd has raised NOSPACE and takes no more puts.
    alarm: bool,
}

impl Reading {
    fn needs_compaction(self) -> bool {
        self.alarm || self.used > self.quota / 2
    }

    /// The last quarter is for running turns to finish in.
    fn is_full(self) -> bool {
        self.alarm || self.used > self.quota / 4 * 3
    }
}

impl Quota {
    pub fn new(options: &EtcdOptions, scratch_key: Key) -> Self {
        Self {
            bytes: options.quota,
            compaction: options.compaction,
            scratch_key,
            full: AtomicBool::new(false),
            spent_since_check: AtomicU64::new(0),
            check_early: Notify::new(),
            report: Mutex::default(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.full.load(Relaxed)
    }

    pub fn report(&self) -> Report {
        self.report.lock().clone()
    }

    /// Heavy writing brings the next check forward.
    pub fn spend(&self, bytes: usize) {
        if self.spent_since_check.fetch_add(bytes as u64, Relaxed) > self.bytes / 128 {
            self.check_early.notify_one();
        }
    }

    /// Measuring goes on during a compaction, which can take minutes.
    pub async fn keep_down(self: Arc<Self>, members: Arc<Members>) {
        let (readings, latest) = watch::channel(Reading::default());
        let measuring = async {
            loop {
                self.spent_since_check.store(0, Relaxed);
                match timeout(CHECK_EVERY * 2, self.measure(&members)).await {
                    Ok(Ok(reading)) => drop(readings.send(reading)),
                    Ok(Err(error)) => self.complain("cannot read etcd's size", &error),
                    Err(_) => {}
                }
                let _ = timeout(CHECK_EVERY, self.check_early.notified()).await;
            }
        };
        tokio::join!(measuring, self.compact_as_needed(&members, latest));
    }

    async fn measure(&self, members: &Members) -> Result<Reading, Error> {
        let status = members
            .link()
            .await?
            .client
            .maintenance_client()
            .status()
            .await?;
        let reported_quota = Some(status.db_size_quota() as u64).filter(|&quota| quota > 0);
        let reading = Reading {
            used: status.raft_used_db_size() as u64,
            quota: self.bytes.min(reported_quota.unwrap_or(u64::MAX)),
            revision: wire::revision(status.header()),
            alarm: status
                .errors()
                .iter()
                .any(|error| error.contains("NOSPACE")),
        };
        let (used, quota) = (reading.used, reading.quota);
        match (
            self.full.swap(reading.is_full(), Relaxed),
            reading.is_full(),
        ) {
            (false, true) => {
                tracing::warn!(used, quota, "etcd is nearly full; refusing new messages")
            }
            (true, false) => tracing::info!(used, quota, "etcd has room again"),
            _ => {}
        }
        let mut report = self.report.lock();
        report.version = Some(status.version().to_owned());
        report.usage = Some((used, quota));
        if !reading.needs_compaction() {
            report.upkeep_problem = None;
        }
        Ok(reading)
    }

    async fn compact_as_needed(&self, members: &Members, mut latest: watch::Receiver<Reading>) {
        let mut floor = 0;
        // Defragmenting blocks a member, so it must not go on without a break.
        let alarm_pauses = ExponentialBuilder::new().without_max_times();
        let mut pauses = alarm_pauses.build();
        while self.compaction && latest.changed().await.is_ok() {
            let reading = *latest.borrow_and_update();
            if !reading.is_full() {
                pauses = alarm_pauses.build();
            }
            // Live data above half the quota is no reason to compact without end.
            floor = reading.used.min(floor);
            let grown = reading.used > floor + reading.quota / 16;
            if !reading.needs_compaction() || !(grown || reading.is_full()) {
                continue;
            }
            match timeout(MAINTENANCE_TIMEOUT, self.compact(members, reading)).await {
                Ok(Ok(())) => self.report.lock().upkeep_problem = None,
                Ok(Err(error)) => self.complain("cannot compact etcd", &error),
                Err(_) => {}
            }
            floor = reading.used;
            if reading.alarm {
                sleep(pauses.next().unwrap_or_default()).await;
            } else if !grown {
                sleep(CHECK_EVERY).await;
            }
        }
    }

    async fn compact(&self, members: &Members, reading: Reading) -> Result<(), Error> {
        let mut client = members.link().await?.client.clone();
        let physical = Some(CompactionOptions::new().with_physical());
        match client.compact(reading.revision as i64, physical).await {
            Ok(_) => tracing::debug!(reading.revision, "compacted etcd's history"),
            Err(error) if describe(&error).contains("has been compacted") => {}
            Err(error) => return Err(error),
        }
        if reading.alarm {
            return Self::lift_alarm(members).await;
        }
        // etcd counts the freed pages only at its next write.
        client.put(&self.scratch_key[..], [], None).await.map(drop)
    }

    /// The alarm is about the file's size, which only defragmenting shrinks.
    async fn lift_alarm(members: &Members) -> Result<(), Error> {
        tracing::warn!("etcd ran out of space; defragmenting it. Is --etcd-quota too high?");
        for member in 0..members.count() {
            let defragmenting = async { members.connect(member).await?.defragment().await };
            // One that is down must not keep the others from serving.
            if let Err(error) = defragmenting.await {
                tracing::warn!(member, "cannot defragment etcd: {}", describe(&error));
            }
        }
        let mut client = members.link().await?.client.clone();
        let raised = client
            .alarm(AlarmAction::Get, AlarmType::Nospace, None)
            .await?;
        for alarm in raised.alarms() {
            let mut options = AlarmOptions::new();
            options.with_member(alarm.member_id());
            client
                .alarm(AlarmAction::Deactivate, AlarmType::Nospace, Some(options))
                .await?;
        }
        Ok(())
    }

    fn complain(&self, what: &str, error: &Error) {
        let problem = format!("{what}: {}", describe(error));
        if self
            .report
            .lock()
            .upkeep_problem
            .replace(problem.clone())
            .is_none()
        {
            tracing::warn!("{problem}");
        }
    }
}
