//! The sidecars that share the store, and their traffic.

use std::collections::{BTreeMap, VecDeque};

use crate::{
    clock::Clock,
    layout::{Presence, Traffic},
    rules::{EventKind, Micros},
};

const KEPT_SAMPLES: usize = 120;

#[derive(Clone)]
pub struct Peer {
    pub presence: Presence,
    /// How far its clock is ahead of this one's, in microseconds.
    pub skew: Option<i64>,
}

pub struct Cluster {
    pub sidecar: u64,
    pub own: Presence,
    pub peers: BTreeMap<u64, Peer>,
    /// One a second, oldest first.
    pub samples: VecDeque<Traffic>,
    peers_since_sample: Traffic,
    own_at_sample: Traffic,
}

/// How a presence record names a bot.
pub fn bot_digest(bot: &str) -> u32 {
    crc32fast::hash(bot.as_bytes())
}

impl Cluster {
    pub fn new(sidecar: u64, name: String, address: String, clock: Clock) -> Self {
        Self {
            sidecar,
            own: Presence {
                name,
                address,
                version: env!("CARGO_PKG_VERSION").into(),
                started_at: clock.started_at(),
                ..Presence::default()
            },
            peers: BTreeMap::new(),
            samples: vec![Traffic::default(); KEPT_SAMPLES].into(),
            peers_since_sample: Traffic::default(),
            own_at_sample: Traffic::default(),
        }
    }

    pub fn is_present(&self, sidecar: u64) -> bool {
        sidecar == self.sidecar || self.peers.contains_key(&sidecar)
    }

    /// Another sidecar's time on this one's clock. Only for showing to operators.
    pub fn local_time(&self, sidecar: u64, time: Micros) -> Micros {
        let skew = self.peers.get(&sidecar).and_then(|peer| peer.skew);
        time.saturating_sub_signed(skew.unwrap_or(0))
    }

    /// `heard_at` is unset for a record of unknown age. Returns whether the sidecar
    /// came or went.
    pub fn hear(
        &mut self,
        sidecar: u64,
        presence: Option<Presence>,
        heard_at: Option<Micros>,
    ) -> bool {
        if sidecar == self.sidecar {
            return false;
        }
        let old = self.peers.remove(&sidecar);
        let Some(presence) = presence else {
            return old.is_some();
        };
        if let Some(old) = &old {
            add_growth(
                &mut self.peers_since_sample,
                &old.presence.traffic,
                &presence.traffic,
            );
        }
        let skew = heard_at.map(|at| presence.clock as i64 - at as i64);
        let skew = skew.or(old.as_ref().and_then(|old| old.skew));
        self.peers.insert(sidecar, Peer { presence, skew });
        old.is_none()
    }

    pub fn count(&mut self, kind: EventKind, measure: Micros) {
        let traffic = &mut self.own.traffic;
        match kind {
            EventKind::Arrived | EventKind::Edited => traffic.messages += 1,
            EventKind::Stale => traffic.dropped_drafts += 1,
            EventKind::Committed => {
                traffic.replies += 1;
                traffic.time_to_reply = traffic.time_to_reply.saturating_add(measure);
            }
            _ => {}
        }
    }

    pub fn take_sample(&mut self) {
        let mut sample = std::mem::take(&mut self.peers_since_sample);
        add_growth(&mut sample, &self.own_at_sample, &self.own.traffic);
        self.own_at_sample = self.own.traffic;
        self.samples.pop_front();
        self.samples.push_back(sample);
    }
}

fn add_growth(sum: &mut Traffic, old: &Traffic, new: &Traffic) {
    sum.messages += new.messages.saturating_sub(old.messages);
    sum.replies += new.replies.saturating_sub(old.replies);
    sum.dropped_drafts += new.dropped_drafts.saturating_sub(old.dropped_drafts);
    sum.time_to_reply += new.time_to_reply.saturating_sub(old.time_to_reply);
}
