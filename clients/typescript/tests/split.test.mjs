import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "onereply";

test("short text is one part, and blank text none", () => {
  assert.deepEqual(split("hello", 5), ["hello"]);
  assert.deepEqual(split("", 5), []);
  assert.deepEqual(split(" \n".repeat(20), 5), []);
});

test("prefers a paragraph to a line, and a line to a word", () => {
  assert.deepEqual(split("one\n\ntwo\nthree four", 16), ["one", "two\nthree four"]);
  assert.deepEqual(split("one\r\ntwo three four", 16), ["one", "two three four"]);
  assert.deepEqual(split("one two three", 7), ["one two", "three"]);
  assert.deepEqual(split("abcdefg", 3), ["abc", "def", "g"]);
});

test("keeps the indentation of the next line", () => {
  assert.deepEqual(split("if x:\n    y()", 10), ["if x:", "    y()"]);
});

test("never cuts a character, at any limit", () => {
  const characters = ["👨‍👩‍👧‍👦", "🇳🇴", "🇯🇵", "e\u0301", "👍🏽", "한", "a", "𝒳", "नि"];
  const text = characters.join("").repeat(5);
  const segments = (string) => [...new Intl.Segmenter().segment(string)].map((s) => s.segment);
  for (let limit = 11; limit < 60; limit++) {
    const parts = split(text, limit);
    assert.ok(parts.every((part) => part.length <= limit));
    assert.deepEqual(parts.flatMap(segments), segments(text));
  }
});

test("a character longer than the limit is cut between code points", () => {
  const parts = split("👨‍👩‍👧‍👦", 4);
  assert.equal(parts.join(""), "👨‍👩‍👧‍👦");
  assert.ok(parts.every((part) => part.length <= 4 && part.isWellFormed()));
});

test("refuses a limit that cannot hold a code point", () => {
  for (const limit of [1, 0, -1, 2.5, NaN, undefined]) {
    assert.throws(() => split("text", limit), RangeError);
  }
});
