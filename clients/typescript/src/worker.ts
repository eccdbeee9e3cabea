// The loop behind `bot.run()`: acquire, reply, commit, send, acknowledge, and drain at the end.

import { setTimeout as sleep } from "node:timers/promises";
import { status } from "@grpc/grpc-js";
import { OnereplyError, Permanent, RetryAfter } from "./errors";
import { HUNG_AFTER_MS, Lease } from "./lease";
import { backoff, type Call, type Link } from "./link";
import { type Handlers, hasContent, toOutbox, toPart, Turn } from "./turn";
import { toDuration, v1 } from "./wire";

const ACQUIRE_WAIT_MS = 30_000;
/** A handler that ends sooner costs no CheckVersion. */
const WATCH_AFTER_MS = 2;
/** After the drain timeout: for cancelled handlers to stop, and again for their releases. */
const GRACE_MS = 1000;
const MAX_FAILURE_LENGTH = 1024;
/** The sidecar refuses longer durations. */
const MAX_RETRY_AFTER_MS = 30 * 24 * 3600 * 1000;

export interface WorkerSettings {
  bot: string;
  holder: string;
  concurrency: number;
  ttl: number;
  drainTimeout: number;
  log: (line: string) => void;
}

export class Worker<Data> {
  readonly #link: Link;
  readonly #handlers: Handlers<Data>;
  readonly #settings: WorkerSettings;
  /** What each slot is doing. */
  readonly #slots: (Call | Lease | undefined)[] = [];
  #unwatched: Lease[] = [];
  #stopping = false;
  #onStop = () => {};
  #fatal: unknown;

  constructor(link: Link, handlers: Handlers<Data>, settings: WorkerSettings) {
    this.#link = link;
    this.#handlers = handlers;
    this.#settings = settings;
  }

