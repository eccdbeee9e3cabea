// A bot with a slow model. The parent plays the platform: it delivers messages, and reads from
// the log what the bot did, also after killing it.

import { setTimeout as sleep } from "node:timers/promises";
import { open } from "../systems/index.js";
import { Clock } from "./clock.js";
import { LineFile } from "./line-file.js";
import { message } from "./message.js";
import { answeredBy, replyTo } from "./reply.js";

export async function run(options) {
  const clock = new Clock(options.epoch);
  const file = new LineFile(options.log, true);
  const log = (event) => file.write(JSON.stringify({ at: clock.now(), ...event }));
  let generations = 0;

  async function generate({ conversation, ids, sealed, signal }) {
    const generation = `${process.pid}-${generations++}`;
    log({ event: "start", generation, conversation, ids, sealed });
    try {
      await sleep(options.model, undefined, { signal });
    } finally {
      log({ event: "end", generation });
    }
    return replyTo(ids);
  }
  function send(conversation, text) {
    const ids = answeredBy(text);
    log({ event: "send", conversation, ids });
    process.send({ answered: ids });
  }
  const system = await open({ ...options, generate, send });

  await new Promise((resolve) => {
    process.on("message", async ({ stop, conversation, id, bytes }) => {
      if (stop) return resolve();
      await system.arrive(conversation, id, message(bytes));
      process.send({ acknowledged: id });
    });
    process.send({ ready: true });
  });
  await system.close();
}
