// Plays a platform: delivers a trace to a worker process, and redelivers what it did not acknowledge.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Clock } from "./load/clock.js";
import { resultOf, startLoad, until } from "./processes.js";

/** Starts the worker. Resolves with the function that plays the trace and returns what happened. */
export async function prepareReplay(trace, options) {
  const clock = new Clock(options.epoch);
  const log = join(options.directory, "worker.jsonl");
  const messages = trace.map((message) => ({ ...message }));
  const unacknowledged = new Set();
  const unanswered = new Set(messages.map(({ id }) => id));
  let worker, ready, lastReplyAt;

  function deliver({ conversation, id, bytes }) {
    if (ready && worker.process.connected) worker.process.send({ conversation, id, bytes });
  }
  async function startWorker() {
    worker = startLoad("worker", { ...options, log, mayBeKilled: true });
    worker.process.on("message", (news) => {
      if (news.ready) {
        ready = true;
        unacknowledged.forEach(deliver);
      } else if (news.answered) {
        lastReplyAt = clock.now();
        for (const id of news.answered) unanswered.delete(id);
      } else if ("acknowledged" in news) {
        messages[news.acknowledged].acknowledgedAt = clock.now();
        unacknowledged.delete(messages[news.acknowledged]);
      }
    });
    await until("the worker", () => ready || worker.process.exitCode !== null);
    if (!ready) await resultOf(worker);
  }
  async function killAndRestart(time) {
    await clock.reach(time);
    ready = false;
    await worker.stop("SIGKILL");
    const killedAt = clock.now();
    await startWorker();
    return killedAt;
  }

  await startWorker();
  return async ({ killAt, quiet }) => {
    const start = clock.now();
    const killed = killAt && killAndRestart(start + killAt);
    for (const message of messages) {
      await clock.reach(start + message.at);
      message.sentAt = clock.now();
      unacknowledged.add(message);
      deliver(message);
    }
    const killedAt = await killed;
    lastReplyAt = clock.now();
    const settled = () => unanswered.size === 0 || clock.now() - lastReplyAt > quiet;
    await until("the last reply", settled, 10 * quiet);
    worker.process.send({ stop: true });
    await resultOf(worker);
    const events = readFileSync(log, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return { messages, events, killedAt };
  };
}
