// What is particular to this library. The behaviour that all the libraries share has its own suite.

import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Cancelled, Code, v1 } from "onereply";
import { botFor, HELD_UNTIL_FLUSH, idle, runningBot, sidecarFor } from "./fixtures.mjs";
import { until } from "./processes.mjs";

describe("a bot", { concurrency: 4 }, () => {
  test("frees the slot of a handler that hangs after its lease is lost", async (t) => {
    const { address } = await sidecarFor(t);
    const steps = ["reply", "committed", "send"];
    const [hung, logged] = [[], []];
    const log = (line) => logged.push(line);
    const bot = botFor(t, { address, concurrency: 3, drainTimeout: 600_000, log });
    const hangIn = (step, { conversation }) =>
      conversation.startsWith(step) ? new Promise((resolve) => hung.push(resolve)) : "ok";
    for (const step of steps) bot[step]((given) => hangIn(step, given));
    const done = bot.run({ signals: false });
    for (const step of steps) await bot.arrive(step, 1, "hi");
    await until("the handlers", () => hung.length === 3);
    for (const step of steps) await bot.discard(step);

    await until("the log", () => logged.length === 3);
    for (const step of steps)
      assert.match(logged.join(), RegExp(`gave up[^(]*.bot "test", conversation "${step}"`));
    // One returns after all, which must not add a slot. The other two must not hold up the drain.
    hung[0]("late");
    for (const id of [1, 2, 3]) await bot.arrive(`reply ${id}`, 1, "hi");
    await until("three new turns", () => hung.length === 6);
    await bot.arrive("spare", 1, "hi");
    assert.ok((await bot.calls.tryAcquire({ bot: "test", conversation: "spare" })).turn);
    for (const finish of hung.slice(3)) finish("ok");
    bot.stop();
    await done;
  });

  test("remembers a stop() that came before run()", async (t) => {
    const bot = botFor(t, await sidecarFor(t));
    await bot.arrive("c", 1, "hi");
    bot.reply(() => "hello").send(() => {});
    bot.stop();
    await bot.run({ signals: false });
    assert.ok((await bot.calls.tryAcquire({ bot: "test", conversation: "c" })).turn);
  });

  test("gives handlers plain values", async (t) => {
    const { address } = await sidecarFor(t, HELD_UNTIL_FLUSH);
    let seen;
    const { bot, sent, sentTexts } = runningBot(t, { address }, (turn) => {
      seen = JSON.parse(JSON.stringify(turn));
      return ["one", "", { text: "two", data: { buttons: [1] } }];
    });
    const order = Number.MAX_SAFE_INTEGER;
    const first = await bot.arrive(-7, 2n ** 63n, "b", { order, data: { by: "é" } });
    await bot.arrive(-7, 1, "draft", { order: -5 });
    await bot.edit(-7, 1, "a", 1_700_000_000_000, { order: -5 });
    assert.equal((await bot.arrive("-7", "1", "again")).accepted, false);
    assert.ok(first.accepted && Number.isSafeInteger(first.version));
    await bot.flush(-7);

    assert.deepEqual(await sentTexts(2), ["one", "two"]);
    assert.deepEqual(sent[1].data, { buttons: [1] });
    assert.equal(seen.text, "a\nb");
    assert.ok(Number.isSafeInteger(seen.fence));
    const [a, b] = seen.messages;
    assert.deepEqual([a.id, a.order, a.edit], ["1", -5, 1_700_000_000_000]);
    assert.deepEqual([b.id, b.order, b.data], ["9223372036854775808", order, { by: "é" }]);
    assert.ok(Math.abs(b.arrivedAt - Date.now()) < 600_000);
  });

  test("survives foreign data and half a surrogate pair", async (t) => {
    const { address } = await sidecarFor(t);
    const { bot, sentTexts } = runningBot(t, { address }, ({ messages: [{ text, rawData }] }) =>
      rawData ? rawData.toString("hex") : text,
    );
    const content = { data: Buffer.from([0xff, 0]) };
    await bot.calls.arrive({ bot: "test", conversation: "a", messageId: "1", content });
    await sentTexts(1);
    await bot.arrive("b", 1, "cut 😀".slice(0, -1));
    assert.deepEqual(await sentTexts(2), ["ff00", "cut \ufffd"]);
  });

  test("fails a bad call alone", async (t) => {
    const bot = botFor(t, await sidecarFor(t));
    const results = await Promise.allSettled([
      bot.arrive("c", 1, "x".repeat(5 * 2 ** 20)),
      bot.arrive("c", 2, "x".repeat(2 ** 20)),
      bot.arrive(undefined, 3, "x"),
      bot.arrive("c", 2 ** 60, "x"),
      bot.arrive("c", 4, undefined),
      bot.calls.arrive({ conversation: "c", content: { text: 5 } }),
      bot.arrive("c", 5, "x", { debounce: -1 }),
      bot.arrive("c", 6, "fine"),
    ]);
    assert.deepEqual(
      results.map(({ value, reason }) => value?.accepted ?? reason.code ?? reason.name),
      [
        Code.INVALID_ARGUMENT,
        Code.INVALID_ARGUMENT,
        ...Array(4).fill("TypeError"),
        "RangeError",
        true,
      ],
    );
  });

  test("spreads more than 4 MiB of calls over several frames", async (t) => {
    const bot = botFor(t, await sidecarFor(t));
    const text = "x".repeat(200_000);
    const arrivals = await Promise.all(
      Array.from({ length: 25 }, (_, i) => bot.arrive(i, 1, text)),
    );
    assert.ok(arrivals.every(({ accepted }) => accepted));
  });

  test("refuses calls past its bound at once, and fails the rest on close()", async (t) => {
    const bot = botFor(t, await sidecarFor(t));
    const open = Promise.allSettled(Array.from({ length: 8192 }, () => bot.typing("c")));
    await assert.rejects(bot.typing("c"), { code: Code.RESOURCE_EXHAUSTED });
    await bot.close();
    assert.ok((await open).every(({ reason }) => reason.code === Code.CANCELLED));
  });

  test("offers the seven calls", async (t) => {
    const { calls } = botFor(t, await sidecarFor(t, HELD_UNTIL_FLUSH));
    const conversation = "c";
    await calls.arrive({ conversation, messageId: "1", content: { text: "hi" } });
    await calls.control({ conversation, flush: {} });
    const acquire = async () =>
      (await calls.tryAcquire({ conversation, wait: { seconds: 30 } })).turn;
    await calls.release({ token: (await acquire()).token });
    await calls.control({ conversation, flush: {} });
    const { token, messages, version } = await acquire();
    assert.equal(messages[0].content.text, "hi");
    assert.equal((await calls.checkVersion({ token })).version, version);
    assert.equal((await calls.commit({ token, outbox: [{ text: "yo" }] })).unsent.length, 1);
    assert.equal((await calls.ack({ token, sentCount: 1 })).status, v1.TurnStatus.TURN_STATUS_DONE);
  });

  test("reports a missing handler at run()", async (t) => {
    const bot = botFor(t, await sidecarFor(t));
    await assert.rejects(bot.run(), /bot\.reply\(fn\)/);
    await assert.rejects(bot.reply(() => {}).run(), /bot\.send\(fn\)/);
  });

  test("logs a failure's stack but not its fields, and tries again", async (t) => {
    const { address } = await sidecarFor(t);
    const { bot, sentTexts, logged } = runningBot(t, { address }, function flaky({ attempt }) {
      if (attempt === 1) throw Object.assign(new Error("boom"), { payload: "private" });
      return [42, "x".repeat(2 ** 20), "x".repeat(5 * 2 ** 20), "fine"][attempt - 2];
    });
    await bot.arrive("c", 1, "hi");
    assert.deepEqual(await sentTexts(1), ["fine"]);
    assert.equal(logged.length, 4);
    assert.match(logged[0], /reply failed.*boom\n.*flaky/);
    assert.doesNotMatch(logged[0], /private/);
    assert.match(logged[1], /reply must return/);
  });

  test("aborts the signal, also for a handler that first looks after the fact", async (t) => {
    const { address } = await sidecarFor(t);
    let refusal;
    const { bot, sentTexts, logged } = runningBot(t, { address }, async (turn) => {
      if (turn.messages.length === 3) return `${turn.text} ${turn.attempt}`;
      await bot.arrive("c", turn.messages.length, "more");
      if (turn.messages.length === 1) return sleep(600_000, "late", { signal: turn.signal });
      refusal = await turn.seal().catch((error) => error);
      turn.signal.throwIfAborted();
      assert.fail("the signal should have aborted");
    });
    await bot.arrive("c", 0, "hi");
    assert.deepEqual(await sentTexts(1), ["hi\nmore\nmore 1"]);
    assert.ok(refusal instanceof Cancelled);
    assert.deepEqual(logged, []);
  });

  test("runs the hook for silence without sending", async (t) => {
    const bot = botFor(t, await sidecarFor(t));
    const seen = [];
    bot.reply(() => {}).send((part) => seen.push(part));
    bot.committed((turn, parts) => seen.push([turn.text, parts]));
    void bot.run({ signals: false });
    await bot.arrive("c", 1, "hi");
    await until("the hook", () => seen.length);
    await idle(bot, "c");
    assert.deepEqual(seen, [["hi", []]]);
  });

  test("after the drain timeout, releases the turn of a handler that never stops", async (t) => {
    const { address } = await sidecarFor(t);
    let signal;
    const stuck = runningBot(t, { address, ttl: 600_000, drainTimeout: 50 }, (turn) => {
      ({ signal } = turn);
      return new Promise(() => {});
    });
    await stuck.bot.arrive("c", 1, "hi");
    await until("the handler", () => signal);
    stuck.bot.stop();
    await Promise.all([once(signal, "abort"), stuck.running]);
    const next = runningBot(t, { address }, (turn) => `attempt ${turn.attempt}`);
    assert.deepEqual(await next.sentTexts(1), ["attempt 1"]);
  });
});
