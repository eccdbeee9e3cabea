//! The real rules, engine and runtime, as several sidecars on a simulated store and clock.
//! Everything follows from one seed. `make simulate` runs many, and `make simulate SEEDS=17`
//! prints the history of one.

mod actors;
mod clocks;
mod faults;
mod overload;
mod sharing;
mod store;
mod world;

use std::{env, ops::Range, panic, thread, time::Duration};

use onereply_checker::Report;
use tokio::{task::JoinSet, time::sleep};

use crate::world::World;

const QUICK_SEEDS: Range<u64> = 0..150;
const STORM: Duration = Duration::from_secs(40);
/// Lost watch events are made up for by a listing every two minutes.
const SETTLING: Duration = Duration::from_secs(10 * 60);

struct Run {
    report: Report,
    transcript: Vec<u8>,
}

fn run(seed: u64) -> Run {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let tokio = builder.enable_time().start_paused(true).build().unwrap();
    tokio.block_on(async {
        let world = World::new(seed);
        let (mut users, mut workers) = (JoinSet::new(), JoinSet::new());
        for user in 0..world.dice.roll(2..7) {
            users.spawn(actors::user(world.clone(), user));
        }
        users.spawn(actors::operator(world.clone()));
        users.spawn(faults::storm(world.clone()));
        for _ in 0..world.dice.roll(1..6) {
            workers.spawn(actors::worker(world.clone()));
        }

        sleep(STORM).await;
        world.dice.calm_down();
        users.join_all().await;
        world.finish_all_work(SETTLING).await;
        if let Some(ended) = workers.try_join_next() {
            ended.unwrap();
        }
        let (report, transcript) = world.verdict().await;
        if seeds().count() == 1 {
            println!("{}", String::from_utf8_lossy(&transcript));
        }
        report.assert_ok();
        world.check_nothing_leaks().await;
        Run { report, transcript }
    })
}

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("SEEDS") else {
        return QUICK_SEEDS;
    };
    let number = |text: &str| {
        text.parse()
            .expect("SEEDS is a number or a range like 0..100")
    };
    match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    }
}

#[test]
fn the_promises_hold_and_all_work_finishes() {
    let threads = thread::available_parallelism().unwrap().get();
    let share = |first| {
        let counts = seeds().skip(first).step_by(threads).map(|seed| {
            let Ok(Run { report, .. }) = panic::catch_unwind(|| run(seed)) else {
                panic!("seed {seed} failed; replay it with SEEDS={seed}");
            };
            (report.messages, report.commits)
        });
        counts.collect::<Vec<_>>()
    };
    let counts: Vec<_> = thread::scope(|scope| {
        let running: Vec<_> = (0..threads)
            .map(|first| scope.spawn(move || share(first)))
            .collect();
        running
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    });
    let (messages, commits) = counts
        .iter()
        .fold((0, 0), |sum, run| (sum.0 + run.0, sum.1 + run.1));
    println!(
        "{} seeds, {messages} messages, {commits} commits",
        counts.len()
    );
    assert!(commits > 0);
}

#[test]
fn a_seed_replays_exactly() {
    for seed in 0..10 {
        assert!(run(seed).transcript == run(seed).transcript, "seed {seed}");
    }
    assert!(run(0).transcript != run(1).transcript);
}
