//! The dashboard. `state` changes with keys and answers, `view` draws it, `poll` feeds it.

mod keys;
mod poll;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::{ops::ControlFlow, time::Instant};

use crossterm::event::Event;
use ratatui::{Frame, layout::Rect};

use crate::{admin::Admin, screen::Screen};
use poll::{Poller, Update};
use state::{Effect, State};
pub use view::theme::Theme;

pub struct Dashboard {
    state: State,
    poller: Poller,
    theme: Theme,
}

impl Dashboard {
    pub fn new(admin: Admin, theme: Theme, read_only: bool) -> Self {
        Self {
            state: State::new(admin.address(), read_only),
            poller: Poller::new(admin),
            theme,
        }
    }

    /// Draws into a part of the frame, for a screen that embeds the dashboard.
    pub fn draw_in(&mut self, frame: &mut Frame, area: Rect) {
        view::draw(frame, area, &mut self.state, self.theme, Instant::now());
    }

    /// Whether a prompt, a confirmation or the help is open, and wants every key.
    pub fn is_modal(&self) -> bool {
        self.state.overlay.is_some()
    }
}

impl Screen for Dashboard {
    fn draw(&mut self, frame: &mut Frame) {
        self.draw_in(frame, frame.area());
    }

    fn handle(&mut self, event: Event) -> ControlFlow<()> {
        match self.state.handle(event, Instant::now()) {
            Some(Effect::Quit) => return ControlFlow::Break(()),
            Some(Effect::Perform(action)) => self.poller.perform(action),
            None => {}
        }
        ControlFlow::Continue(())
    }

    async fn changed(&mut self) {
        self.poller.follow(self.state.query());
        match self.poller.next().await {
            Update::Read(query, answer) => self.state.receive(query, *answer, Instant::now()),
            Update::Done(outcome) => self.state.finish(outcome, Instant::now()),
        }
    }
}
