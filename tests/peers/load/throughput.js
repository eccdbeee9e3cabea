// Users in a closed loop: three awaited messages to a fresh conversation, then wait for the reply.

import { setTimeout as sleep } from "node:timers/promises";
import { open } from "../systems/index.js";
import { message } from "./message.js";
import { answeredBy, replyTo } from "./reply.js";

const IDS = [0, 1, 2];
const SWEEP_MS = 250;

export async function run(options) {
  const { inFlight, warmUp, duration, patience } = options;
  const waiting = new Map();
  let [conversations, turns, replies] = [0, 0, 0];
  let running = true;

  function send(conversation, text) {
    replies++;
    const turn = waiting.get(conversation);
    if (!turn) return;
    for (const id of answeredBy(text)) turn.unanswered &= ~(1 << id);
    if (turn.unanswered) return;
    waiting.delete(conversation);
    turns++;
    turn.moveOn();
  }
  const system = await open({ ...options, generate: async ({ ids }) => replyTo(ids), send });

  async function user() {
    while (running) {
      const conversation = `c${conversations++}`;
      const turn = { unanswered: 2 ** IDS.length - 1, waited: -Infinity, moveOn: undefined };
      const answered = new Promise((resolve) => (turn.moveOn = resolve));
      waiting.set(conversation, turn);
      for (const id of IDS) await system.arrive(conversation, id, message());
      turn.waited = 0;
      await answered;
    }
  }

  // A user who gets no answer moves on, so that a system which loses messages keeps its load.
  const sweep = setInterval(() => {
    for (const turn of waiting.values()) if ((turn.waited += SWEEP_MS) > patience) turn.moveOn();
  }, SWEEP_MS);
  // Started one by one: users who all begin at once stay in step, and idle through each debounce.
  const users = Array.from({ length: inFlight }, (_, index) =>
    sleep((index / inFlight) * (warmUp / 2)).then(user),
  );

  await sleep(warmUp);
  const before = { turns, time: performance.now(), cpu: process.cpuUsage() };
  await sleep(duration);
  const measured = turns - before.turns;
  const elapsed = performance.now() - before.time;
  const cpu = process.cpuUsage(before.cpu);
  running = false;

  await Promise.all(users);
  // Late is not lost: wait for as long as replies keep coming.
  for (let seen; waiting.size > 0 && seen !== replies; await sleep(4 * SWEEP_MS)) seen = replies;
  clearInterval(sweep);
  await system.close();

  const lost = [...waiting.values()].flatMap((turn) =>
    IDS.filter((id) => turn.unanswered & (1 << id)),
  );
  return {
    turnsPerSecond: (measured / elapsed) * 1000,
    cpuPerTurn: (cpu.user + cpu.system) / measured,
    repliesPerTurn: replies / conversations,
    messages: conversations * IDS.length,
    unanswered: lost.length,
  };
}
