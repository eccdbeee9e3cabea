import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchDirectory } from "../../../clients/typescript/tests/processes.mjs";
import { checkHistory } from "../processes.js";
import { percentile } from "../report.js";
import { score } from "../score.js";
import { generatedTrace, recordedTraces } from "../traces.js";

const conversation = "c";
const said = (...times) =>
  times.map((sentAt, id) => ({ id, conversation, sentAt, acknowledgedAt: sentAt + 2 }));
const start = (at, generation, ids, sealed) => ({
  event: "start",
  at,
  generation,
  conversation,
  ids,
  sealed,
});
const end = (at, generation) => ({ event: "end", at, generation });
const send = (at, ids) => ({ event: "send", at, conversation, ids });
const CLEAN = { stale: 0, sealed: 0, crossed: 0, overlaps: 0, unanswered: 0, answeredTwice: 0 };

test("a reply to each message overlaps, and the first is stale", () => {
  const events = [start(0, "a", [0]), start(10, "b", [1]), end(40, "a"), send(40, [0])];
  events.push(end(50, "b"), send(50, [1]));
  const expected = { ...CLEAN, replies: 2, stale: 1, overlaps: 1, modelTime: 80, waits: [40] };
  assert.deepEqual(score({ messages: said(0, 10), events }), expected);
});

test("a cancelled generation costs only model time", () => {
  const events = [
    start(5, "a", [0]),
    end(11, "a"),
    start(15, "b", [0, 1]),
    end(55, "b"),
    send(56, [0, 1]),
  ];
  const expected = { ...CLEAN, replies: 1, modelTime: 46, waits: [46] };
  assert.deepEqual(score({ messages: said(0, 10), events }), expected);
});

test("a kill ends its generations; what is never answered, or twice, is counted", () => {
  const events = [
    start(5, "a", [0]),
    start(30, "b", [0]),
    end(70, "b"),
    send(71, [0]),
    send(72, [0]),
  ];
  const expected = {
    ...CLEAN,
    replies: 2,
    unanswered: 1,
    answeredTwice: 1,
    modelTime: 55,
    waits: [],
  };
  assert.deepEqual(score({ messages: said(0, 100), events, killedAt: 20 }), expected);
});

test("a stale reply is put down to sealing or crossing only when that is so", () => {
  const causes = (secondAt, sealed) => {
    const events = [start(0, "a", [0], sealed), end(40, "a"), send(42, [0])];
    const total = score({ messages: said(0, secondAt), events });
    return [total.stale, total.sealed, total.crossed];
  };
  assert.deepEqual(causes(10, true), [1, 1, 0]);
  assert.deepEqual(causes(39, false), [1, 0, 1]);
  assert.deepEqual(causes(10, false), [1, 0, 0]);
});

test("percentiles are by nearest rank", () => {
  const samples = Array.from({ length: 200 }, (_, index) => 200 - index);
  assert.deepEqual([percentile(samples, 0.5), percentile(samples, 0.99)], [100, 198]);
});

test("traces are read if present, and generated the same every time", () => {
  const directory = scratchDirectory();
  assert.deepEqual(recordedTraces(directory), []);
  writeFileSync(join(directory, "gitter.csv"), "at_ms,conversation,bytes\n4,7,20\n");
  assert.deepEqual(recordedTraces(directory)[0].messages, [
    { id: 0, at: 4, conversation: "c7", bytes: 20 },
  ]);
  const { messages } = generatedTrace(100, 1000);
  assert.equal(messages.length, 100);
  assert.deepEqual(messages, generatedTrace(100, 1000).messages);
});

test("a history that breaks a promise fails the run", async () => {
  const path = join(scratchDirectory(), "history.jsonl");
  writeFileSync(
    path,
    '{"op":"arrive","conversation":"c","start":1,"id":"a","outcome":"accepted"}\n',
  );
  await assert.rejects(checkHistory(path), /Kept in/);
});
