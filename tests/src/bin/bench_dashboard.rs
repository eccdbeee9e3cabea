//! Measures the dashboard and the operator commands against many active conversations. Linux only.

#[path = "../../tests/operator/terminal.rs"]
pub mod terminal;

use std::{
    fs,
    process::Stdio,
    time::{Duration, Instant},
};

use clap::Parser;
use futures::{StreamExt, stream};
use onereply_proto::v1::{ArriveRequest, Policy};
use onereply_tests::{
    caller::{Recorder, Transport},
    harness::{Cluster, Store, command, eventually, onereply_bin, peak_rss},
    load::{Load, Routes, Routing, Until, persist},
    requests::{debounce, message, ms, wire},
    row,
    table::{Latencies, heading, megabytes},
};
use terminal::Terminal;

const DAY: Duration = Duration::from_secs(86_400);
/// Each round has a conversation of its own for ID.
const COMMANDS: [&str; 11] = [
    "ls",
    "ls --sort conversation --descending",
    "ls --filter chat-77",
    "ls --limit 1000000 --json",
    "show ID",
    "pause ID",
    "resume ID",
    "flush ID",
    "discard ID",
    "dead",
    "doctor",
];

#[derive(Parser)]
struct Options {
    /// Commands are also timed at a tenth of this
    #[arg(long, default_value_t = 100_000)]
    conversations: u64,
    #[arg(long, default_value = "etcd")]
    store: Store,
    /// How often each time is taken, and how many pairs of load runs are compared
    #[arg(long, default_value_t = 7)]
    rounds: usize,
    /// The length of one load run
    #[arg(long, default_value_t = 4)]
    seconds: u64,
}

struct Bench {
    options: Options,
    cluster: Cluster,
}

#[tokio::main]
async fn main() {
    let options = Options::parse();
    let (few, many) = (options.conversations / 10, options.conversations);
    let cluster = Cluster::sized(options.store, 1, &[]).await;
    let bench = Bench { options, cluster };

    bench.fill(0..few).await;
    let with_few = bench.time_commands().await;
    bench.fill(few..many).await;
    let title = format!(
        "The dashboard: {many} active conversations, {} store",
        bench.options.store
    );
    heading(&title, "measure | result");
    bench.responsiveness().await;
    bench.cost().await;

    heading(
        "Commands, from start to exit (median / slowest)",
        &format!("command | {few} conversations | {many} conversations"),
    );
    let with_many = bench.time_commands().await;
    for ((args, few), many) in COMMANDS.iter().zip(with_few).zip(with_many) {
        row!("`{args}` | {} | {}", spread(&few), spread(&many));
    }
}

fn spread(times: &Latencies) -> String {
    let [median, slowest] = [50, 100].map(|percent| times.percentile(percent).as_secs_f64() * 1e3);
    format!("{median:.0} / {slowest:.0} ms")
}

impl Bench {
    /// Adds conversations that keep waiting, in a scattered order of due times.
    async fn fill(&self, numbers: std::ops::Range<u64>) {
        let total = numbers.end;
        let routes = Routes::new(
            &self.cluster,
            &Recorder::default(),
            Transport::Batch,
            Routing::Sticky,
            1,
        );
        let arrive = async |number| {
            let debounce = wire(DAY + ms(rand::random_range(0..3_600_000)));
            let request = ArriveRequest {
                policy: Some(Policy {
                    debounce,
                    max_wait: wire(2 * DAY),
                    max_restarts: None,
                }),
                ..message(&format!("chat-{number}"), "1")
            };
            persist(|| routes.pick(0).arrive(request.clone())).await;
        };
        stream::iter(numbers)
            .for_each_concurrent(1000, arrive)
            .await;
        let listed = async || (self.cluster.backlog().await? == total).then_some(());
        eventually("every conversation to be listed", listed).await;
    }

    async fn time_commands(&self) -> [Latencies; COMMANDS.len()] {
        let caller = Recorder::default().caller(self.cluster.sidecar(0), Transport::Unary);
        let id = format!("{:x}", rand::random::<u64>());
        for round in 0..self.options.rounds {
            let request = ArriveRequest {
                policy: debounce(DAY),
                ..message(&format!("spare-{round}"), &id)
            };
            caller.arrive(request).await.unwrap();
        }
        COMMANDS.map(|args| self.time_command(args))
    }

