//! The help and the confirmation, drawn over the view.

use ratatui::{
    Frame,
    layout::{Constraint::Length, Margin, Rect},
    style::Stylize,
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Padding, Paragraph},
};

use super::{Scene, fade, theme::Theme};
use crate::{
    text::{Tone, shorten},
    top::{
        keys::{self, Binding},
        state::{Confirmation, Overlay, State},
    },
};

const WIDTH: u16 = 74;
const PADDING: u16 = 2;
const HELP_COLUMN: usize = 22;
const LABEL: usize = 14;

const ABBREVIATIONS: &str = "DUE: when the debounce timer or backoff ends. CAP: the longest that \
    more messages can put it off. LEASE: the holder's time left. MSG: pending messages. \
    TRY: failed attempts. RST: restarts after stale drafts.";

pub fn draw(frame: &mut Frame, screen: Rect, Scene { state, theme, .. }: Scene) {
    let width = WIDTH.min(screen.width);
    let room = usize::from(width - 2 - 2 * PADDING);
    let (title, tone, lines, keys) = match &state.overlay {
        Some(Overlay::Help) => {
            let keys = vec![("any key", "closes")];
            (
                " keys ".to_owned(),
                Tone::Calm,
                help(state, theme, room),
                keys,
            )
        }
        Some(Overlay::Confirm(confirmation)) => {
            let keys = vec![("y", confirmation.verb), ("n", "cancel")];
            let title = format!(" {}? ", confirmation.verb);
            (
                title,
                Tone::Warning,
                question(confirmation, theme, room),
                keys,
            )
        }
        _ => return,
    };
    let mut keys = Theme::hints(keys, width);
    keys.spans.insert(0, "  ".into());
    let spacious = usize::from(screen.height) >= lines.len() + 4;
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Theme::style(tone))
        .padding(Padding::symmetric(PADDING, spacious.into()))
        .title(title.bold())
        .title_bottom(keys.centered());
    let height = lines.len() as u16 + if spacious { 4 } else { 2 };
    let area = screen.centered(Length(width), Length(height));
    fade(frame, screen);
    // Whole rows, so that no wide character is left half under the border.
    frame.render_widget(
        Clear,
        area.outer(Margin::new(screen.width, 0))
            .intersection(screen),
    );
    frame.render_widget(Paragraph::new(lines).block(block), area);
}

fn question(confirmation: &Confirmation, theme: Theme, room: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let room_for_value = room - LABEL;
    for (label, value) in &confirmation.target {
        let value = shorten(&theme.text(value), 2 * room_for_value);
        for (index, part) in textwrap::wrap(&value, room_for_value)
            .into_iter()
            .enumerate()
        {
            let label = if index == 0 { label } else { "" };
            lines.push(Line::from(vec![
                format!("{label:LABEL$}").dim(),
                part.into_owned().bold(),
            ]));
        }
    }
    lines.push(Line::default());
    lines.extend(
        theme
            .wrap(confirmation.consequence, room)
            .into_iter()
            .map(Line::from),
    );
    lines
}

fn help(state: &State, theme: Theme, room: usize) -> Vec<Line<'static>> {
    let bindings = keys::available(state.view(), state.read_only);
    let (actions, others): (Vec<_>, Vec<_>) = bindings.partition(|binding| binding.acts());
    let mut lines = columns(&others, room);
    if !actions.is_empty() {
        lines.extend([Line::default(), Line::from("Actions ask first".bold())]);
        lines.extend(columns(&actions, room));
    }
    lines.push(Line::default());
    lines.extend(
        theme
            .wrap(ABBREVIATIONS, room)
            .into_iter()
            .map(|line| Line::from(line.dim())),
    );
    lines
}

fn columns(bindings: &[&Binding], room: usize) -> Vec<Line<'static>> {
    let height = bindings.len().div_ceil(room / HELP_COLUMN);
    let entry = |binding: &&Binding| -> [Span; 2] {
        let label = format!("{:1$}", binding.label, HELP_COLUMN - 7);
        [format!("{:7}", binding.name).cyan().bold(), label.into()]
    };
    let row = |row| {
        bindings
            .iter()
            .skip(row)
            .step_by(height)
            .flat_map(entry)
            .collect()
    };
    (0..height).map(row).collect()
}
