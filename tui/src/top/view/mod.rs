//! Draws the state. It changes nothing in it but what follows from the terminal's size.

mod footer;
mod header;
mod overlay;
mod prose;
mod table;
pub mod theme;

use std::time::Instant;

use ratatui::{
    Frame,
    layout::{Constraint::*, Layout, Margin, Rect},
    style::{Color, Style, Stylize},
    text::{Line, Span},
    widgets::{Block, Borders, Paragraph},
};

use super::state::{Cursor, List, Stamp, State, TABS, View};
use crate::{
    columns::{self, Column},
    text::Tone,
};
use theme::Theme;

const MIN_WIDTH: u16 = 40;
const MIN_HEIGHT: u16 = 10;

/// What every part needs in order to draw itself.
#[derive(Clone, Copy)]
struct Scene<'a> {
    state: &'a State,
    theme: Theme,
    at: Instant,
}

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, theme: Theme, at: Instant) {
    if area.width < MIN_WIDTH || area.height < MIN_HEIGHT {
        let text = format!("Too small: {MIN_WIDTH}x{MIN_HEIGHT} is the least.");
        return frame.render_widget(text, area);
    }
    let rows = [Length(header::height(area)), Fill(1), Length(2)];
    let [head, body, foot] = Layout::vertical(rows).areas(area);
    let content = body.inner(Margin::new(0, 1));
    if let Some(cursor) = state.cursor() {
        cursor.resize(usize::from(content.height).saturating_sub(1));
    }
    let position = match state.view() {
        View::Detail | View::Doctor => prose::draw(frame, content, state, theme, at),
        _ => draw_list(frame, content, Scene { state, theme, at }),
    };
    let scene = Scene { state, theme, at };
    let block = Block::new()
        .borders(Borders::TOP | Borders::BOTTOM)
        .border_style(Theme::style(Tone::Faint))
        .title_style(Style::new().not_dim())
        .title(tabs(state))
        .title_bottom(Line::from(position).right_aligned());
    frame.render_widget(block, body);
    if state.is_old(shown_stamp(state), at) || state.page_failure().is_some() {
        fade(frame, content);
    }
    header::draw(frame, head.inner(Margin::new(1, 0)), scene);
    footer::draw(frame, foot.inner(Margin::new(1, 0)), scene);
    overlay::draw(frame, frame.area(), scene);
    theme.apply(frame.buffer_mut());
}

/// When what the present view shows was read.
fn shown_stamp(state: &State) -> Option<Stamp> {
    match state.view() {
        View::Conversations => state.conversations.stamp,
        View::Holders => state.holders.stamp,
        View::DeadLetters => state.dead_letters.stamp,
        View::Sidecars | View::Doctor => state.sidecars.stamp,
        View::Detail => Some(state.detail.as_ref()?.answer.as_ref()?.1),
    }
}

fn fade(frame: &mut Frame, area: Rect) {
    let faded = Style::new().fg(Color::Reset).dim().not_bold();
    frame.buffer_mut().set_style(area, faded);
}

fn toned(text: impl Into<String>, tone: Tone) -> Span<'static> {
    Span::styled(text.into(), Theme::style(tone))
}

fn tabs(state: &State) -> Line<'static> {
    let mut line = Line::from("─".dim());
    for (index, (tab, name)) in TABS.into_iter().enumerate() {
        let number = index + 1;
        match tab == state.tab {
            true => line.push_span(format!(" {number} {name} ").cyan().bold().reversed()),
            false => line.extend([format!(" {number} ").cyan(), format!("{name} ").into()]),
        }
    }
    line
}

/// Returns where in the list the operator is.
fn draw_list(frame: &mut Frame, area: Rect, scene: Scene) -> String {
    let state = scene.state;
    match state.tab {
        View::Holders => {
            let empty = "No worker holds a lease.";
            draw_rows(frame, area, scene, &state.holders, columns::HOLDERS, empty)
        }
        View::Sidecars => {
            let empty = "No sidecar has registered with the store.";
            draw_rows(
                frame,
                area,
                scene,
                &state.sidecars,
                columns::SIDECARS,
                empty,
            )
        }
        View::DeadLetters => {
            let empty = "No dead letters.";
            draw_rows(
                frame,
                area,
                scene,
                &state.dead_letters,
                columns::DEAD_LETTERS,
                empty,
            )
        }
        _ => {
            let empty = "No active conversations. Press o to open an idle one by id.";
            draw_rows(
                frame,
                area,
                scene,
                &state.conversations,
                columns::CONVERSATIONS,
                empty,
            )
        }
    }
}

fn draw_rows<T>(
    frame: &mut Frame,
    area: Rect,
    scene: Scene,
    list: &List<T>,
    columns: &[Column<T>],
    if_empty: &str,
) -> String {
    let Some(stamp) = list.stamp else {
        draw_placeholder(frame, area, scene, "Loading...");
        return String::new();
    };
    table::draw(
        frame,
        area,
        scene,
        list,
        columns,
        scene.state.clock(stamp, scene.at),
    );
    let Cursor {
        filter,
        total,
        selected,
        ..
    } = &list.cursor;
    let (matching, if_empty) = match filter.as_str() {
        "" => (String::new(), if_empty),
        _ => (
            format!(" matching {}", scene.theme.fit(filter, 30)),
            "Nothing matches. Press o to open it as an id, or esc to clear the filter.",
        ),
    };
    if *total == 0 {
        draw_placeholder(frame, area, scene, if_empty);
    }
    format!(" {} of {total}{matching} ", (selected + 1).min(*total))
}

/// Fills a view that has nothing to show with `text`, or with the failure that is to blame.
fn draw_placeholder(frame: &mut Frame, area: Rect, scene: Scene, text: &str) {
    let failure = (scene.state.connection_failure.as_ref()).or(scene.state.page_failure());
    let text = failure.map_or_else(|| text.to_owned(), ToString::to_string);
    let lines = scene.theme.wrap(&text, usize::from(area.width) - 4);
    let area = area.centered_vertically(Length(lines.len() as u16));
    frame.render_widget(Paragraph::new(lines.join("\n")).centered(), area);
}
