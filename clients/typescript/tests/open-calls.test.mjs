import assert from "node:assert/strict";
import { test } from "node:test";
import { OpenCalls } from "../dist/open-calls.js";

test("open calls are found and listed like a Map's, as the table grows and ids lap it", () => {
  const [calls, model] = [new OpenCalls(), new Map()];
  const finished = [];
  for (let step = 0; step < 20_000; step++) {
    const call = { id: calls.nextId() };
    calls.add(call);
    model.set(call.id, call);
    // One call in a hundred is a long poll.
    if (step % 100 === 0) continue;
    calls.delete(call);
    model.delete(call.id);
    finished.push(call.id);
  }
  assert.equal(calls.size, model.size);
  assert.deepEqual(calls.oldestFirst(), [...model.values()]);
  for (const [id, call] of model) assert.equal(calls.get(id), call);
  for (const id of finished) assert.equal(calls.get(id), undefined);
});
