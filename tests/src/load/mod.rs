//! A closed loop of users and instant workers, checked for the six promises.

mod routes;
mod worker;

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use onereply_checker::{Report, Settings};
use onereply_client::Bot;
use onereply_proto::v1::ArriveRequest;
pub use routes::{Routes, Routing, persist};
use tokio::{sync::Notify, task::JoinSet};
use tokio_util::sync::CancellationToken;
pub use worker::{Crew, Workers};

use crate::{
    caller::{Recorder, Transport},
    harness::{Cluster, PATIENCE, in_time},
    hooks::{self, Journal},
    requests::{debounce, message, ms, random_text, text},
    table::Latencies,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Via {
    Raw(Transport),
    /// The Rust client library, through the first sidecar.
    Library,
}

#[derive(Debug, Clone, Copy)]
pub enum Until {
    Elapsed(Duration),
    Bursts(usize),
}

#[derive(Debug, Clone, Copy)]
pub enum Conversations {
    NewForEachBurst,
    OneForAll,
}

/// Each user sends a burst, awaiting every message, waits for the reply, and starts again.
#[derive(Debug, Clone)]
pub struct Load {
    pub via: Via,
    /// By default a new one, whose conversations are new too.
    pub bot: Option<&'static str>,
    pub routing: Routing,
    /// By default as for the users.
    pub worker_routing: Option<Routing>,
    pub users: usize,
    pub workers: usize,
    pub conversations: Conversations,
    pub burst: usize,
    pub message_bytes: usize,
    pub debounce: Duration,
    pub until: Until,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            via: Via::Raw(Transport::Batch),
            bot: None,
            routing: Routing::Sticky,
            worker_routing: None,
            users: 1024,
            workers: 512,
            conversations: Conversations::NewForEachBurst,
            burst: 3,
            message_bytes: 100,
            debounce: ms(50),
            until: Until::Elapsed(Duration::from_secs(3)),
        }
    }
}

pub struct Outcome {
    /// Bursts that were answered. One that took several turns counts once.
    pub bursts: usize,
    /// From the first message to the last reply.
    pub elapsed: Duration,
    pub arrive: Latencies,
    /// From a burst's last message to its reply, the debounce included.
    pub reply: Latencies,
    pub report: Report,
}

impl Outcome {
    pub fn per_second(&self) -> f64 {
        self.bursts as f64 / self.elapsed.as_secs_f64()
    }
}

/// Wakes users by the ids of the messages that were answered.
struct Replies(Vec<Notify>);

impl Replies {
    fn id(user: usize, nonce: u32, burst: usize, remaining: usize) -> String {
        format!("{user}.{:x}.{remaining}", nonce as usize ^ burst)
    }

    fn answered<'a>(&self, ids: impl IntoIterator<Item = &'a str>) {
        for id in ids.into_iter().filter(|id| id.ends_with(".0")) {
            let (user, _) = id.split_once('.').unwrap();
            self.0[user.parse::<usize>().unwrap()].notify_one();
        }
    }
}

enum Entrance {
    Raw(Routes),
    Library(Bot, Journal),
}

struct Run {
    load: Load,
    bot: String,
    /// Keeps its message ids apart from an earlier run's.
    nonce: u32,
    entrance: Entrance,
    replies: Arc<Replies>,
    bursts: AtomicUsize,
    start: Instant,
}

