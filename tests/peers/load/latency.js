// Light load: one message to a fresh conversation every 20 ms, whatever became of the last.

import { until } from "../processes.js";
import { open } from "../systems/index.js";
import { Clock } from "./clock.js";
import { message } from "./message.js";
import { replyTo } from "./reply.js";

const GAP_MS = 20;
/** Unmeasured turns, run back to back, so that the JIT has seen what a long-lived bot's has. */
const WARM_UP_USERS = 20;

export async function run(options) {
  const { debounce, duration, warmUp } = options;
  const clock = new Clock();
  const sentAt = new Map();
  const [acknowledge, late] = [[], []];
  let unanswered = 0;

  async function generate({ conversation, ids }) {
    if (sentAt.has(conversation)) late.push(clock.now() - sentAt.get(conversation) - debounce);
    return replyTo(ids);
  }
  const system = await open({ ...options, generate, send: () => unanswered-- });
  const say = (conversation) => {
    unanswered++;
    return system.arrive(conversation, 0, message());
  };
  const allAnswered = () => until("every reply", () => unanswered <= 0);

  for (let round = 0, end = clock.now() + warmUp; clock.now() < end; round++) {
    const next = clock.reach(clock.now() + GAP_MS);
    await Promise.all([
      next,
      ...Array.from({ length: WARM_UP_USERS }, (_, i) => say(`w${round}-${i}`)),
    ]);
  }
  await allAnswered();

  const start = clock.now();
  const calls = [];
  for (let index = 1; index * GAP_MS <= duration; index++) {
    await clock.reach(start + index * GAP_MS);
    const now = clock.now();
    sentAt.set(`c${index}`, now);
    calls.push(say(`c${index}`).then(() => acknowledge.push(clock.now() - now)));
  }
  await Promise.all(calls);
  await allAnswered();
  await system.close();
  return { acknowledge, late };
}
