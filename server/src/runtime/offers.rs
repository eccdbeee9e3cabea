//! Matches due conversations with waiting workers: one worker woken for each.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;
use hashlink::LinkedHashMap;
use tokio::sync::oneshot;

use crate::rules::{Micros, Name};

/// Under a backlog, a sidecar serves the timers it wrote before those of others, or all
/// would race for the same few. A timer that is this much older goes first anyway.
const OWN_HEAD_START: Micros = 2_000_000;
/// A bot counts as having workers for this long after one last asked.
const WORKER_MEMORY: Micros = 2_000_000;

/// Where a conversation stands in its bot's queue.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub at: Micros,
    /// This sidecar has the first try.
    pub own: bool,
}

#[derive(Default)]
pub struct Offers {
    bots: HashMap<Arc<str>, Bot>,
    /// For each bot with both a waiter and a timer, when the first one is due.
    wakeups: BTreeSet<(Micros, Arc<str>)>,
    next_waiter: u64,
}

#[derive(Default)]
struct Bot {
    name: Arc<str>,
    /// Other sidecars' timers, and this one's.
    timers: [BTreeSet<(Micros, Name)>; 2],
    waiters: LinkedHashMap<u64, oneshot::Sender<Name>>,
    wake_at: Option<Micros>,
    asked_at: Micros,
}

impl Bot {
    fn first_at(&self, own: bool) -> Option<Micros> {
        self.timers[usize::from(own)].first().map(|(at, _)| *at)
    }

    fn pop_due(&mut self, now: Micros) -> Option<Name> {
        let due = |own| self.first_at(own).filter(|&at| at <= now);
        let own = match (due(true), due(false)) {
            (None, None) => return None,
            (Some(own), Some(other)) => own <= other + OWN_HEAD_START,
            (own, _) => own.is_some(),
        };
        self.timers[usize::from(own)]
            .pop_first()
            .map(|(_, name)| name)
    }

    fn has_workers(&self, now: Micros) -> bool {
        !self.waiters.is_empty() || now < self.asked_at + WORKER_MEMORY
    }
}

impl Offers {
    fn change<T>(&mut self, name: &str, change: impl FnOnce(&mut Bot) -> T) -> T {
        let bot = match self.bots.get_mut(name) {
            Some(bot) => bot,
            None => self.bots.entry(name.into()).or_insert_with_key(|name| Bot {
                name: name.clone(),
                ..Bot::default()
            }),
        };
        let result = change(bot);
        let first = [true, false]
            .into_iter()
            .filter_map(|own| bot.first_at(own))
            .min();
        let wake_at = first.filter(|_| !bot.waiters.is_empty());
        if wake_at != bot.wake_at {
            if let Some(old) = bot.wake_at {
                self.wakeups.remove(&(old, bot.name.clone()));
            }
            self.wakeups
                .extend(wake_at.map(|at| (at, bot.name.clone())));
            bot.wake_at = wake_at;
        }
        result
    }

    pub fn relocate(&mut self, name: &Name, from: Option<Place>, to: Option<Place>) {
        self.change(name.bot(), |bot| {
            if let Some(Place { at, own }) = from {
                bot.timers[usize::from(own)].remove(&(at, name.clone()));
            }
            if let Some(Place { at, own }) = to {
                bot.timers[usize::from(own)].insert((at, name.clone()));
            }
        });
    }

    /// A worker asks. Takes the longest due conversation off the queue.
    pub fn take_due(&mut self, bot: &str, now: Micros) -> Option<Name> {
        self.change(bot, |bot| {
            bot.asked_at = now;
            bot.pop_due(now)
        })
    }

    pub fn add_waiter(&mut self, bot: &str) -> (u64, oneshot::Receiver<Name>) {
        let (sender, receiver) = oneshot::channel();
        self.next_waiter += 1;
        let id = self.next_waiter;
        self.change(bot, |bot| bot.waiters.insert(id, sender));
        (id, receiver)
    }

    pub fn remove_waiter(&mut self, bot: &str, id: u64, now: Micros) {
        self.change(bot, |bot| {
            bot.asked_at = now;
            bot.waiters.remove(&id);
        });
    }

    /// Takes a due conversation and a waiter for it off their queues.
    pub fn next_match(&mut self, now: Micros) -> Option<(Name, oneshot::Sender<Name>)> {
        let (_, bot) = self.wakeups.first().filter(|(at, _)| *at <= now)?.clone();
        self.change(&bot, |bot| {
            bot.asked_at = now;
            Some((bot.pop_due(now)?, bot.waiters.pop_front()?.1))
        })
    }

    pub fn next_wakeup(&self) -> Option<Micros> {
        self.wakeups.first().map(|(at, _)| *at)
    }

    pub fn has_workers(&self, bot: &str, now: Micros) -> bool {
        self.bots.get(bot).is_some_and(|bot| bot.has_workers(now))
    }

    /// Each bot with workers, and how many are waiting. Forgets bots with nothing left.
    pub fn workers(&mut self, now: Micros) -> impl Iterator<Item = (&str, usize)> {
        let has_timers = |bot: &Bot| bot.timers.iter().any(|timers| !timers.is_empty());
        self.bots
            .retain(|_, bot| bot.has_workers(now) || has_timers(bot));
        let served = self.bots.values().filter(move |bot| bot.has_workers(now));
        served.map(|bot| (&*bot.name, bot.waiters.len()))
    }
}
