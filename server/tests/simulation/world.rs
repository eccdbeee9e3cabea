//! The sidecars, the network that leads to them, and the record of what callers saw.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use onereply::{
    clock::Clock,
    grpc::{Admin, Calls},
    layout::{self, Keys, LiveKey, Schedule, Stored},
    rules::{Name, Settings, micros},
    runtime::{Runtime, Setup},
    store::{Lookup, Store, prefix_range},
};
use onereply_checker::{History, Op, Report};
use onereply_proto::v1::{self as api, admin_service_server::AdminService};
use parking_lot::Mutex;
use rand::{SeedableRng, rngs::StdRng};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;
use tonic::{Code, Request, Status};

use crate::{
    faults::Dice,
    store::{Data, Link},
};

pub const CONVERSATIONS: u64 = 4;
pub const EPOCH: u64 = 1_800_000_000_000_000;
const SHORT_RETENTION: Duration = Duration::from_secs(4);

pub struct Sidecar {
    pub calls: Arc<Calls>,
    pub link: Link,
    crashed: CancellationToken,
    tasks: Mutex<JoinSet<()>>,
}

/// A sidecar's calls and background tasks, on any store.
pub fn start(
    store: impl Store,
    settings: Settings,
    now: u64,
    seed: u64,
) -> (Arc<Calls>, JoinSet<()>) {
    let (runtime, tasks) = Runtime::start(Setup {
        settings,
        keys: Keys::new("/onereply"),
        store: Arc::new(store),
        clock: Clock::starting_at(now),
        random: StdRng::seed_from_u64(seed),
        name: String::new(),
        address: String::new(),
    });
    (Calls::new(runtime), tasks)
}

impl Sidecar {
    pub fn boot(
        data: &Arc<Mutex<Data>>,
        dice: &Arc<Dice>,
        settings: &Settings,
        now: u64,
    ) -> Arc<Self> {
        let link = Link::new(data.clone(), dice.clone());
        let (calls, tasks) = start(link.clone(), settings.clone(), now, dice.roll(0..u64::MAX));
        Arc::new(Self {
            calls,
            link,
            crashed: CancellationToken::new(),
            tasks: Mutex::new(tasks),
        })
    }

    pub fn crash(&self) {
        self.link.cut(Duration::from_secs(1 << 24));
        self.crashed.cancel();
        let mut tasks = self.tasks.lock();
        assert!(tasks.try_join_next().is_none(), "a background task ended");
        tasks.abort_all();
    }

    pub fn admin(&self) -> Admin {
        Admin(self.calls.runtime.clone())
    }
}

pub struct World {
    pub dice: Arc<Dice>,
    pub data: Arc<Mutex<Data>>,
    pub history: Mutex<History>,
    pub settings: Settings,
    sidecars: Mutex<Vec<Arc<Sidecar>>>,
    started: Instant,
    /// The history's clock, which has no ties.
    moments: AtomicU64,
}

/// When a call began and ended, and its answer if one came.
pub type Seen<T> = ((u64, u64), Option<T>);

pub fn conversation(number: u64) -> String {
    format!("chat/{number}")
}

impl World {
    pub fn new(seed: u64) -> Arc<Self> {
        let dice = Arc::new(Dice::new(seed));
        let settings = Settings {
            debounce: dice.millis(0..600),
            max_wait: dice.millis(600..3000),
            max_restarts: dice.roll(0..4) as u32,
            max_turn: Duration::from_secs(12),
            max_attempts: dice.roll(2..8) as u32,
            backoff: Duration::from_millis(200),
            max_backoff: Duration::from_secs(2),
            retention: if dice.chance(0.3) {
                SHORT_RETENTION
            } else {
                Settings::DEFAULT.retention
            },
            ..Settings::DEFAULT
        };
        let world = Self {
            dice,
            settings,
            data: Arc::default(),
            history: Mutex::default(),
            sidecars: Mutex::default(),
            started: Instant::now(),
            moments: AtomicU64::new(1),
        };
        *world.sidecars.lock() = (0..world.dice.roll(1..4)).map(|_| world.boot()).collect();
        Arc::new(world)
    }

    /// Each start reads a wall clock that may have stepped by anything up to a day.
    fn boot(&self) -> Arc<Sidecar> {
        let range = [1, 1, 500_000, 30_000_000, 86_400_000_000][self.dice.roll(0..5) as usize];
        // Retention is the one thing that goes by the clocks.
        let range = range.min(micros(self.settings.retention) / 4);
        let now = EPOCH + micros(self.started.elapsed());
        let skewed = now - range + self.dice.roll(0..2 * range);
        Sidecar::boot(&self.data, &self.dice, &self.settings, skewed)
    }

    pub fn restart(&self, slot: usize) {
        std::mem::replace(&mut self.sidecars.lock()[slot], self.boot()).crash();
    }

    pub fn sidecars(&self) -> Vec<Arc<Sidecar>> {
        self.sidecars.lock().clone()
    }

    pub fn any_sidecar(&self) -> (usize, Arc<Sidecar>) {
        let sidecars = self.sidecars.lock();
        let slot = self.dice.roll(0..sidecars.len() as u64) as usize;
        (slot, sidecars[slot].clone())
    }