    fn time_command(&self, args: &str) -> Latencies {
        let once = |round| {
            let args = args.replace("ID", &format!("spare-{round}"));
            let mut onereply = command(onereply_bin());
            onereply.args(args.split(' ')).stdout(Stdio::null());
            onereply.env("ONEREPLY_ADDR", self.cluster.sidecar(0).address());
            let start = Instant::now();
            let output = onereply.output().unwrap();
            // `doctor` rightly exits with 1 when it finds a bot without workers.
            let diagnosed = args == "doctor" && output.stderr.is_empty();
            assert!(output.status.success() || diagnosed, "{args}: {output:?}");
            start.elapsed()
        };
        Latencies((0..self.options.rounds).map(once).collect())
    }

    async fn open(&self) -> Terminal {
        let top = Terminal::run(&["top", "--addr", self.cluster.sidecar(0).address()]);
        top.shows(&["healthy", "chat-"]).await;
        top
    }

    /// Every time includes starting tmux's client to send the key and to read the screen.
    async fn responsiveness(&self) {
        let mut first_screen = Latencies::default();
        for _ in 0..self.options.rounds {
            let start = Instant::now();
            let _top = self.open().await;
            first_screen.0.push(start.elapsed());
        }
        row!(
            "start to the first screen with rows (median / slowest) | {}",
            spread(&first_screen)
        );

        let top = self.open().await;
        let time_key = async |key, expected: &str| {
            let start = Instant::now();
            top.press(&[key])
                .until(expected, |screen| {
                    screen.contains(expected) && screen.matches("chat-").count() > 10
                })
                .await;
            start.elapsed()
        };
        let (mut step, mut jump) = (Latencies::default(), Latencies::default());
        for position in 2..=100 {
            step.0
                .push(time_key("j", &format!(" {position} of ")).await);
        }
        let last = format!(" {} of ", self.options.conversations);
        for _ in 0..self.options.rounds {
            jump.0.push(time_key("G", &last).await);
            jump.0.push(time_key("g", " 1 of ").await);
        }
        row!(
            "key press to screen, a row down (median / slowest) | {}",
            spread(&step)
        );
        row!(
            "key press to rows on screen, to the far end (median / slowest) | {}",
            spread(&jump)
        );
        let peak = peak_rss(top.pid().as_raw_nonzero().get().cast_unsigned());
        row!("peak RSS of `top` | {}", megabytes(peak));
    }

    async fn cost(&self) {
        let length = Duration::from_secs(self.options.seconds);
        let closed = self.busy_share(length).await;
        let top = self.open().await;
        let open = self.busy_share(length).await;
        drop(top);
        row!(
            "the sidecar's CPU at rest, without / with a dashboard | {closed:.1}% / {open:.1}% of a core"
        );

        let load = Load {
            until: Until::Elapsed(length),
            ..Load::default()
        };
        let mut rates = [Vec::new(), Vec::new()];
        // Alternates which goes first, so that a growing store slows both alike.
        for round in 0..self.options.rounds {
            for watched in [round % 2, 1 - round % 2] {
                let _top = if watched == 1 {
                    Some(self.open().await)
                } else {
                    None
                };
                rates[watched].push(load.run(&self.cluster).await.per_second());
            }
        }
        let medians = rates.iter_mut().zip(["without", "with"]).map(|(rates, label)| {
            rates.sort_by(f64::total_cmp);
            let (low, median, high) = (rates[0], rates[rates.len() / 2], rates[rates.len() - 1]);
            row!("turns/s {label} a dashboard (median, range) | {median:.0} ({low:.0} to {high:.0})");
            median
        });
        let medians: Vec<_> = medians.collect();
        row!(
            "change in throughput | {:+.1}%",
            (medians[1] / medians[0] - 1.0) * 100.0
        );
    }

    /// The percentage of one core that the sidecar uses over the next while.
    async fn busy_share(&self, length: Duration) -> f64 {
        let ticks = || -> f64 {
            let pid = self.cluster.sidecar(0).process.pid();
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
            // User and system time, in hundredths of a second.
            let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
            fields
                .skip(11)
                .take(2)
                .map(|ticks| ticks.parse::<f64>().unwrap())
                .sum()
        };
        let before = ticks();
        tokio::time::sleep(length).await;
        (ticks() - before) / length.as_secs_f64()
    }
}
