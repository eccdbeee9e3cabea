// What a bot saw, as the history checker's JSON lines.

import { Clock } from "./clock.js";
import { LineFile } from "./line-file.js";

const CHUNK_LENGTH = 8192;

/** Unless the process may be killed, it only notes values, and writes lines when it closes. */
export class History {
  /** Each line's template, followed by its arguments. */
  #chunks = [[]];

  constructor({ history, epoch, mayBeKilled }) {
    this.file = new LineFile(history, mayBeKilled);
    this.clock = new Clock(epoch);
    this.mayBeKilled = mayBeKilled;
  }

  now() {
    return Math.floor(this.clock.now() * 1000);
  }

  #note(template, ...values) {
    if (this.mayBeKilled) return this.file.write(template(...values));
    if (this.#chunks.at(-1).push(template, ...values) > CHUNK_LENGTH) this.#chunks.push([]);
  }

  close() {
    for (const chunk of this.#chunks) {
      for (let at = 0; at < chunk.length;) {
        const template = chunk[at++];
        this.file.write(template(...chunk.slice(at, (at += template.length))));
      }
    }
    this.file.flush();
  }

  /** A process that dies during the call cannot say afterwards that it made one. */
  arriving(conversation, id) {
    const start = this.now();
    if (this.mayBeKilled) this.#note(arriveLine, conversation, start, start, id, "unknown");
    return start;
  }

  arrived(start, conversation, id, { accepted, version }) {
    const outcome = accepted ? "accepted" : "duplicate";
    this.#note(arriveLine, conversation, start, this.now(), id, outcome, version);
  }

  reply(start, { conversation, fence, key, sealed }, { ids }, text) {
    this.#note(replyLine, conversation, start, this.now(), fence, key, sealed, ids, text);
  }

  send({ conversation, index, text, idempotencyKey, maybeSent }) {
    this.#note(sendLine, conversation, this.now(), index, text, idempotencyKey, maybeSent);
  }
}

function arriveLine(conversation, start, end, id, outcome, version) {
  return JSON.stringify({ op: "arrive", conversation, start, end, id: `${id}`, outcome, version });
}

function replyLine(conversation, start, end, fence, key, sealed, ids, text) {
  const turn = { fence, key, sealed, messages: ids.map((id) => [`${id}`, 0]) };
  return JSON.stringify({ op: "reply", conversation, start, end, ...turn, parts: text && [text] });
}

function sendLine(conversation, at, index, content, idempotency_key, maybe_sent) {
  const part = { index, content, idempotency_key, maybe_sent };
  return JSON.stringify({ op: "send", conversation, start: at, end: at, ...part });
}
