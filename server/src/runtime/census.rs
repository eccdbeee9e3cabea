//! Counts the active conversations, for the dashboard and the metrics.

use std::{collections::BTreeMap, time::Duration};

use super::Runtime;
use crate::rules::{Micros, Phase};

#[derive(Default)]
pub struct Census {
    by_phase: [u64; Phase::ACTIVE.len() + 1],
    pub dead_letters: u64,
    pub leases_by_keeper: BTreeMap<u64, u32>,
    longest_wait: Micros,
}

impl Census {
    pub fn count(&self, phase: Phase) -> u64 {
        self.by_phase[phase as usize]
    }
}

impl Runtime {
    pub fn census(&self) -> Census {
        let (now, mut census) = (self.engine.clock.now(), Census::default());
        self.board.read(|index| {
            for (_, summary) in index.summaries() {
                census.by_phase[summary.phase(now) as usize] += 1;
                census.dead_letters += u64::from(summary.dead_letters);
                census.longest_wait = census.longest_wait.max(summary.waited(now).unwrap_or(0));
                if let Some(holding) = &summary.holding {
                    *census.leases_by_keeper.entry(holding.keeper).or_default() += 1;
                }
            }
        });
        census
    }

    /// In the OpenMetrics text format.
    pub fn scrape(&self) -> String {
        let (census, metrics) = (self.census(), &self.metrics);
        for phase in Phase::ACTIVE {
            metrics.conversations(phase.label(), census.count(phase));
        }
        let longest_wait = Duration::from_micros(census.longest_wait);
        metrics
            .oldest_due_seconds
            .set(longest_wait.as_secs() as i64);
        metrics.dead_letters.set(census.dead_letters as i64);
        metrics.store_up.set(self.problem().is_none().into());
        metrics.store_full.set(self.store().is_full().into());
        let upkeep_problem = self.store().report().upkeep_problem;
        metrics
            .store_upkeep_failing
            .set(upkeep_problem.is_some().into());
        metrics.encode()
    }
}
