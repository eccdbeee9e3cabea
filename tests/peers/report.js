// Numbers and tables, as Markdown.

import { SYSTEMS } from "./systems/index.js";

export function percentile(samples, share) {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(Math.ceil(sorted.length * share) - 1, 0)] ?? NaN;
}

export function number(value, digits = 0) {
  const fixed = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return Number.isFinite(value) ? value.toLocaleString("en-US", fixed) : "–";
}

export function share(count, total) {
  return count === 0 ? "0" : `${number(count)} (${number((100 * count) / total, 1)}%)`;
}

export function spread(samples, digits = 2) {
  return [0.5, 0.99].map((at) => number(percentile(samples, at), digits)).join(" / ");
}

// Ratios are rounded against onereply, so that a miss never prints as the target itself.
export function atLeast(ratio, target) {
  return `${number(Math.floor(ratio * 100) / 100, 2)}x (target ${target}x or more: ${ratio >= target ? "met" : "missed"})`;
}

export function atMost(ratio, target) {
  return `${number(Math.ceil(ratio * 100) / 100, 2)}x (target ${target}x or less: ${ratio <= target ? "met" : "missed"})`;
}

export function table(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** What the checker said of each onereply run in a Map from system to run. */
export function checkerLines(runs) {
  const checked = [...runs].filter(([, run]) => run.checked);
  return checked
    .map(([system, run]) => `- Checker, ${run.title ?? SYSTEMS[system].title}: ${run.checked}`)
    .join("\n");
}

export function progress(text) {
  console.error(`  ${text}`);
}
