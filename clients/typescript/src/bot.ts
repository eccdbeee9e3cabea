import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { Coordinator } from "./coordinator";
import { Link } from "./link";
import { type ConnectionOptions, Target } from "./target";
import type { Handlers } from "./turn";
import { toContent, toDuration, v1 } from "./wire";
import { Worker, type WorkerSettings } from "./worker";

/** Each slot has up to four calls open, and the worker's share of a stream is 8,192. */
const MAX_CONCURRENCY = 2048;
/** Node's timers reach no further. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const SIGNALS = ["SIGTERM", "SIGINT"];

/** A platform's id. Handlers get it back as a string. */
export type Id = string | number | bigint;

/** Durations are in milliseconds. */
export interface BotOptions extends ConnectionOptions {
  /** How many turns run at once, up to 2,048. Default: 64. */
  concurrency?: number;
  /** How soon a dead worker's turn goes to another. Default: 5,000. */
  ttl?: number;
  /** How long running turns may take to finish after `stop()`. Default: 25,000. */
  drainTimeout?: number;
  /** The name that operators see. Default: `host:pid`. */
  holder?: string;
  /** Receives each handler's failure, with its stack. Default: `console.error`. */
  log?: (line: string) => void;
}

/** Durations are in milliseconds. What is left out takes the sidecar's default. */
export interface ArriveOptions<Data = unknown> {
  /** Any JSON value that `reply` will need: the author, a file id. */
  data?: Data;
  /** The platform's timestamp or sequence number. A turn lists messages by it. */
  order?: number;
  /** A higher number replaces the pending message with the same id. */
  edit?: number;
  /** The turn is due after this much silence. */
  debounce?: number;
  /** The turn is due this long after its first message, however many follow. */
  maxWait?: number;
  /** After this many cancelled turns, the next one is sealed. */
  maxRestarts?: number;
}

export interface Arrival {
  /** False: a duplicate, which changed nothing. */
  accepted: boolean;
  /** For `discard`'s `throughVersion`. */
  version: number;
}

export interface ControlOptions {
  /** Pass the platform's id of the command, and its redelivery changes nothing. Default: random. */
  requestId?: Id;
}

/** Takes in a bot's messages and runs its handlers. `Data` is the type of a message's `data`. */
export class Bot<Data = unknown> {
  /** The seven calls themselves, on this bot's connection. */
  readonly calls: Coordinator;
  readonly #link: Link;
  readonly #settings: WorkerSettings;
  readonly #handlers: Partial<Handlers<Data>> = {};
  #running: { worker: Worker<Data>; done: Promise<void> } | undefined;
  #stopped = false;

  /** Connects on first use. */
  constructor(
    readonly name: string,
    options: BotOptions = {},
  ) {
    this.#settings = {
      bot: toId("the bot's name", name),
      holder: options.holder ?? `${hostname()}:${process.pid}`,
      concurrency: integer("concurrency", options.concurrency ?? 64, 1, MAX_CONCURRENCY),
      ttl: integer("ttl", options.ttl ?? 5000, 1000, MAX_TIMER_MS),
      drainTimeout: integer("drainTimeout", options.drainTimeout ?? 25_000, 0, MAX_TIMER_MS),
      log: options.log ?? console.error,
    };
    this.#link = new Link(new Target(options));
    this.calls = new Coordinator(this.#link);
  }

  /** Hands over a message. Once this resolves it is stored, and the webhook can be answered. */
  arrive(
    conversation: Id,
    messageId: Id,
    text: string,
    options: ArriveOptions<Data> = {},
  ): Promise<Arrival> {
    // Not `async`: its frame would keep the whole request alive until the answer.
    try {
      const call = this.#link.start("arrive", {
        bot: this.#settings.bot,
        conversation: toId("conversation", conversation),
        messageId: toId("messageId", messageId),
        content: toContent(text, options.data),
        order: integer("order", options.order ?? 0, Number.MIN_SAFE_INTEGER),
        edit: integer("edit", options.edit ?? 0, 0),
        policy: toPolicy(options),
      });
      return call.answer.then(toArrival);
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  /** Replaces a message that is not yet answered. `edit` rises with each edit; a timestamp will do. */
  edit(
    conversation: Id,
    messageId: Id,
    text: string,
    edit: number,
    options: Omit<ArriveOptions<Data>, "edit"> = {},
  ): Promise<Arrival> {
    return this.arrive(conversation, messageId, text, { ...options, edit });
  }

  /** The user deleted a message. */
  async retract(conversation: Id, messageId: Id): Promise<void> {
    await this.#control(conversation, { retract: { messageId: toId("messageId", messageId) } });
  }

