const SEPARATORS = ["\n\n", "\n", " "];
/** Enough to see a separator at the limit, and the whole code point after it. */
const LOOKAHEAD = 4;

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/**
 * Cuts text into parts of at most `limit` UTF-16 units, which is how platforms count. Cuts at a
 * paragraph if it can, else at a line, a word or a character. Whitespace before a cut is dropped,
 * and no part is blank.
 */
export function split(text: string, limit: number): string[] {
  if (!Number.isInteger(limit) || limit < 2) {
    throw new RangeError("limit must be a whole number, 2 or more");
  }
  const parts: string[] = [];
  let rest = text;
  while (rest.length > limit) {
    const cut = findCut(rest.slice(0, limit + LOOKAHEAD), limit);
    parts.push(rest.slice(0, cut).trimEnd());
    rest = rest.slice(cut);
  }
  return [...parts, rest].filter((part) => part.trim() !== "");
}

function findCut(window: string, limit: number): number {
  const characters = graphemes.segment(window);
  const boundaryUpTo = (index: number) => characters.containing(index)?.index ?? index;
  for (const separator of SEPARATORS) {
    const found = window.lastIndexOf(separator, limit);
    const cut = found > 0 ? boundaryUpTo(found + separator.length) : 0;
    if (cut > 0) return cut;
  }
  // A character longer than the limit cannot be sent whole. Keep at least its code points whole.
  return boundaryUpTo(limit) || ((window.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit);
}
