//! The keys that work now, or the prompt, or the result of the last action.

use ratatui::{
    Frame,
    layout::{Constraint::Length, Layout, Rect},
    style::Stylize,
    text::Line,
    widgets::Paragraph,
};

use super::{Scene, theme::Theme};
use crate::text::{tail, width};
use crate::top::{
    keys,
    state::{Overlay, Prompt, Question, TABS},
};

pub fn draw(frame: &mut Frame, area: Rect, Scene { state, theme, at }: Scene) {
    let [upper, lower] = Layout::vertical([Length(1); 2]).areas(area);
    if let Some(Overlay::Prompt(prompt)) = &state.overlay {
        return draw_prompt(frame, upper, lower, prompt, theme);
    }
    let hints = |acts| {
        let bindings = keys::available(state.view(), state.read_only);
        let shown = bindings.filter(|binding| binding.hinted && binding.acts() == acts);
        Theme::hints(
            shown.map(|binding| (binding.name, binding.label)),
            area.width,
        )
    };
    let Some(notice) = state.notice(at) else {
        frame.render_widget(hints(true), upper);
        return frame.render_widget(hints(false), lower);
    };
    let lines = theme.wrap(&notice.text, area.width.into());
    if lines.len() == 1 {
        frame.render_widget(hints(false), lower);
    }
    let style = Theme::style(notice.tone).bold();
    let lines: Vec<_> = lines
        .into_iter()
        .map(|line| Line::styled(line, style))
        .collect();
    frame.render_widget(Paragraph::new(lines), area);
}

fn draw_prompt(frame: &mut Frame, upper: Rect, lower: Rect, prompt: &Prompt, theme: Theme) {
    let (label, suggestion, enter) = match &prompt.question {
        Question::Filter => (
            "filter",
            "part of an id, bot or holder, or a state".to_owned(),
            "keep",
        ),
        Question::View => ("view", TABS.map(|(_, name)| name).join(", "), "go"),
        Question::Conversation => ("conversation", "its exact id".to_owned(), "next"),
        Question::Bot { suggested, .. } => ("of which bot", theme.text(suggested), "open"),
    };
    let label = format!("{label} › ").cyan().bold();
    let text = theme.text(&prompt.text);
    let room = usize::from(upper.width).saturating_sub(label.width() + 1);
    let tail = tail(&text, room);
    frame.set_cursor_position((upper.x + (label.width() + width(tail)) as u16, upper.y));
    let shown = if tail.is_empty() {
        suggestion.dim()
    } else {
        tail.into()
    };
    frame.render_widget(Line::from(vec![label, shown]), upper);
    let keys = [("enter", enter), ("esc", "cancel"), ("ctrl-u", "clear")];
    frame.render_widget(Theme::hints(keys, lower.width), lower);
}