impl Load {
    /// Panics if a promise is broken.
    pub async fn run(&self, cluster: &Cluster) -> Outcome {
        let (recorder, stop) = (Recorder::default(), CancellationToken::new());
        let nonce = rand::random();
        let bot = self.bot.map_or(format!("load-{nonce:08x}"), String::from);
        let replies = Arc::new(Replies((0..self.users).map(|_| Notify::new()).collect()));
        let woken = replies.clone();
        let mut tasks = JoinSet::new();
        let entrance = match self.via {
            Via::Raw(transport) => {
                let routes =
                    |routing, tasks| Routes::new(cluster, &recorder, transport, routing, tasks);
                let workers = Workers {
                    bot: bot.clone(),
                    count: self.workers,
                    ..Workers::default()
                };
                let routing = self.worker_routing.unwrap_or(self.routing);
                let crew = workers.start_with(routes(routing, self.workers), move |turn| {
                    woken.answered(crate::requests::ids(turn))
                });
                crew.all_waiting(cluster).await;
                let stop = stop.clone();
                tasks.spawn(async move {
                    stop.cancelled().await;
                    crew.stop().await;
                });
                Entrance::Raw(routes(self.routing, self.users))
            }
            Via::Library => {
                let journal = Journal::into_history(&recorder, &bot);
                let bot = hooks::bot(&bot, cluster.sidecar(0))
                    .concurrency(self.workers)
                    .build()
                    .unwrap();
                let worker = journal
                    .worker(&bot, |_| async { Ok(1) })
                    .committed(move |turn, _| {
                        woken.answered(turn.messages.iter().map(|message| &*message.id));
                        async { Ok(()) }
                    });
                let work = worker.run_until(stop.clone().cancelled_owned());
                tasks.spawn(async { work.await.unwrap() });
                Entrance::Library(bot, journal)
            }
        };
        let (load, bursts, start) = (self.clone(), AtomicUsize::new(0), Instant::now());
        let run = Arc::new(Run {
            load,
            bot,
            nonce,
            entrance,
            replies,
            bursts,
            start,
        });
        let users = JoinSet::from_iter((0..self.users).map(|user| run.clone().user(user)));
        let (arrive, reply): (Vec<_>, Vec<_>) = users.join_all().await.into_iter().unzip();
        let elapsed = start.elapsed();
        stop.cancel();
        tasks.join_all().await;
        let report = recorder.history().check(&Settings::default());
        report.assert_ok();
        let (arrive, reply) = (Latencies(arrive.concat()), Latencies(reply.concat()));
        assert_eq!(report.messages, arrive.0.len(), "{report}");
        Outcome {
            bursts: reply.0.len(),
            elapsed,
            arrive,
            reply,
            report,
        }
    }
}

impl Run {
    /// Returns how long each Arrive and each reply took.
    async fn user(self: Arc<Self>, user: usize) -> (Vec<Duration>, Vec<Duration>) {
        let (mut arrivals, mut replies) = (Vec::new(), Vec::new());
        while let Some(burst) = self.next_burst() {
            let conversation = match self.load.conversations {
                Conversations::NewForEachBurst => format!("chat-{burst}"),
                Conversations::OneForAll => "chat".into(),
            };
            let mut sent = Instant::now();
            for remaining in (0..self.load.burst).rev() {
                sent = Instant::now();
                self.arrive(
                    user,
                    &conversation,
                    &Replies::id(user, self.nonce, burst, remaining),
                )
                .await;
                arrivals.push(sent.elapsed());
            }
            in_time("a reply", self.replies.0[user].notified()).await;
            replies.push(sent.elapsed());
        }
        (arrivals, replies)
    }

    fn next_burst(&self) -> Option<usize> {
        let burst = self.bursts.fetch_add(1, Relaxed);
        let more = match self.load.until {
            Until::Elapsed(duration) => self.start.elapsed() < duration,
            Until::Bursts(count) => burst < count,
        };
        more.then_some(burst)
    }

    async fn arrive(&self, user: usize, conversation: &str, id: &str) {
        let body = || random_text(self.load.message_bytes);
        match &self.entrance {
            Entrance::Raw(routes) => {
                let request = || ArriveRequest {
                    bot: self.bot.clone(),
                    content: Some(text(body())),
                    policy: debounce(self.load.debounce),
                    ..message(conversation, id)
                };
                persist(|| routes.pick(user).arrive(request())).await;
            }
            Entrance::Library(bot, journal) => {
                let call = bot
                    .arrive(conversation, id, body())
                    .debounce(self.load.debounce);
                assert!(
                    journal.arrive(call, (conversation, id, 0), PATIENCE).await,
                    "Arrive failed"
                );
            }
        }
    }
}
