"""Fits text to a platform's length limit."""

import regex

_GRAPHEME = regex.compile(r"\X")
_CODE_POINT = regex.compile(r"(?s).")


def split(text: str, limit: int) -> list[str]:
    """Cuts text into parts of at most `limit` UTF-16 units, which is how platforms count.

    Prefers to cut between paragraphs, then lines, then words, and drops the white space at a
    cut. A character as the reader sees it (a flag, an accented letter) stays whole, unless it
    is longer than the limit by itself.
    """
    if limit < 2:
        raise ValueError("limit must be at least 2, the length of one emoji")
    parts, start = [], 0
    while start < len(text):
        end, following = _cut(text, start, limit, _GRAPHEME)
        if following == start:
            end, following = _cut(text, start, limit, _CODE_POINT)
        if (part := text[start:end]).strip():
            parts.append(part)
        start = following
    return parts


def _cut(text: str, start: int, limit: int, unit: regex.Pattern[str]) -> tuple[int, int]:
    """Where the part that begins at `start` ends, and where the next begins."""
    gaps: dict[int, tuple[int, int]] = {}  # The last gap with no, one, and more line breaks.
    used, fits, word_end = 0, start, start
    # Nothing longer than the limit is of use, so the scan need not look further than this.
    for match in unit.finditer(text, start, start + 2 * limit + 1):
        used += len(match[0].encode("utf-16-le", "surrogatepass")) // 2
        if used <= limit:
            fits = match.end()
        if match[0].isspace() and match[0] not in "\u00a0\u202f":
            if word_end > start:
                gap = text[word_end : match.end()]
                # Indentation belongs to the line that follows.
                following = word_end + (gap.rfind("\n") + 1 or len(gap))
                gaps[min(gap.count("\n"), 2)] = (word_end, following)
        elif used > limit:
            break
        else:
            word_end = match.end()
    if fits == len(text) or not gaps:
        return fits, fits
    return gaps[max(gaps)]
