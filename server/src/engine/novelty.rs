//! Whether a message for a conversation that is not cached will likely be its first. If so,
//! writing straight away saves a read. A wrong guess costs a write that fails its compare.

/// The last sixteen such conversations, with a bit set for each that had a record.
pub struct Novelty(u16);

impl Default for Novelty {
    fn default() -> Self {
        Self(u16::MAX)
    }
}

impl Novelty {
    pub fn is_likely(&self) -> bool {
        self.0.count_ones() <= 1
    }

    pub fn note(&mut self, was_new: bool) {
        self.0 = self.0 << 1 | u16::from(!was_new);
    }
}
