//! `onereply demo`, piped and in a terminal.

pub mod operator;

use std::{fs, path::Path};

use onereply_tests::harness::*;
use operator::terminal::Terminal;
use tempfile::TempDir;

fn is_empty(directory: &Path) -> bool {
    fs::read_dir(directory).unwrap().next().is_none()
}

/// Everything that it could write to is `home`, and no other program is on its path.
fn piped(home: &Path) -> Process {
    let mut demo = command(onereply_bin());
    demo.arg("demo").current_dir(home).env_clear();
    demo.env("HOME", home).env("TMPDIR", home).env("PATH", home);
    // Settings meant for a real sidecar must not get in its way.
    demo.env("ONEREPLY_TOKEN_FILE", "missing")
        .env("ONEREPLY_TLS_CA", "missing");
    Process::spawn(demo)
}

fn in_terminal(home: &Path) -> Terminal {
    Terminal::run_with(&[&format!("TMPDIR={}", home.display())], &["demo"])
}

#[tokio::test]
async fn piped_it_prints_the_comparison_and_leaves_nothing() {
    let home = TempDir::new().unwrap();
    let mut demo = piped(home.path());
    assert!(demo.exited().await.success());
    let out = demo.logs();
    let counts = |label: &str| -> Vec<u32> {
        let row = out
            .lines()
            .find_map(|line| line.strip_prefix(label))
            .expect(label);
        row.split_whitespace().map(|n| n.parse().unwrap()).collect()
    };
    for fault in ["duplicate replies", "stale replies"] {
        assert!(matches!(counts(fault)[..], [(1..), 0]), "{out}");
    }
    assert_eq!(counts("replies"), [counts("messages")[0], 10], "{out}");
    let protected = out.split("\nwith onereply\n").nth(1).unwrap();
    assert!(
        protected.contains("table for four") && !protected.contains("Booked: a table for two"),
        "{out}"
    );
    assert!(!out.contains('\x1b') && is_empty(home.path()));
}

#[tokio::test]
async fn a_signal_or_a_closed_window_leaves_nothing_either() {
    let home = TempDir::new().unwrap();
    let home = home.path();
    let mut demo = piped(home);
    eventually("its store", async || (!is_empty(home)).then_some(())).await;
    demo.terminate();
    demo.exited().await;
    assert!(is_empty(home));

    let terminal = in_terminal(home);
    terminal.shows(&["generating", "telegram:"]).await;
    assert!(!is_empty(home));
    let pid = terminal.pid();
    drop(terminal);
    eventually("its store to go", async || is_empty(home).then_some(())).await;
    // Its parent went with the window, so it may linger as a zombie.
    let ended = async || {
        let ps = command("ps")
            .args(["-o", "stat=", "-p", &pid.as_raw_nonzero().to_string()])
            .output();
        matches!(ps.unwrap().stdout.trim_ascii().first(), None | Some(b'Z')).then_some(())
    };
    eventually("it to exit", ended).await;
}

#[tokio::test]
async fn the_viewer_types_a_burst_and_finds_it_in_the_dashboard() {
    let home = TempDir::new().unwrap();
    let demo = in_terminal(home.path());
    demo.shows(&[
        "with a lock",
        "with onereply",
        "embedded healthy",
        "CONVERSATION",
    ])
    .await;
    demo.press(&["t", "quick", "Enter", "çay", "Enter"]);
    let both_answered = |screen: &str| screen.matches("You said: quick / çay").count() == 2;
    let screen = demo.until("both bots' replies", both_answered).await;
    assert_eq!(screen.matches("You said: quick").count(), 3, "{screen}");
    demo.press(&["Escape"]).shows(&["next chat"]).await;
    demo.press(&["o", "you", "Enter", "demo", "Enter"])
        .shows(&["demo/you"])
        .await;
    demo.press(&["q"]).assert_given_back().await;
    assert!(is_empty(home.path()));
}
