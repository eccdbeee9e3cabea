// Processes and bots that end with the test that asked for them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Bot, v1 } from "onereply";
import { BINARY, Child, startSidecar, until } from "./processes.mjs";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));

/** With this, a burst is one turn however slow the machine: nothing is due until a flush. */
export const HELD_UNTIL_FLUSH = ["--debounce", "1h"];

export async function sidecarFor(t, flags = ["--debounce", "0s", "--backoff", "10ms"], listen) {
  const sidecar = await startSidecar({ flags, listen });
  t.after(() => sidecar.stop());
  return sidecar;
}

export function botFor(t, options, name = "test") {
  const bot = new Bot(name, { drainTimeout: 0, ...options });
  t.after(() => bot.close());
  return bot;
}

/** A running bot that records what it sends and logs. */
export function runningBot(t, options, reply = (turn) => turn.text) {
  const [sent, logged] = [[], []];
  const bot = botFor(t, { log: (line) => logged.push(line), ...options });
  bot.reply(reply).send((part) => sent.push(part));
  const running = bot.run({ signals: false });
  const sentTexts = async (count) => {
    await until(`${count} parts`, () => sent.length >= count);
    return sent.map((part) => part.text);
  };
  return { bot, running, sent, sentTexts, logged };
}

export function nodeFor(t, script, env, cwd = PACKAGE) {
  const child = new Child(process.execPath, [script], { env, cwd });
  t.after(() => child.stop());
  return child;
}

/** A JSON API on loopback. `answer(method, path, body)` returns the status and the body. */
export async function fakeApi(t, answer) {
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "{}");
    const [status, json] = answer(request.method, request.url, body);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** Waits until the operator's view of a conversation has a message with this text. */
export function pendingUpTo(address, bot, conversation, text) {
  const args = ["show", "--addr", address, "--json", "--bodies", "--bot", bot, conversation];
  return until(`"${text}" to arrive`, async () => {
    const show = new Child(BINARY, args);
    assert.equal(await show.exited, 0, show.output);
    return show.output.includes(JSON.stringify(text));
  });
}

/** Waits until nothing is pending, held or unsent. Fails if a turn is left over for the taking. */
export function idle(bot, conversation) {
  return until(`${conversation} to be idle`, async () => {
    const { outcome, turn } = await bot.calls.tryAcquire({ bot: bot.name, conversation });
    assert.equal(turn, null);
    return outcome === v1.AcquireOutcome.ACQUIRE_OUTCOME_IDLE;
  });
}
