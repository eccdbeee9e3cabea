//! The cluster at a glance.

use onereply_proto::v1 as api;

use super::views;
use crate::{
    grpc::convert::{span, timestamp},
    layout::Traffic,
    rules::Phase,
    runtime::{Peer, Runtime, bot_digest},
};

pub const STORE_FULL: &str = "the store is nearly full, so new messages are refused";

pub fn of(runtime: &Runtime) -> api::GetOverviewResponse {
    let (census, report, problem) = (
        runtime.census(),
        runtime.store().report(),
        runtime.problem(),
    );
    let counts = Phase::ACTIVE.map(|phase| api::StateCount {
        state: views::state(phase).into(),
        count: census.count(phase),
    });
    let sidecars = sidecars(runtime)
        .into_iter()
        .map(|(id, Peer { presence, skew })| api::Sidecar {
            name: presence.name,
            address: presence.address,
            version: presence.version,
            started_at: Some(timestamp(presence.started_at)),
            clock_skew: skew.map(span),
            waiting_workers: presence.waiting_workers,
            leases: census.leases_by_keeper.get(&id).copied().unwrap_or(0),
            answering: id == runtime.engine.sidecar,
        });
    let full = runtime.store().is_full().then(|| STORE_FULL.to_owned());
    api::GetOverviewResponse {
        now: Some(timestamp(runtime.engine.clock.now())),
        store: Some(api::StoreStatus {
            kind: report.kind.to_owned(),
            location: report.location,
            healthy: problem.is_none(),
            problem: problem.or(full).unwrap_or_default(),
        }),
        counts: counts.into(),
        dead_letters: census.dead_letters,
        sidecars: sidecars.collect(),
        traffic: runtime
            .board
            .read(|index| index.cluster.samples.iter().map(sample).collect()),
    }
}

/// This one and its peers, by name.
pub fn sidecars(runtime: &Runtime) -> Vec<(u64, Peer)> {
    let own = Peer {
        presence: runtime.presence(),
        skew: Some(0),
    };
    let mut all = Vec::from_iter(runtime.board.read(|index| index.cluster.peers.clone()));
    all.push((runtime.engine.sidecar, own));
    all.sort_by(|(_, a), (_, b)| a.presence.name.cmp(&b.presence.name));
    all
}

/// Whether a worker of this bot has lately asked any sidecar for a turn.
pub fn is_served(runtime: &Runtime, bot: &str) -> bool {
    let (now, digest) = (runtime.engine.clock.now(), bot_digest(bot));
    runtime.board.read(|index| {
        let mut peers = index.cluster.peers.values();
        index.offers.has_workers(bot, now)
            || peers.any(|peer| peer.presence.served_bots.contains(&digest))
    })
}

fn sample(traffic: &Traffic) -> api::TrafficSample {
    api::TrafficSample {
        messages: traffic.messages as u32,
        replies: traffic.replies as u32,
        dropped_drafts: traffic.dropped_drafts as u32,
        time_to_reply: traffic
            .time_to_reply
            .checked_div(traffic.replies)
            .map(|mean| span(mean as i64)),
    }
}