    /// One attempt through any sidecar. The caller may hang up, or miss the answer.
    pub async fn call<T, Call: Future<Output = Result<T, Status>>>(
        &self,
        call: impl FnOnce(Arc<Sidecar>) -> Call,
    ) -> Seen<T> {
        let (start, (_, sidecar)) = (self.moments.fetch_add(1, Relaxed), self.any_sidecar());
        let attempt = async {
            sidecar.link.hop().await;
            let answer = call(sidecar.clone()).await;
            sidecar.link.hop().await;
            answer.inspect_err(|status| assert_eq!(status.code(), Code::Unavailable, "{status}"))
        };
        let hang_up = self.dice.fault(0.02).then(|| self.dice.millis(0..12));
        let answer = tokio::select! {
            biased;
            () = sidecar.crashed.cancelled() => None,
            () = sleep(hang_up.unwrap_or_default()), if hang_up.is_some() => None,
            answer = attempt => answer.ok(),
        };
        if answer.is_none() {
            sleep(self.dice.millis(10..200)).await;
        }
        ((start, self.moments.fetch_add(1, Relaxed)), answer)
    }

    pub async fn control(&self, request: api::ControlRequest) {
        loop {
            let sent = request.clone();
            let (span, answer) = self
                .call(|to| async move { to.calls.control(sent).await })
                .await;
            self.history
                .lock()
                .control(span, &request, answer.is_some());
            if answer.is_some() {
                return;
            }
        }
    }

    /// Only looks at the store itself: asking a sidecar would repair its index.
    pub async fn finish_all_work(&self, patience: Duration) {
        // Outlasts frozen sidecars and writes that land late.
        sleep(Duration::from_secs(25)).await;
        let deadline = Instant::now() + patience;
        while self.owes_something() {
            assert!(
                Instant::now() < deadline,
                "work is left although the faults have stopped"
            );
            sleep(Duration::from_secs(1)).await;
        }
    }

    fn owes_something(&self) -> bool {
        let (keys, data) = (Keys::new("/onereply"), self.data.lock());
        let timers = data
            .entries
            .iter()
            .filter(|(key, _)| matches!(keys.parse_live(key), Some(LiveKey::Schedule(_))));
        let mut records =
            timers.map(|(_, (value, _))| layout::decode::<Schedule>(value).unwrap().summary);
        records.any(|s| s.due_at.is_some() || s.holding.is_some() || s.pause.is_some())
    }

    pub fn note_dead_replies(&self, conversation: &str) {
        let (keys, name) = (Keys::new("/onereply"), Name::new("", conversation));
        let chunks = Lookup::Page {
            keys: prefix_range(keys.chunks(&name)),
            limit: usize::MAX,
        };
        let found = self
            .data
            .lock()
            .read(vec![Lookup::One(keys.head(&name)), chunks])
            .found;
        let Some(head) = found[0].first() else {
            return;
        };
        let stored = Stored::assemble(layout::decode(&head.value).unwrap(), 0, &found[1]).unwrap();
        for letter in stored.state.dead_letters {
            if let Some(outbox) = letter.outbox {
                let op = Op::DeadLetter {
                    letter: letter.serial,
                    messages: 0,
                    unsent_parts: outbox.part_count() - outbox.sent,
                };
                self.history.lock().push("", conversation, (0, 0), op);
            }
        }
    }

    pub async fn verdict(&self) -> (Report, Vec<u8>) {
        let admin = self.any_sidecar().1.admin();
        for number in 0..CONVERSATIONS {
            let request = api::GetConversationRequest {
                conversation: conversation(number),
                ..Default::default()
            };
            let detail = admin
                .get_conversation(Request::new(request))
                .await
                .unwrap()
                .into_inner();
            detail
                .dead_letters
                .iter()
                .for_each(|letter| self.history.lock().dead_letter(letter));
        }
        let mut expected = onereply_checker::Settings {
            max_restarts: self.settings.max_restarts,
            ..Default::default()
        };
        if self.settings.retention == SHORT_RETENTION {
            expected.retention = 0;
        }
        let (history, mut transcript) = (self.history.lock(), Vec::new());
        history.write(&mut transcript).unwrap();
        (history.check(&expected), transcript)
    }

    pub async fn check_nothing_leaks(&self) {
        if self.settings.retention != SHORT_RETENTION {
            return;
        }
        let admin = self.any_sidecar().1.admin();
        for number in 0..CONVERSATIONS {
            let request = api::ResolveDeadLettersRequest {
                resolution: api::Resolution::Drop.into(),
                conversation: conversation(number),
                ..Default::default()
            };
            admin
                .resolve_dead_letters(Request::new(request))
                .await
                .unwrap();
        }
        let deadline = Instant::now() + Duration::from_secs(300);
        let of_a_conversation = |key: &Vec<u8>| String::from_utf8_lossy(key).contains("chat/");
        while self.data.lock().entries.keys().any(of_a_conversation) {
            assert!(Instant::now() < deadline, "records outlive the retention");
            sleep(Duration::from_secs(1)).await;
        }
    }
}
