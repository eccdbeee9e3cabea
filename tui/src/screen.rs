//! Owns the terminal while a full-screen view runs, and gives it back however that ends.

use std::{
    io::{self, IsTerminal},
    mem::ManuallyDrop,
    ops::ControlFlow,
    panic,
    time::Duration,
};

use anyhow::Context;
use crossterm::{
    cursor::Show,
    event::{DisableBracketedPaste, EnableBracketedPaste, Event, EventStream},
    execute,
    terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
};
use futures::{StreamExt, stream};
use ratatui::{Frame, Terminal, backend::CrosstermBackend};
use tokio::signal::unix::{SignalKind, signal};

/// Countdowns show tenths of a second.
const FRAME: Duration = Duration::from_millis(100);
/// Keys that queued up are handled together, this many to a frame.
const KEYS_PER_FRAME: usize = 64;

pub trait Screen {
    fn draw(&mut self, frame: &mut Frame);

    /// `Break` quits.
    fn handle(&mut self, event: Event) -> ControlFlow<()>;

    /// Returns when there is something new to draw. Must be cancel-safe.
    fn changed(&mut self) -> impl Future<Output = ()>;
}

/// Shows `screen` until it quits or the process is told to stop.
pub async fn show(screen: &mut impl Screen) -> anyhow::Result<()> {
    anyhow::ensure!(
        io::stdout().is_terminal(),
        "The dashboard needs a terminal. In a script, use `onereply ls`."
    );
    let stop = stop_signal()?;
    tokio::pin!(stop);
    let _modes = Modes::enter().context("Cannot take over the terminal")?;
    // Its destructor, like `ratatui::restore`, panics if the terminal has hung up.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    let mut input = EventStream::new().ready_chunks(KEYS_PER_FRAME);
    loop {
        terminal.draw(|frame| screen.draw(frame))?;
        tokio::select! {
            events = input.next() => {
                for event in events.context("The terminal has closed")? {
                    if screen.handle(event?).is_break() {
                        return Ok(());
                    }
                }
            }
            () = &mut stop => return Ok(()),
            () = screen.changed() => {}
            () = tokio::time::sleep(FRAME) => {}
        }
    }
}

/// Resolves on SIGINT, SIGTERM or SIGHUP, which no longer end the process from this call on.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut signals = stream::SelectAll::new();
    for kind in [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
    ] {
        let mut signal = signal(kind)?;
        signals.push(stream::poll_fn(move |context| signal.poll_recv(context)));
    }
    Ok(async move {
        signals.next().await;
    })
}

struct Modes;

impl Modes {
    fn enter() -> io::Result<Self> {
        // A panic's message would vanish with the alternate screen.
        let print_panic = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            restore();
            print_panic(info);
        }));
        enable_raw_mode()?;
        let modes = Self;
        // Without bracketed paste, a pasted id would be taken for keys, "d" and "y" among them.
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        Ok(modes)
    }
}

impl Drop for Modes {
    fn drop(&mut self) {
        restore();
    }
}

/// Acts only once: leaving the alternate screen again would put the cursor back over a panic's message.
fn restore() {
    if crossterm::terminal::is_raw_mode_enabled().unwrap_or(true) {
        // If these fail, there is no terminal left to restore.
        let _ = disable_raw_mode();
        let _ = execute!(
            io::stdout(),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            Show
        );
    }
}
