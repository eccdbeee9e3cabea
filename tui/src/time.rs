//! The API's times, as an operator reads them.

use prost_types::{Duration, Timestamp};

/// A reading of the sidecar's clock. The viewer's own may be off by any amount.
#[derive(Clone, Copy, Default)]
pub struct Now(f64);

impl Now {
    pub fn at(time: Option<Timestamp>) -> Self {
        Self(time.map_or(0.0, |time| {
            time.seconds as f64 + f64::from(time.nanos) / 1e9
        }))
    }

    pub fn plus(self, elapsed: std::time::Duration) -> Self {
        Self(self.0 + elapsed.as_secs_f64())
    }

    fn until(self, time: Timestamp) -> f64 {
        Self::at(Some(time)).0 - self.0
    }

    /// Such as "in 0.4s" or "3m05s ago". Like its neighbours, empty for an unset time.
    pub fn relative(self, time: Option<Timestamp>) -> String {
        match time.map(|time| self.until(time)) {
            Some(ahead) if ahead > 0.0 => format!("in {}", span(ahead)),
            Some(ahead) => format!("{} ago", span(-ahead)),
            None => String::new(),
        }
    }

    pub fn left(self, time: Option<Timestamp>) -> String {
        time.map(|time| span(self.until(time))).unwrap_or_default()
    }

    pub fn since(self, time: Option<Timestamp>) -> String {
        time.map(|time| span(-self.until(time))).unwrap_or_default()
    }
}

pub fn seconds(duration: Duration) -> f64 {
    duration.seconds as f64 + f64::from(duration.nanos) / 1e9
}

/// At most two units, so that a running countdown keeps to its column.
pub fn span(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    match tenths / 10 {
        s @ ..10 => format!("{s}.{}s", tenths % 10),
        s @ ..60 => format!("{s}s"),
        s @ ..3600 => format!("{}m{:02}s", s / 60, s % 60),
        s @ ..86_400 => format!("{}h{:02}m", s / 3600, s / 60 % 60),
        s => format!("{}d{:02}h", s / 86_400, s / 3600 % 24),
    }
}

/// In UTC, to the millisecond, for matching against logs.
pub fn time_of_day(time: Option<Timestamp>) -> String {
    let Timestamp { seconds, nanos } = time.unwrap_or_default();
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{hour:02}:{minute:02}:{second:02}.{:03}", nanos / 1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_use_at_most_two_units() {
        assert_eq!(
            [-1.0, 0.44, 9.96, 59.0, 185.0, 7800.0, 273_600.0].map(span),
            ["0.0s", "0.4s", "10s", "59s", "3m05s", "2h10m", "3d04h"]
        );
    }
}
