//! Answers "the greatest value so far" in logarithmic time, which keeps hot conversations cheap.

use crate::Time;

pub struct Timeline(Vec<(Time, u64)>);

impl FromIterator<(Time, u64)> for Timeline {
    fn from_iter<I: IntoIterator<Item = (Time, u64)>>(points: I) -> Self {
        let mut points = Vec::from_iter(points);
        points.sort_unstable();
        let mut greatest = 0;
        for (_, value) in &mut points {
            greatest = greatest.max(*value);
            *value = greatest;
        }
        Self(points)
    }
}

impl Timeline {
    /// The greatest value strictly before `time`.
    pub fn before(&self, time: Time) -> Option<u64> {
        let count = self.0.partition_point(|(at, _)| *at < time);
        self.0[..count].last().map(|(_, value)| *value)
    }

    /// The greatest value at or before `time`.
    pub fn by(&self, time: Time) -> Option<u64> {
        self.before(time.saturating_add(1))
    }
}
