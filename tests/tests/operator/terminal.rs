//! The `onereply` binary in a real terminal: a tmux server of its own.

use std::{fs, process::Command, time::Instant};

use onereply_tests::harness::{PATIENCE, command, onereply_bin};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// Runs its arguments, then reports how they left the terminal.
const SHELL_SCRIPT: &str = r#"
echo earlier output
modes=$(stty -g)
sh -c 'echo $$ > "$TMUX_TMPDIR/pid"; exec "$@"' sh "$@"
status=$?
[ "$modes" = "$(stty -g)" ] && echo modes restored
echo "exit status $status"
sleep 120"#;

/// Closed when dropped, which hangs up on whatever still runs in it.
pub struct Terminal {
    home: TempDir,
}

impl Terminal {
    /// Runs `onereply` at 80x24.
    pub fn run(args: &[&str]) -> Self {
        Self::run_with(&[], args)
    }

    /// The same with more environment variables, each as `NAME=value`.
    pub fn run_with(variables: &[&str], args: &[&str]) -> Self {
        let terminal = Self {
            home: TempDir::new().unwrap(),
        };
        let binary = onereply_bin();
        let session = [
            "new-session",
            "-d",
            "-x",
            "80",
            "-y",
            "24",
            "sh",
            "-c",
            SHELL_SCRIPT,
            "sh",
            "env",
        ];
        terminal.tmux(&[&session, variables, &[binary.to_str().unwrap()], args].concat());
        terminal
    }

    fn client(&self) -> Command {
        let mut tmux = command("tmux");
        tmux.args(["-L", "onereply", "-f", "/dev/null", "-u"]);
        tmux.env("TMUX_TMPDIR", self.home.path());
        tmux.env_remove("TMUX").env_remove("NO_COLOR");
        tmux
    }

    pub fn tmux(&self, args: &[&str]) -> String {
        let output = self
            .client()
            .args(args)
            .output()
            .expect("tmux must be installed");
        assert!(output.status.success(), "tmux {args:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Keys by their tmux names, such as `Enter`. Other text is typed as it is.
    pub fn press(&self, keys: &[&str]) -> &Self {
        self.tmux(&[&["send-keys", "--"], keys].concat());
        self
    }

    pub fn resize(&self, width: u16, height: u16) {
        let (width, height) = (width.to_string(), height.to_string());
        self.tmux(&["resize-window", "-x", &width, "-y", &height]);
    }

    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p"])
    }

    /// Expands a tmux format, such as `#{pane_title}`.
    pub fn property(&self, format: &str) -> String {
        self.tmux(&["display-message", "-p", format])
            .trim()
            .to_owned()
    }

    /// Returns the first screen that passes.
    pub async fn until(&self, what: &str, passes: impl Fn(&str) -> bool) -> String {
        let start = Instant::now();
        loop {
            let screen = self.screen();
            if passes(&screen) {
                return screen;
            }
            assert!(start.elapsed() < PATIENCE, "never saw {what} in:\n{screen}");
            tokio::time::sleep(start.elapsed() / 10).await;
        }
    }

    /// Waits until all of `texts` are on screen together.
    pub async fn shows(&self, texts: &[&str]) -> String {
        let all = |screen: &str| texts.iter().all(|text| screen.contains(text));
        self.until(&format!("{texts:?}"), all).await
    }

    /// Waits for one row that has all of `texts`.
    pub async fn shows_row(&self, texts: &[&str]) -> String {
        let all = |row: &str| texts.iter().all(|text| row.contains(text));
        self.until(&format!("a row with {texts:?}"), |screen| {
            screen.lines().any(all)
        })
        .await
    }

    pub async fn hides(&self, text: &str) -> String {
        self.until(&format!("{text:?} go"), |screen| !screen.contains(text))
            .await
    }

    /// Of `onereply`, once it has drawn something.
    pub fn pid(&self) -> Pid {
        let pid = fs::read_to_string(self.home.path().join("pid")).unwrap();
        Pid::from_raw(pid.trim().parse().unwrap()).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Waits for a successful exit, and checks that the terminal is as it was before.
    pub async fn assert_given_back(&self) {
        let screen = self.shows(&["exit status"]).await;
        assert_eq!(
            screen.trim(),
            "earlier output\nmodes restored\nexit status 0"
        );
        assert_eq!(self.property("#{alternate_on} #{cursor_flag}"), "0 1");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Fails only if the server is gone already.
        let _ = self.client().arg("kill-server").output();
    }
}