  /** The user is typing: restarts a running debounce timer. */
  async typing(conversation: Id): Promise<void> {
    await this.#control(conversation, { typing: {} }, { requestId: "" });
  }

  /** Makes pending messages due now. */
  async flush(conversation: Id, options?: ControlOptions): Promise<void> {
    await this.#control(conversation, { flush: {} }, options);
  }

  /** A human takes over, for `duration` milliseconds or until `resume`. Messages are kept. */
  async pause(conversation: Id, options?: ControlOptions & { duration?: number }): Promise<void> {
    const duration = optionalDuration("duration", options?.duration);
    await this.#control(conversation, { pause: { duration } }, options);
  }

  async resume(conversation: Id, options?: ControlOptions): Promise<void> {
    await this.#control(conversation, { resume: {} }, options);
  }

  /** Drops pending messages and unsent parts, sparing messages newer than `throughVersion`. */
  async discard(
    conversation: Id,
    options?: ControlOptions & { throughVersion?: number },
  ): Promise<void> {
    const version = options?.throughVersion;
    const throughVersion = version === undefined ? null : integer("throughVersion", version, 0);
    await this.#control(conversation, { discard: { throughVersion } }, options);
  }

  /** Sets the handler that writes a reply. `turn.signal` aborts when the user says more. */
  reply(handler: Handlers<Data>["reply"]): this {
    this.#handlers.reply = handler;
    return this;
  }

  /** Sets the handler that sends one part of a committed reply. */
  send(handler: Handlers<Data>["send"]): this {
    this.#handlers.send = handler;
    return this;
  }

  /** Sets the hook for saving history: run at least once before sending, never for a dropped draft. */
  committed(hook: NonNullable<Handlers<Data>["committed"]>): this {
    this.#handlers.committed = hook;
    return this;
  }

  /**
   * Answers turns until `stop()`, SIGTERM or SIGINT, and resolves once they have drained. Other
   * listeners of those signals stay in place; `signals: false` leaves the signals to them.
   */
  async run({ signals = true }: { signals?: boolean } = {}): Promise<void> {
    const { reply, send, committed } = this.#handlers;
    if (!reply || !send) {
      const missing = reply ? "send" : "reply";
      throw new TypeError(`there is no ${missing} handler: call bot.${missing}(fn) before run()`);
    }
    if (this.#running) throw new Error("this bot is already running");
    if (this.#stopped) return;

    const worker = new Worker(this.#link, { reply, send, committed }, this.#settings);
    const stop = () => worker.stop();
    // Once only, so that a second signal ends the process at once.
    if (signals) for (const signal of SIGNALS) process.once(signal, stop);
    const done = worker.run().finally(() => {
      for (const signal of SIGNALS) process.off(signal, stop);
      this.#running = undefined;
    });
    this.#running = { worker, done };
    await done;
  }

  /** Takes no more turns, for good. `run()` resolves once the running ones have finished. */
  stop(): void {
    this.#stopped = true;
    this.#running?.worker.stop();
  }

  /** Stops, waits for the drain, and drops the connection for good. */
  async close(): Promise<void> {
    this.stop();
    await Promise.allSettled([this.#running?.done]);
    this.#link.close();
  }

  #control(conversation: Id, action: v1.IControlRequest, options?: ControlOptions) {
    return this.calls.control({
      bot: this.#settings.bot,
      conversation: toId("conversation", conversation),
      requestId: toId("requestId", options?.requestId ?? randomUUID()),
      ...action,
    });
  }
}

function toArrival({ outcome, version }: v1.ArriveResponse): Arrival {
  return { accepted: outcome === v1.ArriveOutcome.ARRIVE_OUTCOME_ACCEPTED, version };
}

function toPolicy({ debounce, maxWait, maxRestarts }: ArriveOptions): v1.IPolicy | null {
  if (debounce === undefined && maxWait === undefined && maxRestarts === undefined) return null;
  return {
    debounce: optionalDuration("debounce", debounce),
    maxWait: optionalDuration("maxWait", maxWait),
    maxRestarts:
      maxRestarts === undefined
        ? null
        : integer("maxRestarts", Math.min(maxRestarts, 2 ** 32 - 1), 0),
  };
}

function optionalDuration(name: string, ms: number | undefined) {
  return ms === undefined ? null : toDuration(name, ms);
}

/** Strict, because `undefined` or a rounded number would quietly merge different ids. */
function toId(name: string, id: Id): string {
  if (typeof id === "string") return id;
  if (typeof id === "bigint" || Number.isSafeInteger(id)) return String(id);
  throw new TypeError(`${name} must be a string, a bigint or a safe integer`);
}

function integer(name: string, value: number, min: number, max = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}`);
}
