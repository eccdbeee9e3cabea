// A second message while the first is being answered, one conversation after another.

import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../processes.js";
import { open } from "../systems/index.js";
import { message } from "./message.js";
import { answeredBy, replyTo } from "./reply.js";

const INTERRUPT_AFTER_MS = 15;

export async function run(options) {
  const { samples, model } = options;
  let trial;

  async function generate({ ids, signal }) {
    if (!ids.includes(1) && !trial.generating) {
      trial.generating = true;
      signal?.addEventListener("abort", () => (trial.cancelledAt = performance.now()));
      await sleep(model, undefined, { signal });
    }
    return replyTo(ids);
  }
  const send = (_, text) => trial.replies.push(answeredBy(text));
  const system = await open({ ...options, generate, send });

  const results = [];
  for (let index = 0; index < samples; index++) {
    trial = { replies: [] };
    const began = performance.now();
    await system.arrive(`c${index}`, 0, message());
    const acknowledge = performance.now() - began;
    await until("the handler", () => trial.generating);
    await sleep(INTERRUPT_AFTER_MS);
    const start = performance.now();
    await system.arrive(`c${index}`, 1, message());
    await until("the second message's reply", () => trial.replies.flat().includes(1));
    results.push({
      acknowledge,
      cancel: trial.cancelledAt && trial.cancelledAt - start,
      stale: !trial.replies[0].includes(1),
      replies: trial.replies.length,
    });
  }
  await system.close();
  return results;
}
