//! Commands waiting for their conversation's next write, and the bounds on them.

use std::{collections::hash_map::Entry, mem};

use foldhash::HashMap;

use super::job::Job;
use crate::{
    rules::{Name, Refusal, WRITE_BUDGET},
    store::Revision,
};

const MIB: usize = 1024 * 1024;

/// New work and running turns each have this much, so neither can crowd out the other.
const SIDECAR_LIMIT: Load = Load {
    calls: 16_384,
    bytes: 32 * MIB,
};
const CONVERSATION_LIMIT: Load = Load {
    calls: 2048,
    bytes: 8 * MIB,
};
/// Keeps one write within etcd's 128 operations.
const COMMANDS_PER_WRITE: usize = 32;

#[derive(Clone, Copy, Default)]
struct Load {
    calls: usize,
    bytes: usize,
}

/// Of calls for running turns, and of calls that bring work.
#[derive(Default)]
struct Loads([Load; 2]);

impl Loads {
    fn admit(&self, job: &Job, limit: Load, place: &str) -> Result<(), Refusal> {
        let load = self.0[usize::from(job.brings_work)];
        if load.calls < limit.calls && load.bytes + job.weight <= limit.bytes {
            return Ok(());
        }
        Err(Refusal::Full(format!(
            "{place} is overloaded: the limit is {} waiting calls and {} MiB; try again shortly",
            limit.calls,
            limit.bytes / MIB
        )))
    }

    fn add(&mut self, job: &Job) {
        let load = &mut self.0[usize::from(job.brings_work)];
        load.calls += 1;
        load.bytes += job.weight;
    }

    fn remove(&mut self, job: &Job) {
        let load = &mut self.0[usize::from(job.brings_work)];
        load.calls -= 1;
        load.bytes -= job.weight;
    }
}

/// A conversation has a queue exactly while a task is driving it.
#[derive(Default)]
pub struct Queues {
    queues: HashMap<Name, Queue>,
    loads: Loads,
}

#[derive(Default)]
struct Queue {
    jobs: Vec<Job>,
    loads: Loads,
    /// The newest write that a watch reported during this round.
    newest_noticed: Revision,
}

impl Queues {
    /// Returns whether the conversation needs a task to drive it.
    pub fn push(&mut self, name: &Name, job: Job) -> Result<bool, Refusal> {
        self.loads.admit(&job, SIDECAR_LIMIT, "the sidecar")?;
        let entry = self.queues.entry(name.clone());
        let new = matches!(entry, Entry::Vacant(_));
        let queue = entry.or_default();
        queue
            .loads
            .admit(&job, CONVERSATION_LIMIT, "the conversation")?;
        queue.loads.add(&job);
        self.loads.add(&job);
        queue.jobs.push(job);
        Ok(new)
    }

    /// The commands for one write. `None` ends the drive.
    pub fn next_round(&mut self, name: &Name) -> Option<Vec<Job>> {
        let queue = self.queues.get_mut(name)?;
        let Some(first) = queue.jobs.first() else {
            self.queues.remove(name);
            return None;
        };
        let mut weight = 0;
        let fitting = queue
            .jobs
            .iter()
            .take(COMMANDS_PER_WRITE)
            .take_while(|job| {
                weight += job.weight;
                weight <= WRITE_BUDGET && job.starts_afresh == first.starts_afresh
            });
        let count = fitting.count().max(1);
        queue.newest_noticed = 0;
        let later = queue.jobs.split_off(count);
        Some(mem::replace(&mut queue.jobs, later))
    }

    /// Returns the newest write that a watch reported meanwhile.
    pub fn end_round(&mut self, name: &Name, jobs: &[Job]) -> Revision {
        let queue = self
            .queues
            .get_mut(name)
            .expect("only its driver removes a queue");
        for job in jobs {
            queue.loads.remove(job);
            self.loads.remove(job);
        }
        queue.newest_noticed
    }

    pub fn notice(&mut self, name: &Name, revision: Revision) {
        if let Some(queue) = self.queues.get_mut(name) {
            queue.newest_noticed = queue.newest_noticed.max(revision);
        }
    }
}
