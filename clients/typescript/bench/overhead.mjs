// What the library adds to a turn at light load: one turn at a time through a Bot, and through
// the same calls made by hand as unary gRPC, alternating against one sidecar.

import { promisify } from "node:util";
import { Client, credentials } from "@grpc/grpc-js";
import { Bot, v1 } from "onereply";
import { startSidecar } from "../tests/processes.mjs";

const [WARM_UP, TURNS] = [300, 1000];
const GOAL_MS = 2;
const TEXT = "x".repeat(100);

const sidecar = await startSidecar({ flags: ["--debounce", "0s"] });

const client = new Client(sidecar.address, credentials.createInsecure());
const unary = promisify(client.makeUnaryRequest).bind(client);
function call(method, request) {
  const encode = (message) => v1[`${method}Request`].encode(message).finish();
  const decode = (bytes) => v1[`${method}Response`].decode(bytes);
  return unary(`/onereply.v1.CoordinatorService/${method}`, encode, decode, request);
}

// Both ways have a TryAcquire waiting before the message comes, and are timed until the turn
// has ended.
const acquire = () => call("TryAcquire", { bot: "hand", wait: { seconds: 30 } });
let acquiring = acquire();
async function byHand(conversation) {
  const message = { bot: "hand", conversation, messageId: "1", content: { text: TEXT } };
  const [, { turn }] = await Promise.all([call("Arrive", message), acquiring]);
  await call("Commit", { token: turn.token, outbox: [{ text: TEXT }] });
  await call("Ack", { token: turn.token, sentCount: 1 });
  acquiring = acquire();
}

const bot = new Bot("library", { address: sidecar.address });
let onSend;
bot.reply(async () => TEXT).send(async () => onSend());
const running = bot.run();
async function throughLibrary(conversation) {
  const sent = new Promise((resolve) => (onSend = resolve));
  await Promise.all([bot.arrive(conversation, 1, TEXT), sent]);
  // The library does not show its Ack, so wait until the sidecar calls the conversation idle.
  await bot.calls.tryAcquire({ bot: "library", conversation, wait: { seconds: 30 } });
}

const times = new Map([byHand, throughLibrary].map((way) => [way, []]));
for (let turn = -WARM_UP; turn < TURNS; turn++) {
  for (const [way, samples] of times) {
    const start = performance.now();
    await way(`c${turn}`);
    if (turn >= 0) samples.push(performance.now() - start);
  }
}
acquiring.catch(() => {});
await Promise.all([bot.close(), running]);
await sidecar.stop();
client.close();

const at = (way, share) => times.get(way).sort((a, b) => a - b)[Math.floor(TURNS * share)];
const row = (name, value) => `| ${name} | ${value(0.5).toFixed(2)} | ${value(0.99).toFixed(2)} |`;
const added = (share) => at(throughLibrary, share) - at(byHand, share);
console.log("\n| TypeScript, one turn | p50 ms | p99 ms |\n|---|---|---|");
console.log(row("unary calls by hand", (share) => at(byHand, share)));
console.log(row("through the library", (share) => at(throughLibrary, share)));
console.log(row(`added (goal: under ${GOAL_MS})`, added));
