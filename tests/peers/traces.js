// When users send their messages: rows of { id, at, conversation, bytes }, in order of time.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { here } from "./processes.js";

const NAMES = ["gitter", "redial"];
const DIRECTORY = process.env.BENCH_TRACES_DIR ?? here("../../../shared/traces");

/** Empty if the recorded traces are not there. */
export function recordedTraces(directory = DIRECTORY) {
  return NAMES.map((name) => ({ name, path: join(directory, `${name}.csv`) }))
    .filter(({ path }) => existsSync(path))
    .map(({ name, path }) => {
      const [, ...lines] = readFileSync(path, "utf8").trim().split("\n");
      return {
        title: `The ${name} trace`,
        messages: toMessages(lines.map((line) => line.split(",").map(Number))),
      };
    });
}

/** Each message is followed by another with a chance of one in three, at most `span / 4` later. */
export function generatedTrace(count, span) {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const rows = [];
  for (let conversation = 0; rows.length < count; conversation++) {
    let at = random() * span;
    do {
      rows.push([Math.round(at), conversation, Math.ceil(random() * 120)]);
      at += (random() * span) / 4;
    } while (at < span && rows.length < count && random() < 1 / 3);
  }
  const title = "A generated trace (made-up timings, not real users')";
  return { title, messages: toMessages(rows.sort(([a], [b]) => a - b)) };
}

function toMessages(rows) {
  return rows.map(([at, conversation, bytes], id) => ({
    id,
    at,
    conversation: `c${conversation}`,
    bytes,
  }));
}
