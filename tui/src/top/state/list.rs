//! A list of any length, of which only the rows around the screen are held.

use std::ops::Range;

use super::Stamp;

/// The most rows that the sidecar returns in one page.
const MAX_PAGE: usize = 1000;

/// Positions count from the start of the whole list.
#[derive(Default)]
pub struct Cursor {
    pub filter: String,
    pub total: usize,
    pub selected: usize,
    top: usize,
    height: usize,
    /// What to ask for: the screen, and one more on each side so that scrolling need not wait.
    window: Range<usize>,
    /// The operator has chosen a row. Until then the first is selected, whichever that is.
    chosen: bool,
}

impl Cursor {
    pub fn visible(&self) -> Range<usize> {
        self.top..(self.top + self.height).min(self.total)
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// Offset and limit.
    pub fn window(&self) -> (u32, u32) {
        (self.window.start as u32, self.window.len() as u32)
    }

    pub fn resize(&mut self, height: usize) {
        self.height = height.clamp(1, MAX_PAGE / 3);
        self.settle();
    }

    pub fn step(&mut self, rows: isize) {
        self.selected = self.selected.saturating_add_signed(rows);
        self.chosen = true;
        self.settle();
    }

    pub fn rewind(&mut self) {
        (self.selected, self.chosen) = (0, false);
        self.settle();
    }

    fn settle(&mut self) {
        self.selected = self.selected.min(self.total.saturating_sub(1));
        self.top = (self.top.min(self.total.saturating_sub(self.height)))
            .max((self.selected + 1).saturating_sub(self.height))
            .min(self.selected);
        if self.top < self.window.start || self.top + self.height > self.window.end {
            self.window = self.top.saturating_sub(self.height)..self.top + 2 * self.height;
        }
    }
}

#[derive(Default)]
pub struct List<T> {
    pub cursor: Cursor,
    pub stamp: Option<Stamp>,
    offset: usize,
    rows: Vec<T>,
}

impl<T> List<T> {
    /// `None` while that row's page is on its way.
    pub fn row(&self, position: usize) -> Option<&T> {
        self.rows.get(position.checked_sub(self.offset)?)
    }

    pub fn selected(&self) -> Option<&T> {
        self.row(self.cursor.selected)
    }

    /// Takes a fresh page. The selection follows its item if `same` finds that on it.
    pub fn replace(&mut self, page: Page<T>, same: fn(&T, &T) -> bool) {
        let followed = self.selected().filter(|_| self.cursor.chosen);
        if let Some(found) =
            followed.and_then(|old| page.rows.iter().position(|new| same(old, new)))
        {
            self.cursor.selected = page.offset as usize + found;
        }
        (self.offset, self.rows, self.stamp) = (page.offset as usize, page.rows, Some(page.stamp));
        self.cursor.total = page.total as usize;
        self.cursor.settle();
    }
}

pub struct Page<T> {
    pub offset: u32,
    pub total: u32,
    pub rows: Vec<T>,
    pub stamp: Stamp,
}
