//! The two transcripts above the real dashboard, and the same comparison as plain text.

use std::{fmt::Write, ops::ControlFlow};

use crossterm::event::{Event, KeyCode, KeyModifiers};
use futures::{FutureExt, StreamExt, future::LocalBoxFuture, stream::FuturesUnordered};
use onereply_tui::{
    screen::Screen,
    text::{Tone, count, tail, width},
    top::{Dashboard, Theme},
};
use ratatui::{
    Frame,
    layout::{Constraint::*, Layout, Margin, Rect},
    style::Stylize,
    text::{Line as Row, Span},
    widgets::{Block, BorderType, Padding, Paragraph},
};

use super::{
    transcript::{Line, Record, Score},
    typists::{Bots, CHATS},
};

const OWN_CHAT: &str = "you";
const MAX_TYPED_BYTES: usize = 200;
/// The viewer's messages on their way to the sidecar. Past this, Enter leaves the text in place.
const MAX_SENDING: usize = 64;

pub struct Demo {
    bots: Bots,
    dashboard: Dashboard,
    theme: Theme,
    chat: &'static str,
    /// Set while the viewer is typing.
    typed: Option<String>,
    sending: FuturesUnordered<LocalBoxFuture<'static, ()>>,
}

impl Demo {
    pub fn new(bots: Bots, dashboard: Dashboard, theme: Theme) -> Self {
        Self {
            bots,
            dashboard,
            theme,
            chat: CHATS[0],
            typed: None,
            sending: FuturesUnordered::new(),
        }
    }

    fn type_in(&mut self, mut typed: String, event: Event) {
        let more = match event {
            Event::Paste(text) => text,
            Event::Key(key) => match key.code {
                KeyCode::Esc => return,
                KeyCode::Char(c) => c.to_string(),
                KeyCode::Backspace => {
                    typed.pop();
                    String::new()
                }
                KeyCode::Enter if !typed.is_empty() && self.sending.len() < MAX_SENDING => {
                    self.sending
                        .push(self.bots.say(OWN_CHAT, &typed).boxed_local());
                    typed.clear();
                    String::new()
                }
                _ => String::new(),
            },
            _ => String::new(),
        };
        if typed.len() + more.len() <= MAX_TYPED_BYTES {
            typed.push_str(&more);
        }
        self.typed = Some(typed);
    }

    fn draw_input(&self, frame: &mut Frame, area: Rect) {
        let Some(typed) = &self.typed else {
            let keys = [("t", "type a burst of your own"), ("c", "next chat")];
            let mut hints = Theme::hints(keys, area.width);
            hints.push_span(format!("Counts cover all {} chats.", CHATS.len()).dim());
            return frame.render_widget(hints, area);
        };
        let (label, typed) = ("you › ".cyan().bold(), self.theme.text(typed));
        let typed = tail(
            &typed,
            usize::from(area.width).saturating_sub(label.width() + 1),
        );
        frame.set_cursor_position((area.x + (label.width() + width(typed)) as u16, area.y));
        let text = match typed {
            "" => "a few quick messages, with enter after each; esc ends".dim(),
            typed => typed.into(),
        };
        frame.render_widget(Row::from(vec![label, text]), area);
    }

    fn draw_side(&self, frame: &mut Frame, area: Rect, name: &str, record: &Record) {
        let Score {
            replies,
            duplicate,
            stale,
            ..
        } = record.score;
        let tone = |faults| Theme::style(if faults == 0 { Tone::Good } else { Tone::Bad });
        let score = vec![
            Span::styled(format!(" {duplicate} duplicate "), tone(duplicate)).bold(),
            Span::styled(format!(" {stale} stale "), tone(stale)).bold(),
            format!(" of {replies} sent ").reset(),
        ];
        let block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(tone(duplicate + stale))
            .padding(Padding::horizontal(1))
            .title(format!(" {name} ").bold())
            .title(Row::from(format!(" {} ", self.chat).reset().dim()).right_aligned())
            .title_bottom(Row::from(score).centered());
        let inner = block.inner(area);
        let mut rows = Vec::new();
        if let Some(chat) = record.chats.get(self.chat) {
            for line in &chat.lines {
                rows.extend(self.rows(line, inner.width.into()));
            }
            rows.extend((0..chat.drafts).map(|_| Row::from(" bot › …".dim())));
        }
        let newest = rows.split_off(rows.len().saturating_sub(inner.height.into()));
        frame.render_widget(Paragraph::new(newest).block(block), area);
    }

