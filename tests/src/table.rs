//! Markdown tables, printed row by row as the figures come in.

use std::time::Duration;

/// `columns` and each row separate their cells by " | ".
pub fn heading(title: &str, columns: &str) {
    let rule = "---|".repeat(columns.split('|').count());
    println!("\n### {title}\n\n| {columns} |\n|{rule}");
}

#[macro_export]
macro_rules! row {
    ($($format:tt)*) => { println!("| {} |", format_args!($($format)*)) };
}

pub fn millis(duration: Duration) -> String {
    format!("{:.2} ms", duration.as_secs_f64() * 1e3)
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// Displays as "p50 / p99".
#[derive(Default, Clone)]
pub struct Latencies(pub Vec<Duration>);

impl Latencies {
    /// Zero without samples.
    pub fn percentile(&self, percent: usize) -> Duration {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        let rank = sorted.len().saturating_sub(1) * percent / 100;
        sorted.get(rank).copied().unwrap_or_default()
    }
}

impl std::fmt::Display for Latencies {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let median = self.percentile(50).as_secs_f64() * 1e3;
        write!(out, "{median:.2} / {}", millis(self.percentile(99)))
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "missed" }
}
