// Runs every section in miniature against the real servers. Nothing here depends on speed.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Child, here } from "../processes.js";

async function quickRun(section) {
  const bench = new Child(process.execPath, [here("bench.js"), "--quick", section]);
  assert.equal(await bench.exited, 0, bench.output);
  assert.match(bench.output, /Checker, onereply, etcd: .*\n- Checker, onereply, embedded: /);
  return bench.output;
}

/** The column's cells in the rows of one system, from every table that has the column. */
function cells(markdown, column, system) {
  const found = markdown.split("\n\n").flatMap((block) => {
    const [header, ...rows] = block
      .split("\n")
      .map((line) => line.split("|").map((cell) => cell.trim()));
    const index = header.indexOf(column);
    return rows.filter((row) => index > 0 && row[1] === system).map((row) => row[index]);
  });
  assert.ok(found.length > 0, `no "${column}" for ${system} in:\n${markdown}`);
  return found;
}

const PEERS = ["BullMQ", "Chat SDK"];
const OURS = ["onereply, etcd", "onereply, embedded"];

describe("the benchmark", { concurrency: 2 }, () => {
  test("users", async () => {
    const markdown = await quickRun("users");
    assert.match(markdown, /this run generated one/);
    assert.equal(cells(markdown, "replies", "No protection")[0], "60");
    for (const system of OURS) {
      assert.deepEqual(cells(markdown, "unanswered messages", system), ["0", "0"]);
    }
  });

  test("throughput", async () => {
    const markdown = await quickRun("throughput");
    for (const system of [...PEERS, ...OURS, ...OURS.map((title) => `${title}, Python`)]) {
      assert.match(cells(markdown, "turns/s", system)[0], /^[\d,]+$/);
    }
  });

  test("latency", async () => {
    const markdown = await quickRun("latency");
    for (const system of [...PEERS, ...OURS]) {
      assert.match(cells(markdown, "acknowledge p50 / p99, ms", system)[0], /\d \/ \d/);
    }
  });

  test("interruption", async () => {
    const markdown = await quickRun("interruption");
    for (const peer of PEERS)
      assert.deepEqual(cells(markdown, "stale reply sent", peer), ["1 of 1"]);
    assert.match(cells(markdown, "stale reply sent", "onereply, embedded")[0], / of 2$/);
  });
});
