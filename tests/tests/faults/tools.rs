//! The replay and the benchmark, at a size that only shows that they work.

use std::process::Command;

/// Returns the rows of the tables that it printed.
fn run(program: &str, args: &[&str]) -> Vec<String> {
    let output = Command::new(program).args(args).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines()
        .filter(|line| line.starts_with("| "))
        .map(String::from)
        .collect()
}

#[test]
fn the_replay_checks_both_stores() {
    let rows = run(
        env!("CARGO_BIN_EXE_replay"),
        &["--seconds=3", "--model-ms=300"],
    );
    assert!(
        rows[1].starts_with("| generated | embedded |")
            && rows[2].starts_with("| generated | etcd |"),
        "{rows:#?}"
    );
}

#[test]
fn the_benchmark_fills_every_table() {
    let rows = run(
        env!("CARGO_BIN_EXE_bench"),
        &["--seconds=0.1", "--scale=0.001", "--rounds=1"],
    );
    assert!(
        rows.len() > 40 && !rows.concat().contains("NaN"),
        "{rows:#?}"
    );
}
