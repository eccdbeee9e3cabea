//! The dice, and the faults that strike whole sidecars or the whole store.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use rand::{Rng, SeedableRng, rngs::SmallRng};
use tokio::time::sleep;

use crate::world::World;

pub struct Dice {
    random: Mutex<SmallRng>,
    /// How harsh this seed's faults are, from none to three times the usual.
    harshness: f64,
    calm: AtomicBool,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut random = SmallRng::seed_from_u64(seed);
        Self {
            harshness: [0.0, 0.3, 1.0, 1.0, 3.0][random.random_range(0..5)],
            random: Mutex::new(random),
            calm: AtomicBool::new(false),
        }
    }

    /// For scripts: it never rolls a fault.
    pub fn calm() -> Arc<Self> {
        let dice = Self::new(0);
        dice.calm_down();
        Arc::new(dice)
    }

    pub fn roll(&self, range: Range<u64>) -> u64 {
        self.random.lock().random_range(range)
    }

    pub fn chance(&self, probability: f64) -> bool {
        self.random.lock().random_bool(probability.min(1.0))
    }

    pub fn fault(&self, probability: f64) -> bool {
        !self.is_calm() && self.chance(probability * self.harshness)
    }

    pub fn millis(&self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.roll(range))
    }

    pub fn is_calm(&self) -> bool {
        self.calm.load(Relaxed)
    }

    pub fn calm_down(&self) {
        self.calm.store(true, Relaxed);
    }
}

pub async fn storm(world: Arc<World>) {
    let dice = &world.dice;
    while !dice.is_calm() {
        sleep(dice.millis(200..2000)).await;
        if !dice.fault(0.4) {
            continue;
        }
        let (slot, sidecar) = world.any_sidecar();
        match dice.roll(0..7) {
            0 => world.restart(slot),
            1 => {
                sidecar.calls.runtime.drain();
                sleep(dice.millis(0..50)).await;
                world.restart(slot);
            }
            2 => sidecar.link.freeze(dice.millis(100..12_000)),
            3 => sidecar.link.cut(dice.millis(100..12_000)),
            4 => world
                .sidecars()
                .iter()
                .for_each(|each| each.link.cut(Duration::from_secs(6))),
            5 => sidecar.link.expire_presence(),
            _ => world.data.lock().compact(),
        }
    }
}
