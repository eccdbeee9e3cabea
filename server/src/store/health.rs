//! Whether the store is answering, as its latest requests tell.

use parking_lot::Mutex;
use tokio::time::Instant;

use super::StoreError;

/// Reads and writes count apart: a full disk fails only the writes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

pub struct Health(Mutex<State>);

struct State {
    problems: [Option<String>; 2],
    up_since: Instant,
}

impl Default for Health {
    fn default() -> Self {
        Self(Mutex::new(State {
            problems: [None, None],
            up_since: Instant::now(),
        }))
    }
}

impl Health {
    pub fn note(&self, access: Access, error: Option<&StoreError>) {
        let mut state = self.0.lock();
        let was_up = state.problems == [None, None];
        state.problems[access as usize] = error.map(ToString::to_string);
        match error {
            Some(error) if was_up => tracing::warn!(%error, "the store is not answering"),
            None if !was_up && state.problems == [None, None] => {
                state.up_since = Instant::now();
                tracing::info!("the store is answering again");
            }
            _ => {}
        }
    }

    pub fn problem(&self) -> Option<String> {
        self.0.lock().problems.iter().flatten().next().cloned()
    }

    pub fn fails(&self, access: Access) -> bool {
        self.0.lock().problems[access as usize].is_some()
    }

    /// `None` while it is failing.
    pub fn up_since(&self) -> Option<Instant> {
        let state = self.0.lock();
        (state.problems == [None, None]).then_some(state.up_since)
    }
}
