//! When to write without reading first. A right guess saves the read, and a wrong one costs a
//! write that fails its compare.

/// What a wrong guess costs, in right ones: it can undo a whole batch's write.
const PENALTY: u32 = 50;
/// Lost credit is slow to return, since hundreds of guesses are made before the first is judged.
const TRUSTED: u32 = 1000;
const MAX_CREDIT: u32 = TRUSTED + 4 * PENALTY;

pub struct Guesses {
    /// That a message for a conversation that is not cached is its first.
    pub new: Guess,
    /// That no other sidecar has written a cached conversation: for new work, and for a turn.
    pub unchanged: [Guess; 2],
}

impl Default for Guesses {
    fn default() -> Self {
        Self {
            new: Guess(TRUSTED - PENALTY),
            unchanged: [Guess(MAX_CREDIT), Guess(MAX_CREDIT)],
        }
    }
}

/// Its credit, from the cases in which it was made or could have been.
pub struct Guess(u32);

impl Guess {
    pub fn is_likely(&self) -> bool {
        self.0 >= TRUSTED
    }

    pub fn note(&mut self, right: bool) {
        self.0 = match right {
            true => MAX_CREDIT.min(self.0 + 1),
            false => self.0.saturating_sub(PENALTY),
        };
    }
}
