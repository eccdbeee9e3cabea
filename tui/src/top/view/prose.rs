//! The views that are running text: one conversation, and the doctor's findings.

use std::time::Instant;

use onereply_proto::v1::{Finding, GetConversationResponse};
use ratatui::{
    Frame,
    layout::{Margin, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::Paragraph,
};

use super::{Scene, draw_placeholder, theme::Theme, toned};
use crate::{
    columns::{severity_look, state_name, state_tone},
    report::{self, Section},
    text::Tone,
    time::Now,
    top::state::State,
};

/// These keep a frame cheap for a full conversation. `onereply show` prints everything.
const MAX_ENTRIES: usize = 50;
const MAX_BODY_CHARS: usize = 1000;

/// Returns which lines are on screen, unless all are.
pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, theme: Theme, at: Instant) -> String {
    let area = area.inner(Margin::new(1, 0));
    let mut page = Page {
        theme,
        width: area.width.into(),
        lines: Vec::new(),
    };
    match (&state.detail, &state.findings) {
        (Some(detail), _) => {
            if let Some((answer, stamp)) = &detail.answer {
                page.conversation(
                    answer,
                    detail.request.include_bodies,
                    state.clock(*stamp, at),
                );
            }
        }
        (None, findings) => findings
            .iter()
            .flatten()
            .for_each(|finding| page.finding(finding)),
    }
    if page.lines.is_empty() {
        draw_placeholder(frame, area, Scene { state, theme, at }, "Loading...");
    }
    let (total, height) = (page.lines.len(), usize::from(area.height));
    state.text_height = height;
    state.scroll = state.scroll.min(total.saturating_sub(height));
    frame.render_widget(Paragraph::new(page.lines.split_off(state.scroll)), area);
    match total > height {
        true => format!(
            " lines {}-{} of {total} ",
            state.scroll + 1,
            state.scroll + height
        ),
        false => String::new(),
    }
}

struct Page {
    theme: Theme,
    width: usize,
    lines: Vec<Line<'static>>,
}

impl Page {
    /// Wraps `text` to the right of `lead`, or below it if there is little room.
    fn hang(&mut self, lead: impl Into<Line<'static>>, text: &str, style: Style) {
        let mut lead = lead.into();
        if lead.width() + 20 > self.width {
            self.lines
                .push(std::mem::replace(&mut lead, Line::from("  ")));
        }
        let indent = lead.width();
        for part in self.theme.wrap(text, self.width - indent) {
            let mut line = std::mem::replace(&mut lead, Line::from(" ".repeat(indent)));
            line.push_span(Span::styled(part, style));
            self.lines.push(line);
        }
    }

    fn conversation(&mut self, answer: &GetConversationResponse, bodies: bool, now: Now) {
        let Some(summary) = &answer.summary else {
            return;
        };
        let tone = state_tone(summary.state());
        let badge = toned(format!(" {} ", state_name(summary.state())), tone)
            .bold()
            .reversed();
        let name = format!("{}/{}", summary.bot, summary.conversation);
        let name = self.theme.fit(&name, self.width - badge.width() - 1);
        self.lines
            .push(Line::from(vec![badge, " ".into(), name.bold()]));
        let facts = report::facts(summary, now);
        self.hang("", &facts, Theme::style(Tone::Faint));
        if !facts.is_empty() {
            self.lines.push(Line::default());
        }
        self.hang("", &answer.verdict, Theme::style(tone).bold());
        self.hang("Next: ".bold(), &answer.next_step, Style::new());
        let mut sections = report::sections(answer, now);
        if bodies {
            // What was asked for comes first.
            sections.sort_by_key(|section| section.entries[0].body.is_none());
        }
        sections
            .into_iter()
            .for_each(|section| self.section(section, bodies));
    }

    fn section(&mut self, section: Section, bodies: bool) {
        self.lines
            .extend([Line::default(), Line::from(section.title.bold())]);
        for entry in section.entries.iter().take(MAX_ENTRIES) {
            let word = toned(format!("  {:10} ", self.theme.text(entry.word)), entry.tone);
            self.hang(
                vec![entry.when.clone().dim(), word],
                &entry.text,
                Style::new(),
            );
            if let Some(body) = entry.body.filter(|_| bodies) {
                self.hang(
                    "  › ".cyan(),
                    &report::body(body, MAX_BODY_CHARS),
                    Style::new(),
                );
            }
        }
        if let more @ 1.. = section.entries.len().saturating_sub(MAX_ENTRIES) {
            let text = format!("and {more} more, which `onereply show` prints");
            self.hang("", &text, Theme::style(Tone::Faint));
        }
    }

    fn finding(&mut self, finding: &Finding) {
        let (severity, tone) = severity_look(finding.severity());
        let check = format!("{:13} ", self.theme.text(&finding.check));
        let lead = Line::from(vec![
            toned(format!("{severity:8}"), tone).bold(),
            check.bold(),
        ]);
        let fix = format!("{:>1$}", "fix: ", lead.width());
        self.hang(lead, &finding.message, Style::new());
        if !finding.fix.is_empty() {
            self.hang(toned(fix, tone), &finding.fix, Style::new());
        }
    }
}
