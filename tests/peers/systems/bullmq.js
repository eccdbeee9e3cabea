// A Redis list of messages, and one delayed, deduplicated job per conversation.

import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";

export async function open({ address, debounce, concurrency, generate, send }) {
  // `enableAutoPipelining` would cost it a third of its rate.
  const redis = new Redis(address, { maxRetriesPerRequest: null });
  const queue = new Queue("turns", { connection: redis });

  async function answer({ data: { conversation } }) {
    const messages = await redis.lrange(`messages:${conversation}`, 0, -1);
    if (messages.length === 0) return;
    const ids = messages.map((message) => JSON.parse(message).id);
    send(conversation, await generate({ conversation, ids }));
    // Only now, so that a job retried after a crash finds its messages.
    await redis.ltrim(`messages:${conversation}`, messages.length, -1);
  }

  const worker = new Worker("turns", answer, {
    connection: redis,
    concurrency,
    // The defaults of 30 s would leave a dead worker's jobs waiting far longer than onereply does.
    lockDuration: 5000,
    stalledInterval: 1000,
    // As many tries as onereply gives a turn. By default a second stall fails the job.
    maxStalledCount: 11,
  });
  await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);

  return {
    arrive(conversation, id, text) {
      const options = {
        delay: debounce,
        // Restart the timer; during a turn, queue one more job rather than overlap or drop it.
        deduplication: { id: conversation, reschedule: true, keepLastIfActive: true },
        removeOnComplete: true,
      };
      // One connection keeps these in order, so they can share a round trip.
      return Promise.all([
        redis.rpush(`messages:${conversation}`, JSON.stringify({ id, text })),
        queue.add("turn", { conversation }, options),
      ]);
    },
    async close() {
      await worker.close();
      await redis.quit();
    },
  };
}
