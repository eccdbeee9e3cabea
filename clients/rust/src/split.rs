//! Cuts a long text to a platform's limit.

use unicode_segmentation::UnicodeSegmentation;

/// Cuts `text` into parts of at most `limit` UTF-16 units, the unit that platforms
/// count in. It prefers the end of a paragraph, then of a line, then of a word, and
/// drops white space at a part's end. A character as the reader sees it stays whole,
/// unless it is longer than `limit` by itself.
///
/// ```
/// assert_eq!(onereply_client::split("one two\n\nthree four", 15), ["one two", "three four"]);
/// ```
///
/// # Panics
/// If `limit` is less than 2, the length of one emoji.
pub fn split(text: &str, limit: usize) -> Vec<String> {
    assert!(limit >= 2, "limit must be at least 2");
    let mut parts = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (part, after) = rest.split_at(cut(rest, limit));
        let part = without_trailing_blanks(part);
        if !part.is_empty() {
            parts.push(part.to_owned());
        }
        rest = after;
    }
    parts
}

/// Where the next part starts.
fn cut(text: &str, limit: usize) -> usize {
    let mut units = 0;
    // For the run of white space just passed: its line breaks, and where to resume.
    let mut gap: Option<(usize, usize)> = None;
    let mut best: Option<(usize, usize)> = None;
    for (start, character) in text.grapheme_indices(true) {
        units += character.encode_utf16().count();
        let end = start + character.len();
        if is_blank(character) {
            gap = Some(match gap.unwrap_or((0, end)) {
                (breaks, _) if character.ends_with('\n') => ((breaks + 1).min(2), end),
                (0, _) => (0, end),
                // The next line keeps its indentation.
                indented => indented,
            });
            continue;
        }
        best = best.max(gap.take());
        if units > limit {
            return match best {
                Some((_, resume)) => resume,
                None if start > 0 => start,
                None => cut_between_code_points(character, limit),
            };
        }
    }
    text.len()
}

fn cut_between_code_points(character: &str, limit: usize) -> usize {
    let mut units = 0;
    let overflow = character.find(|code_point: char| {
        units += code_point.len_utf16();
        units > limit
    });
    overflow.unwrap_or(character.len())
}

fn is_blank(text: &str) -> bool {
    text.chars().all(char::is_whitespace)
}

fn without_trailing_blanks(text: &str) -> &str {
    let last = text.grapheme_indices(true).rfind(|(_, c)| !is_blank(c));
    &text[..last.map_or(0, |(start, character)| start + character.len())]
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};

    use super::*;

    #[test]
    fn prefers_paragraphs_then_lines_then_words() {
        assert_eq!(split("a\n\nb\nc d e", 9), ["a", "b\nc d e"]);
        assert_eq!(split("a b\r\n  c d e", 9), ["a b", "  c d e"]);
        assert_eq!(split("one two three", 7), ["one two", "three"]);
        assert_eq!(split("abcdefg", 3), ["abc", "def", "g"]);
        assert_eq!(split("abc   ", 4), ["abc"]);
        assert!(split(" \n ", 2).is_empty());
    }

    #[test]
    fn counts_utf16_and_keeps_characters_whole() {
        assert_eq!(split("😀😀😀", 5), ["😀😀", "😀"]);
        assert_eq!(split("a👨‍👩‍👧b", 8), ["a", "👨‍👩‍👧", "b"]);
    }

    #[test]
    fn a_character_over_the_limit_is_cut_between_code_points() {
        let parts = split("a👨‍👩‍👧b", 4);
        assert_eq!(parts, ["a", "👨\u{200d}", "👩\u{200d}", "👧b"]);
    }

    #[test]
    fn random_texts_lose_only_white_space_and_fit() {
        let alphabet = ["a", "bc", " ", "\n", "\r\n", "😀", "e\u{301}", "🇫🇷", "語"];
        let visible = |text: &str| -> Vec<String> {
            let characters = text.graphemes(true).filter(|c| !is_blank(c));
            characters.map(str::to_owned).collect()
        };
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..2000 {
            let text: String = (0..rng.random_range(0..40))
                .map(|_| *alphabet.choose(&mut rng).unwrap())
                .collect();
            let limit = rng.random_range(4..20);
            let parts = split(&text, limit);
            let fits = |part: &String| part.encode_utf16().count() <= limit && !is_blank(part);
            assert!(parts.iter().all(fits), "{text:?} by {limit}: {parts:?}");
            let kept: Vec<_> = parts.iter().flat_map(|part| visible(part)).collect();
            assert_eq!(kept, visible(&text));
        }
    }
}
