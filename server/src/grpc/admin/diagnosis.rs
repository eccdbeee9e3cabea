//! What `onereply doctor` checks. Each finding comes with its fix.

use std::collections::BTreeMap;

use bytesize::ByteSize;
use onereply_proto::v1::{Finding, Severity};

use super::{
    overview::{self, STORE_FULL},
    verdict::{counted, span},
};
use crate::{rules::Micros, runtime::Runtime, store::Report};

const TOLERATED_SKEW: Micros = 1_000_000;
/// Due work is normally taken within milliseconds.
const TOLERATED_WAIT: Micros = 1_000_000;
const MAX_LISTED_BOTS: usize = 20;
/// For each minor version, the first patch release whose watches and leases are sound.
const SOUND_ETCD: [([u32; 2], u32); 3] = [([3, 4], u32::MAX), ([3, 5], 23), ([3, 6], 5)];

fn fine(check: &str, message: String) -> Finding {
    found(Severity::Ok, check, message, "")
}

fn found(severity: Severity, check: &str, message: String, fix: &str) -> Finding {
    Finding {
        severity: severity.into(),
        check: check.to_owned(),
        message,
        fix: fix.to_owned(),
    }
}

pub fn findings(runtime: &Runtime) -> Vec<Finding> {
    let report = runtime.store().report();
    let mut findings = vec![store(runtime, &report)];
    findings.extend(report.version.as_deref().map(etcd_version));
    findings.extend(quota(runtime, &report));
    findings.push(clocks(runtime));
    findings.extend(workers(runtime));
    findings.push(dead_letters(runtime));
    findings
}

fn store(runtime: &Runtime, report: &Report) -> Finding {
    let fix = match runtime.store().is_shared() {
        true => "Check that etcd runs, has a quorum, and accepts this sidecar's credentials.",
        false => "Check the data directory's disk for free space and errors.",
    };
    match runtime.problem() {
        None => fine(
            "store",
            format!("The {} store at {} answers.", report.kind, report.location),
        ),
        Some(problem) => found(
            Severity::Problem,
            "store",
            format!("Calls fail: {problem}."),
            fix,
        ),
    }
}

fn etcd_version(version: &str) -> Finding {
    let numbers: Vec<u32> = version
        .split('.')
        .map_while(|number| number.parse().ok())
        .collect();
    let unsound = |(minor, patch): &([u32; 2], u32)| {
        numbers.starts_with(minor) && numbers.get(2) < Some(patch)
    };
    if !SOUND_ETCD.iter().any(unsound) {
        return fine("etcd version", format!("etcd is {version}."));
    }
    let message = format!(
        "etcd {version} is past its end of life or has known watch and lease faults, which can delay replies."
    );
    found(
        Severity::Warning,
        "etcd version",
        message,
        "Upgrade to etcd 3.5.23, 3.6.5 or later.",
    )
}

fn quota(runtime: &Runtime, report: &Report) -> Option<Finding> {
    let usage = report
        .usage
        .map(|(used, quota)| format!("etcd uses {} of {}", ByteSize(used), ByteSize(quota)));
    match (usage, &report.upkeep_problem) {
        (Some(usage), _) if runtime.store().is_full() => Some(found(
            Severity::Problem,
            "etcd quota",
            format!("{usage}: {STORE_FULL}."),
            "Let workers catch up, drop dead letters, shorten --retention, or raise etcd's \
             --quota-backend-bytes and --etcd-quota with it.",
        )),
        (_, Some(problem)) if runtime.problem().is_none() => Some(found(
            Severity::Warning,
            "etcd quota",
            format!("The sidecar {problem}."),
            "Give its etcd user the right, or run etcd with --auto-compaction-retention.",
        )),
        (usage, _) => usage.map(|usage| fine("etcd quota", format!("{usage}."))),
    }
}

fn clocks(runtime: &Runtime) -> Finding {
    let sidecars = overview::sidecars(runtime);
    let skews = sidecars
        .iter()
        .filter_map(|(_, peer)| Some((peer.skew?.unsigned_abs(), &peer.presence.name)));
    match skews.max() {
        Some((skew, name)) if skew > TOLERATED_SKEW => found(
            Severity::Warning,
            "clocks",
            format!(
                "The clock of sidecar {name} is {} off this one's, so timers can run early or late.",
                span(skew)
            ),
            "Synchronise the hosts' clocks, then restart the sidecar that was off.",
        ),
        _ => fine(
            "clocks",
            format!(
                "{}, with no clock more than 1s off.",
                counted(sidecars.len() as u64, "sidecar")
            ),
        ),
    }
}

fn workers(runtime: &Runtime) -> Vec<Finding> {
    let now = runtime.engine.clock.now();
    let late: Vec<(String, (u64, Micros))> = runtime.board.read(|index| {
        let mut bots = BTreeMap::new();
        for (name, summary) in index.summaries() {
            if let Some(waited) = summary
                .waited(now)
                .filter(|&waited| waited > TOLERATED_WAIT)
            {
                let (count, longest) = bots.entry(name.bot()).or_insert((0, 0));
                (*count, *longest) = (*count + 1, waited.max(*longest));
            }
        }
        bots.into_iter()
            .take(MAX_LISTED_BOTS)
            .map(|(bot, late)| (bot.to_owned(), late))
            .collect()
    });
    if late.is_empty() {
        return vec![fine(
            "workers",
            "No due conversation is waiting for a worker.".to_owned(),
        )];
    }
    let finding = |(bot, (count, longest)): (String, (u64, Micros))| {
        let due = format!(
            "Bot {bot} has {} due, for up to {}",
            counted(count, "conversation"),
            span(longest)
        );
        match overview::is_served(runtime, &bot) {
            true => found(
                Severity::Warning,
                "workers",
                format!("{due}: its workers are behind."),
                "Add workers, or raise their concurrency.",
            ),
            false => found(
                Severity::Problem,
                "workers",
                format!("{due}, and no worker is asking."),
                "Start a worker under this bot name; if one runs, all its slots are busy.",
            ),
        }
    };
    late.into_iter().map(finding).collect()
}

fn dead_letters(runtime: &Runtime) -> Finding {
    match runtime.census().dead_letters {
        0 => fine("dead letters", "There are no dead letters.".to_owned()),
        count => found(
            Severity::Warning,
            "dead letters",
            format!("{} waiting for an operator.", counted(count, "dead letter")),
            "See why with `onereply dead`, then requeue or drop them.",
        ),
    }
}
