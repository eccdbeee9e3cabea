//! Colours and glyphs, and what is left of them in a plainer terminal.

use clap::{Args, builder::BoolishValueParser};
use ratatui::{
    buffer::Buffer,
    style::{Color, Style, Stylize},
    text::Line,
};

use crate::text::{Tone, escape, escape_where, shorten};

/// Every glyph that is drawn, with its stand-in.
const ASCII: &[(&str, char)] = &[
    ("─", '-'),
    ("│", '|'),
    ("╭╮╰╯", '+'),
    ("▁▂", '_'),
    ("▃▄", '.'),
    ("▅▆", ':'),
    ("▇█", '#'),
    ("▸›→", '>'),
    ("←", '<'),
    ("↑", '^'),
    ("↓", 'v'),
    ("●", '*'),
    ("·", '-'),
    ("…", '~'),
];

#[derive(Args, Clone, Copy, Default)]
pub struct Theme {
    /// Use no colour, as when NO_COLOR is set
    #[arg(long, env = "ONEREPLY_NO_COLOR", value_parser = BoolishValueParser::new())]
    pub no_color: bool,
    /// Draw with ASCII only, and spell out other characters in users' text
    #[arg(long, env = "ONEREPLY_ASCII", value_parser = BoolishValueParser::new())]
    pub ascii: bool,
}

impl Theme {
    /// Also obeys the NO_COLOR convention.
    pub fn with_environment(mut self) -> Self {
        self.no_color |= std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        self
    }

    /// Only the terminal's own palette, so that light and dark backgrounds both work.
    pub fn style(tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Faint => Style::new().dim(),
            Tone::Calm => Style::new().cyan(),
            Tone::Good => Style::new().green(),
            Tone::Warning => Style::new().yellow(),
            Tone::Bad => Style::new().red(),
            Tone::Manual => Style::new().magenta(),
        }
    }

    /// As many keys, with what they do, as fit whole.
    pub fn hints<'a>(keys: impl IntoIterator<Item = (&'a str, &'a str)>, width: u16) -> Line<'a> {
        let mut line = Line::default();
        for (key, label) in keys {
            if line.width() + key.len() + 1 + label.len() > width.into() {
                break;
            }
            line.extend([key.cyan().bold(), format!(" {label}  ").into()]);
        }
        line
    }

    /// Text from outside passes through here before it is drawn.
    pub fn text(self, text: &str) -> String {
        match self.ascii {
            true => escape_where(text, |c| !matches!(c, ' '..='~')),
            false => escape(text),
        }
    }

    pub fn fit(self, text: &str, cells: usize) -> String {
        shorten(&self.text(text), cells)
    }

    pub fn wrap(self, text: &str, cells: usize) -> Vec<String> {
        let text = self.text(text);
        let lines = textwrap::wrap(&text, cells.max(2));
        lines.into_iter().map(String::from).collect()
    }

    /// Takes out of a finished frame what the terminal is not to be sent.
    pub fn apply(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if self.no_color {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
            if self.ascii && !cell.symbol().is_ascii() {
                let known = ASCII
                    .iter()
                    .find(|(glyphs, _)| glyphs.contains(cell.symbol()));
                cell.set_char(known.map_or('?', |&(_, plain)| plain));
            }
        }
    }
}
