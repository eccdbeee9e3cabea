//! Any list as a table that makes the most of the terminal's width.

use ratatui::{
    Frame,
    layout::Rect,
    style::{Color, Style},
};

use super::{Scene, theme::Theme};
use crate::{
    columns::{Column, Width},
    text::{clip, shorten, width},
    time::Now,
    top::state::List,
};

/// From this width on, titles are spelt out and columns stand further apart.
const ROOMY: u16 = 116;
/// Text columns widen in steps, so that they seldom move as rows come and go.
const WIDTH_STEP: usize = 4;

struct Laid<'a, T> {
    column: &'a Column<T>,
    title: &'static str,
    cells: Vec<String>,
    least: usize,
    width: usize,
    wanted: usize,
}

pub fn draw<T>(
    frame: &mut Frame,
    area: Rect,
    Scene { state, theme, .. }: Scene,
    list: &List<T>,
    columns: &[Column<T>],
    now: Now,
) {
    let rows: Vec<_> = list
        .cursor
        .visible()
        .map(|position| list.row(position))
        .collect();
    let roomy = area.width >= ROOMY;
    let measure = |column| Laid::measure(column, roomy, &rows, theme, now);
    let mut laid: Vec<_> = columns.iter().map(measure).collect();
    let gap = if roomy { 2 } else { 1 };
    share(&mut laid, usize::from(area.width) - 1, gap);

    let buffer = frame.buffer_mut();
    let mut put = |x: usize, y: usize, text: &str, style| {
        let (x, y) = (usize::from(area.x) + x, usize::from(area.y) + y);
        if x < area.right().into() && y < area.bottom().into() {
            buffer.set_stringn(
                x as u16,
                y as u16,
                text,
                usize::from(area.right()) - x,
                style,
            );
        }
    };
    let mut left = 1;
    for laid in &laid {
        let start = |text: &str| match laid.column.width {
            Width::Figure(_) => left + laid.width - width(text),
            _ => left,
        };
        let mut title_style = Style::new().bold();
        if laid.column.sort == Some(state.sort) {
            title_style = title_style.cyan();
            let arrow = if state.descending { "↓" } else { "↑" };
            put(start(laid.title) + laid.title.len(), 0, arrow, title_style);
        }
        put(start(laid.title), 0, laid.title, title_style);
        for (index, (cell, row)) in laid.cells.iter().zip(&rows).enumerate() {
            let style = row.map(|row| Theme::style((laid.column.tone)(row)));
            let cell = match laid.column.width {
                Width::Prose(_) => clip(cell, laid.width),
                _ => shorten(cell, laid.width),
            };
            put(start(&cell), index + 1, &cell, style.unwrap_or_default());
        }
        left += laid.width + gap;
    }
    if let Some(index) = list
        .cursor
        .visible()
        .position(|p| p == list.cursor.selected)
    {
        put(0, index + 1, "▸", Style::new());
        let row = Rect {
            y: area.y + 1 + index as u16,
            height: 1,
            ..area
        };
        let selected = Style::new().fg(Color::Reset).not_dim().reversed();
        buffer.set_style(row.intersection(area), selected);
    }
}

impl<'a, T> Laid<'a, T> {
    fn measure(
        column: &'a Column<T>,
        roomy: bool,
        rows: &[Option<&T>],
        theme: Theme,
        now: Now,
    ) -> Self {
        let title = if roomy {
            column.title
        } else {
            column.short_title
        };
        let cell = |row: &Option<&T>| match row {
            Some(row) => theme.text(&(column.cell)(row, now)),
            None => "·".to_owned(),
        };
        let cells: Vec<_> = rows.iter().map(cell).collect();
        let widest = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
        let (least, wanted) = match column.width {
            Width::Figure(least) => (least.max(widest), 0),
            Width::Text(least) | Width::Prose(least) if widest <= least => (least, 0),
            Width::Text(least) | Width::Prose(least) => {
                (least, widest.next_multiple_of(WIDTH_STEP))
            }
        };
        Self {
            column,
            title,
            cells,
            least,
            width: least.max(title.len()),
            wanted,
        }
    }
}

/// Leaves out columns until the rest fit, then deals the spare cells to those that want more.
fn share<T>(laid: &mut Vec<Laid<T>>, room: usize, gap: usize) {
    let used = |laid: &[Laid<T>]| laid.iter().map(|laid| laid.width + gap).sum::<usize>();
    while used(laid) > room
        && let Some(lowest) = (0..laid.len()).rev().min_by_key(|&i| laid[i].column.rank)
    {
        laid.remove(lowest);
    }
    for _ in used(laid)..room {
        let short = laid.iter_mut().filter(|laid| laid.width < laid.wanted);
        let Some(least_grown) = short.min_by_key(|laid| laid.width * 100 / laid.least) else {
            break;
        };
        least_grown.width += 1;
    }
}
