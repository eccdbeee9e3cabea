// Processes and bots that end with the test that asked for them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { Bot, v1 } from "onereply";
import { Child, startSidecar, until } from "./processes.mjs";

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
    const [status, json] = await answer(request.method, request.url, body);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** Waits until a message with this text is pending, by the admin API. */
export async function pendingUpTo(address, bot, conversation, text) {
  const protos = loadSync("onereply/v1/admin.proto", { includeDirs: [`${PACKAGE}../../proto`] });
  const { AdminService } = loadPackageDefinition(protos).onereply.v1;
  const admin = new AdminService(address, credentials.createInsecure());
  const show = promisify(admin.getConversation).bind(admin);
  await until(`"${text}" to arrive`, async () => {
    const { pending = [] } = await show({ bot, conversation, includeBodies: true });
    return pending.some(({ content }) => content.text === text);
  }).finally(() => admin.close());
}

/** Waits until nothing is pending, held or unsent. Fails if a turn is left over for the taking. */
export function idle(bot, conversation) {
  return until(`${conversation} to be idle`, async () => {
    const { outcome, turn } = await bot.calls.tryAcquire({ bot: bot.name, conversation });
    assert.equal(turn, null);
    return outcome === v1.AcquireOutcome.ACQUIRE_OUTCOME_IDLE;
  });
}
