//! Makes users' text safe to print, and fits it into columns.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// What a piece of text means. The dashboard gives each a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Faint,
    Calm,
    Good,
    Warning,
    Bad,
    Manual,
}

/// Whether a terminal might obey `c` instead of showing it: controls, bidi overrides and the like.
pub(crate) fn is_unsafe(c: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    // Persian words and many emoji are spelt with the two joiners.
    !matches!(c, ' '..='~' | '\u{200c}' | '\u{200d}')
        && matches!(
            c.general_category(),
            Control | Format | LineSeparator | ParagraphSeparator
        )
}

/// Spells out unsafe characters, as `\n` or `\u{202e}`.
pub fn escape(text: &str) -> String {
    escape_where(text, is_unsafe)
}

pub(crate) fn escape_where(text: &str, needs_escape: fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match needs_escape(c) {
            true => escaped.extend(c.escape_default()),
            false => escaped.push(c),
        }
    }
    escaped
}

/// Terminal cells, counted grapheme by grapheme as they are drawn. Measuring the whole text at
/// once, as `unicode-truncate` does, takes an Arabic ligature for one cell.
pub fn width(text: &str) -> usize {
    text.graphemes(true).map(UnicodeWidthStr::width).sum()
}

/// The length in bytes of as many graphemes as fit.
fn fitting<'a>(graphemes: impl Iterator<Item = &'a str>, mut cells: usize) -> usize {
    let lengths = graphemes.map_while(|grapheme| {
        cells = cells.checked_sub(grapheme.width())?;
        Some(grapheme.len())
    });
    lengths.sum()
}

fn head(text: &str, cells: usize) -> &str {
    &text[..fitting(text.graphemes(true), cells)]
}

/// As much of the end as fits.
pub fn tail(text: &str, cells: usize) -> &str {
    &text[text.len() - fitting(text.graphemes(true).rev(), cells)..]
}

/// Cuts out the middle, since ids tend to differ at their ends.
pub(crate) fn shorten(text: &str, cells: usize) -> String {
    if width(text) <= cells {
        return text.to_owned();
    }
    let head = head(text, cells / 2);
    format!(
        "{head}…{}",
        tail(text, cells.saturating_sub(width(head) + 1))
    )
}

/// Cuts off the end of a sentence.
pub(crate) fn clip(text: &str, cells: usize) -> String {
    match width(text) <= cells {
        true => text.to_owned(),
        false => format!("{}…", head(text, cells.saturating_sub(1))),
    }
}

/// Such as "1 message" or "3 messages".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_a_terminal_obeys_is_spelt_out() {
        assert_eq!(
            escape("a\x1b[2J\r\n\u{7f}\u{9b}\u{202e}\u{2066}\u{61c}\u{2028}"),
            r"a\u{1b}[2J\r\n\u{7f}\u{9b}\u{202e}\u{2066}\u{61c}\u{2028}"
        );
    }

    #[test]
    fn writing_systems_and_emoji_are_left_alone() {
        let text = "مَرْحَبًا می\u{200c}خواهم İğne 注文 👩\u{200d}💻 ❤️ \"it's\"";
        assert_eq!(escape(text), text);
    }

    #[test]
    fn shortened_text_keeps_both_ends_and_fits() {
        assert_eq!(shorten("whatsapp:+905551234567", 12), "whatsa…34567");
        for text in ["注文番号一二三四五", "لالالالالالا", "👩\u{200d}💻🎉🎉🎉🎉🎉"]
        {
            for cells in 1..20 {
                assert!(width(&shorten(text, cells)) <= cells, "{text} in {cells}");
            }
        }
    }
}
