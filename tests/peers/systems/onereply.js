// The TypeScript client with its outbox, recording a history for the checker if given a file.

import { Bot } from "onereply";
import { History } from "../load/history.js";

export async function open(options) {
  const { address, arriveAt, debounce, concurrency, generate, send } = options;
  const history = options.history && new History(options);
  const bot = new Bot("bench", { address, concurrency });
  const webhook = arriveAt ? new Bot("bench", { address: arriveAt }) : bot;

  bot.reply(async (turn) => {
    const start = history?.now();
    const generation = new Generation(turn);
    let text;
    try {
      // The checker tells replies apart by their text.
      return (text = `${await generate(generation)} ${turn.fence}`);
    } finally {
      history?.reply(start, turn, generation, text);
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
      history?.close();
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