  async run(): Promise<void> {
    const stopped = new Promise<void>((resolve) => (this.#onStop = resolve));
    const { concurrency, drainTimeout } = this.#settings;
    const fill = (slot: number) => new Promise<void>((drained) => void this.#fill(slot, drained));
    const slots = Promise.all(Array.from({ length: concurrency }, (_, slot) => fill(slot)));
    await stopped;
    if (!(await settlesWithin(slots, drainTimeout))) {
      for (const lease of this.#leases()) lease.cancel("the bot is shutting down");
      await settlesWithin(slots, GRACE_MS);
      await settlesWithin(Promise.all(this.#leases().map((lease) => lease.release())), GRACE_MS);
      for (const work of this.#slots) {
        if (work instanceof Lease) work.end();
        else if (work) this.#link.abandon(work);
      }
    }
    if (this.#fatal) throw this.#fatal;
  }

  stop(): void {
    this.#stopping = true;
    for (const work of this.#slots) {
      if (work && !(work instanceof Lease)) this.#link.stopWaiting(work);
    }
    this.#onStop();
  }

  #leases(): Lease[] {
    return this.#slots.filter((work) => work instanceof Lease);
  }

  /** A promise cannot be cancelled, so a loop whose handler hangs hands its slot to a new one. */
  async #fill(slot: number, drained: () => void): Promise<void> {
    const { bot, holder, ttl } = this.#settings;
    const wait = toDuration("wait", ACQUIRE_WAIT_MS);
    const request = { bot, holder, wait, ttl: toDuration("ttl", ttl) };
    let emptyPolls = 0;
    let replaced = false;
    try {
      while (!this.#stopping) {
        const call = (this.#slots[slot] = this.#link.start("tryAcquire", request, true));
        const granted = (await call.answer).turn as v1.Turn | null;
        if (granted) {
          emptyPolls = 0;
          const lease = new Lease(this.#link, granted.token, ttl, () => {
            replaced = true;
            lease.end();
            this.#slots[slot] = undefined;
            void this.#fill(slot, drained);
            this.#settings.log(
              `onereply: gave up on a handler that was still running ${HUNG_AFTER_MS / 1000} s ` +
                `after its turn was lost (${this.#where(granted)})`,
            );
          });
          this.#slots[slot] = lease;
          await (this.#stopping ? lease.release() : this.#answer(granted, lease));
          if (replaced) return;
          lease.end();
          this.#slots[slot] = undefined;
        } else if (!this.#stopping && emptyPolls++ > 0) {
          // A draining sidecar ends every poll at once.
          await sleep(backoff(0));
        }
      }
    } catch (error) {
      if (!this.#stopping) this.#fatal = error;
      this.stop();
    }
    drained();
  }

  async #answer(granted: v1.Turn, lease: Lease): Promise<void> {
    const { reply, committed, send } = this.#handlers;
    const turn = new Turn<Data>(granted, lease);
    granted.messages = []; // The turn has them now, and what is kept costs the collector a copy.
    let step = "reply";
    try {
      let unsent = granted.unsent as v1.Part[];
      if (unsent.length === 0) {
        this.#enterHandler(lease);
        const outbox = toOutbox(await reply(turn));
        lease.inHandler = false;
        if (lease.cancelled) return await lease.release();
        // An empty part keeps a silent turn in the outbox until the hook has run.
        if (committed && outbox.length === 0) outbox.push({});
        unsent = (await lease.commit(outbox)).unsent as v1.Part[];
      }

      if (committed && unsent[0]?.index === 0) {
        if (lease.cancelled) return await lease.release();
        step = "committed";
        const parts = unsent.filter((part) => hasContent(part.content));
        this.#enterHandler(lease);
        await committed(
          turn,
          parts.map((part) => toPart(turn.conversation, part)),
        );
        lease.inHandler = false;
      }

      step = "send";
      for (const part of unsent) {
        if (lease.cancelled) return await lease.release();
        if (hasContent(part.content)) {
          this.#enterHandler(lease);
          await send(toPart(turn.conversation, part));
          lease.inHandler = false;
        }
        const acked = await lease.ack(part.index + 1);
        if (acked.status !== v1.TurnStatus.TURN_STATUS_CURRENT) return;
      }
    } catch (error) {
      lease.inHandler = false;
      await lease.release(this.#report(error, step, turn, lease));
    }
  }

  /** One timer serves all the handlers that started since it last fired. */
  #enterHandler(lease: Lease): void {
    lease.inHandler = true;
    if (this.#unwatched.push(lease) > 1) return;
    setTimeout(() => {
      const leases = this.#unwatched;
      this.#unwatched = [];
      for (const each of leases) each.watch();
    }, WATCH_AFTER_MS);
  }

  /** Logs a failure, and words it for the operator. */
  #report(error: unknown, step: string, turn: Turn<Data>, lease: Lease): v1.IReleaseRequest {
    const delay = error instanceof RetryAfter ? Math.min(error.duration, MAX_RETRY_AFTER_MS) : NaN;
    const retryAfter = delay >= 0 ? toDuration("retry after", delay) : null;
    // Model SDKs each wrap an abort in an error of their own, so any error counts as one.
    const givenUp = error instanceof OnereplyError && error.code === status.CANCELLED;
    if (lease.cancelled || (givenUp && this.#stopping)) return { retryAfter };

    // Only the stack: the fields of a platform's error often hold the request, text and token.
    const { name, message, stack } = error instanceof Error ? error : new Error(describe(error));
    this.#settings.log(`onereply: ${step} failed (${this.#where(turn)}): ${stack}`);
    return {
      failure: {
        message: `${name}: ${message}`.slice(0, MAX_FAILURE_LENGTH),
        permanent: error instanceof Permanent,
      },
      retryAfter,
    };
  }

  #where({ conversation, attempt }: { conversation: string; attempt: number }): string {
    const bot = JSON.stringify(this.#settings.bot);
    return `bot ${bot}, conversation ${JSON.stringify(conversation)}, attempt ${attempt}`;
  }
}

function describe(thrown: unknown): string {
  return typeof thrown === "string" ? thrown : `threw a value of type ${typeof thrown}`;
}

async function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  const timer = new AbortController();
  const timeout = sleep(ms, false, { signal: timer.signal });
  return Promise.race([work.then(() => true), timeout]).finally(() => timer.abort());
}
