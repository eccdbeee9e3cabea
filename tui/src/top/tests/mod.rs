//! Drives the state with keys and canned answers, and reads the screen that results.

mod behaviour;
mod samples;
mod screens;

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode};
use ratatui::{Terminal, backend::TestBackend, buffer::Buffer};

use super::{
    Theme,
    poll::Query,
    state::{Effect, State},
    view,
};
use crate::admin::Failure;
use samples::Samples;

const ENTER: &str = "\r";
const ESC: &str = "\x1b";

struct Rig {
    state: State,
    samples: Samples,
    theme: Theme,
    size: (u16, u16),
    at: Instant,
}

impl Rig {
    fn unconnected(width: u16, height: u16) -> Self {
        Self {
            state: State::new("127.0.0.1:7375", false),
            samples: Samples::busy(),
            theme: Theme::default(),
            size: (width, height),
            at: Instant::now(),
        }
    }

    fn new(width: u16, height: u16) -> Self {
        let mut rig = Self::unconnected(width, height);
        rig.refresh();
        rig
    }

    fn draw(&mut self) -> TestBackend {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        terminal
            .draw(|frame| view::draw(frame, frame.area(), &mut self.state, self.theme, self.at))
            .unwrap();
        terminal.backend().clone()
    }

    fn buffer(&mut self) -> Buffer {
        self.draw().buffer().clone()
    }

    /// The rows as they look, without the blank cell that follows each wide character.
    fn screen(&mut self) -> String {
        let rows = self.draw().to_string();
        let rows = rows.lines().map(|row| {
            let row = row.split(" Hidden by multi-width").next().unwrap();
            row[1..row.len() - 1].trim_end()
        });
        rows.collect::<Vec<_>>().join("\n")
    }

    fn refresh(&mut self) -> &mut Self {
        self.draw();
        let queries = [
            Some(Query::Overview),
            Some(Query::Findings),
            self.state.query(),
        ];
        for query in queries.into_iter().flatten() {
            let answer = self.samples.answer(&query);
            self.state.receive(query, Ok(answer), self.at);
        }
        self
    }

    fn disconnect(&mut self) -> &mut Self {
        let failure = Failure {
            cause: "Cannot reach a sidecar at 127.0.0.1:7375: Connection refused.".to_owned(),
            fix: "Start one with `onereply serve`.",
        };
        self.state.receive(Query::Overview, Err(failure), self.at);
        self
    }

    fn wait(&mut self, millis: u64) -> &mut Self {
        self.at += Duration::from_millis(millis);
        self
    }

    /// Returns what the keys set off. No answer comes in between.
    fn effects(&mut self, keys: &str) -> Vec<Effect> {
        let effects = keys.chars().filter_map(|c| {
            let code = match c {
                '\r' => KeyCode::Enter,
                '\x1b' => KeyCode::Esc,
                c => KeyCode::Char(c),
            };
            self.state.handle(Event::Key(code.into()), self.at)
        });
        effects.collect()
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        assert_eq!(self.effects(keys), []);
        self.refresh()
    }
}