    fn rows(&self, line: &Line, room: usize) -> Vec<Row<'static>> {
        let (who, text, faults) = parts(line);
        let tone = match line {
            Line::User(_) => Tone::Plain,
            Line::Note(_) => Tone::Warning,
            Line::Bot { .. } if faults.is_empty() => Tone::Good,
            Line::Bot { .. } => Tone::Bad,
        };
        let mut lead = format!("{who:>4} {} ", if who.is_empty() { ' ' } else { '›' });
        let wrapped = self.theme.wrap(text, room.saturating_sub(width(&lead)));
        let row = |part| {
            let lead = std::mem::replace(&mut lead, " ".repeat(7));
            Row::from(vec![lead.dim(), Span::styled(part, Theme::style(tone))])
        };
        let mut rows: Vec<_> = wrapped.into_iter().map(row).collect();
        if !faults.is_empty() {
            let label = Span::styled(faults, Theme::style(tone)).reversed();
            match rows
                .last_mut()
                .filter(|last| last.width() + 1 + label.width() <= room)
            {
                Some(last) => last.extend([" ".into(), label]),
                None => rows.push(Row::from(vec![lead.into(), label])),
            }
        }
        rows
    }
}

impl Screen for Demo {
    fn draw(&mut self, frame: &mut Frame) {
        let chats = (frame.area().height * 2 / 5).clamp(11, 16);
        let [chats, input, dashboard] =
            Layout::vertical([Length(chats), Length(1), Fill(1)]).areas(frame.area());
        let panes: [Rect; 2] = Layout::horizontal([Fill(1); 2]).areas(chats);
        for ((name, transcript), pane) in self.bots.sides().into_iter().zip(panes) {
            self.draw_side(frame, pane, name, &transcript.read());
        }
        self.draw_input(frame, input.inner(Margin::new(1, 0)));
        self.dashboard.draw_in(frame, dashboard);
    }

    fn handle(&mut self, event: Event) -> ControlFlow<()> {
        let key = event.as_key_press_event();
        if self.dashboard.is_modal() || key.is_some_and(|k| k.modifiers == KeyModifiers::CONTROL) {
            return self.dashboard.handle(event);
        }
        match (self.typed.take(), key.map(|key| key.code)) {
            (Some(typed), _) => self.type_in(typed, event),
            (None, Some(KeyCode::Char('t'))) => {
                (self.chat, self.typed) = (OWN_CHAT, Some(String::new()))
            }
            (None, Some(KeyCode::Char('c'))) => {
                let next = CHATS
                    .iter()
                    .position(|&chat| chat == self.chat)
                    .map_or(0, |i| i + 1);
                self.chat = CHATS[next % CHATS.len()];
            }
            (None, _) => return self.dashboard.handle(event),
        }
        ControlFlow::Continue(())
    }

    async fn changed(&mut self) {
        tokio::select! {
            () = self.dashboard.changed() => {}
            Some(()) = self.sending.next() => {}
        }
    }
}

/// Who speaks, what they say, and what is wrong with it.
fn parts(line: &Line) -> (&'static str, &str, &'static str) {
    match line {
        Line::User(text) => ("user", text, ""),
        Line::Note(text) => ("", text, ""),
        Line::Bot {
            text,
            duplicate,
            stale,
        } => {
            let faults = match (duplicate, stale) {
                (true, true) => "duplicate, stale",
                (true, false) => "duplicate",
                (false, true) => "stale",
                (false, false) => "",
            };
            ("bot", text, faults)
        }
    }
}

/// The first chat as each bot's user saw it, then the counts over all chats.
pub fn comparison(bots: &Bots) -> String {
    let users = count(CHATS.len() as u64, "simulated user");
    let mut out = format!("{users} each typed one burst to two bots. The first of them saw:\n");
    for (name, transcript) in bots.sides() {
        let _ = writeln!(out, "\n{name}");
        let record = transcript.read();
        for line in record
            .chats
            .get(CHATS[0])
            .into_iter()
            .flat_map(|chat| &chat.lines)
        {
            let _ = match parts(line) {
                ("", note, _) => writeln!(out, "        ({note})"),
                (who, text, "") => writeln!(out, "  {who:>4}: {text}"),
                (who, text, faults) => writeln!(out, "  {who:>4}: {text:28}<- {faults}"),
            };
        }
    }
    let [(left_name, left), (right_name, right)] =
        bots.sides().map(|(name, t)| (name, t.read().score));
    let _ = writeln!(out, "\n{:18}{left_name:>12}{right_name:>16}", "");
    for (label, left, right) in [
        ("messages", left.messages, right.messages),
        ("replies", left.replies, right.replies),
        ("duplicate replies", left.duplicate, right.duplicate),
        ("stale replies", left.stale, right.stale),
        ("model calls", left.model_calls, right.model_calls),
    ] {
        let _ = writeln!(out, "{label:18}{left:>12}{right:>16}");
    }
    out + "\nA duplicate answers a message again. A stale reply ignores a newer message.\n"
}
