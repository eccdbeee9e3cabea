//! A panic must leave the terminal usable and its message readable.

use std::{env, ops::ControlFlow, process::Command, thread, time::Duration};

use onereply_tui::screen::{Screen, show};

const INSIDE: &str = "PANIC_INSIDE_TMUX";

struct Broken {
    frames: u32,
}

impl Screen for Broken {
    fn draw(&mut self, frame: &mut ratatui::Frame) {
        frame.render_widget("a frame", frame.area());
        self.frames += 1;
        assert!(self.frames < 2, "broken on purpose");
    }

    fn handle(&mut self, _: crossterm::event::Event) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    async fn changed(&mut self) {}
}

/// Runs itself again inside tmux, where it is the program that panics.
#[tokio::test]
async fn a_panic_gives_the_terminal_back() {
    if env::var_os(INSIDE).is_some() {
        return show(&mut Broken { frames: 0 }).await.unwrap();
    }
    let home = tempfile::tempdir().unwrap();
    let tmux = |args: &[&str]| {
        let mut tmux = Command::new("tmux");
        tmux.args(["-L", "panic", "-f", "/dev/null"]).args(args);
        tmux.env("TMUX_TMPDIR", home.path())
            .env(INSIDE, "1")
            .env("RUST_BACKTRACE", "0");
        String::from_utf8(tmux.output().expect("tmux must be installed").stdout).unwrap()
    };
    let script = r#"was=$(stty -g); "$0" --nocapture; [ "$was" = "$(stty -g)" ]; echo "modes changed: $?"; sleep 60"#;
    let this = env::current_exe().unwrap();
    tmux(&[
        "new-session",
        "-d",
        "-y",
        "50",
        "sh",
        "-c",
        script,
        this.to_str().unwrap(),
    ]);
    let mut screens = (0..1200).map(|_| {
        thread::sleep(Duration::from_millis(50));
        tmux(&["capture-pane", "-p"])
    });
    let screen = screens.find(|screen| screen.contains("modes changed"));
    let flags = tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]);
    tmux(&["kill-server"]);
    let screen = screen.expect("the program to end");
    assert!(
        screen.contains("broken on purpose") && screen.contains("modes changed: 0"),
        "{screen}"
    );
    assert!(!screen.contains("a frame"), "{screen}");
    assert_eq!(flags.trim(), "0 1");
}
