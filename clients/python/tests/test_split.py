import random

import pytest
import regex

from onereply import split

FAMILY = "👨\u200d👩\u200d👧\u200d👦"


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("text", "limit", "parts"),
    [
        ("", 10, []),
        (" \n ", 10, []),
        ("exactly 10", 10, ["exactly 10"]),
        ("one two three", 7, ["one two", "three"]),
        ("one\ntwo three four", 14, ["one", "two three four"]),
        ("one\n\ntwo\nthree four", 15, ["one", "two\nthree four"]),
        ("one\r\n\r\ntwo", 6, ["one", "two"]),
        ("if x:\n    go()", 10, ["if x:", "    go()"]),
        ("a 10\u00a0km", 6, ["a", "10\u00a0km"]),
        ("abcdefgh", 3, ["abc", "def", "gh"]),
        ("😀😀😀", 5, ["😀😀", "😀"]),
        ("🇩🇪🇫🇷🇯🇵", 6, ["🇩🇪", "🇫🇷", "🇯🇵"]),
        ("e\u0301e\u0301", 3, ["e\u0301", "e\u0301"]),
        (FAMILY * 2, 12, [FAMILY, FAMILY]),
        ("e" + "\u0301" * 4, 3, ["e\u0301\u0301", "\u0301\u0301"]),
    ],
)
def test_cuts(text, limit, parts):
    assert split(text, limit) == parts


def test_parts_fit_and_lose_only_white_space():
    rng = random.Random(1)
    alphabet = ["a", "語", " ", " ", "\n", "\r\n", "😀", "🇩🇪", "e\u0301", FAMILY]

    def visible(text):
        return [grapheme for grapheme in regex.findall(r"\X", text) if not grapheme.isspace()]

    for _ in range(1000):
        text, limit = "".join(rng.choices(alphabet, k=rng.randrange(60))), rng.randrange(11, 40)
        parts = split(text, limit)
        assert all(part.strip() and units(part) <= limit for part in parts), (text, limit)
        assert [g for part in parts for g in visible(part)] == visible(text), (text, limit)


def test_a_limit_too_small_for_an_emoji_is_refused():
    with pytest.raises(ValueError, match="at least 2"):
        split("hi", 1)
