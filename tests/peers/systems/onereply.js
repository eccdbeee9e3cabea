// The TypeScript client with its outbox, recording a history for the checker if given a file.

import { Bot } from "onereply";
import { Clock } from "../load/clock.js";
import { LineFile } from "../load/line-file.js";

export async function open(options) {
  const { address, arriveAt, debounce, concurrency, generate, send } = options;
  const history = options.history && new History(options);
  const bot = new Bot("bench", { address, concurrency });
  const webhook = arriveAt ? new Bot("bench", { address: arriveAt }) : bot;

  bot.reply(async (turn) => {
    const start = history?.now();
    let text;
    try {
      // The checker tells replies apart by their text.
      return (text = `${await generate(new Generation(turn))} ${turn.fence}`);
    } finally {
      history?.reply(start, turn, text);
    }
  });
  bot.send((part) => {
    history?.send(part);
    send(part.conversation, part.text);
  });
  const running = bot.run({ signals: false });
  await Promise.all([bot.typing("connect"), webhook.typing("connect")]);

  const policy = { debounce };
  return {
    async arrive(conversation, id, text) {
      const start = history?.arriving(conversation, id);
      const arrival = await webhook.arrive(conversation, id, text, policy);
      history?.arrived(start, conversation, id, arrival);
    },
    async close() {
      await Promise.all([bot.close(), webhook.close(), running]);
      history?.file.flush();
    },
  };
}

class Generation {
  constructor(turn) {
    this.turn = turn;
    this.conversation = turn.conversation;
    this.ids = turn.messages.map(({ id }) => Number(id));
    this.sealed = turn.sealed;
  }

  get signal() {
    return this.turn.signal;
  }
}

/** The checker's JSON lines, by template: every value is the benchmark's own plain ASCII. */
class History {
  constructor({ history, epoch, mayBeKilled }) {
    this.file = new LineFile(history, mayBeKilled);
    this.clock = new Clock(epoch);
    this.mayBeKilled = mayBeKilled;
  }

  now() {
    return Math.floor(this.clock.now() * 1000);
  }

  #write(op, conversation, start, fields) {
    const span = `"start":${start},"end":${this.now()}`;
    this.file.write(`{"op":"${op}","conversation":"${conversation}",${span},${fields}}`);
  }

  /** A process that dies during the call cannot say afterwards that it made one. */
  arriving(conversation, id) {
    const start = this.now();
    if (this.mayBeKilled) {
      this.#write("arrive", conversation, start, `"id":"${id}","outcome":"unknown"`);
    }
    return start;
  }

  arrived(start, conversation, id, { accepted, version }) {
    const outcome = accepted ? "accepted" : "duplicate";
    const fields = `"id":"${id}","outcome":"${outcome}","version":${version}`;
    this.#write("arrive", conversation, start, fields);
  }

  reply(start, { conversation, fence, key, sealed, messages }, text) {
    const turn = `"fence":${fence},"key":"${key}","sealed":${sealed}`;
    const ids = messages.map(({ id }) => `["${id}",0]`);
    const parts = text === undefined ? "" : `,"parts":["${text}"]`;
    this.#write("reply", conversation, start, `${turn},"messages":[${ids}]${parts}`);
  }

  send({ conversation, index, text, idempotencyKey, maybeSent }) {
    const delivery = `"idempotency_key":"${idempotencyKey}","maybe_sent":${maybeSent}`;
    const fields = `"index":${index},"content":"${text}",${delivery}`;
    this.#write("send", conversation, this.now(), fields);
  }
}
