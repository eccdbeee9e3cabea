// Holds one turn's token: renews it, and says when the turn has become useless.

import { setTimeout as sleep } from "node:timers/promises";
import { Cancelled } from "./errors";
import { backoff, type Call, type Link } from "./link";
import { toDuration, v1 } from "./wire";

const { TURN_STATUS_CURRENT, TURN_STATUS_STALE, TURN_STATUS_DONE } = v1.TurnStatus;

/** How long a handler keeps its slot after its lease is lost. A send may yet get through. */
export const HUNG_AFTER_MS = 30_000;

export class Lease {
  /** A handler of the bot's is running. */
  inHandler = false;
  readonly #link: Link;
  readonly #token: string;
  readonly #renewMs: number;
  readonly #onHung: () => void;
  #cancelled: Cancelled | undefined;
  #abort: AbortController | undefined;
  #watch: Call<v1.CheckVersionResponse> | undefined;
  #lastCall: Call | undefined;
  #hungTimer: NodeJS.Timeout | undefined;
  #ended = false;

  constructor(link: Link, token: string, ttl: number, onHung: () => void) {
    this.#link = link;
    this.#token = token;
    this.#renewMs = ttl / 3;
    this.#onHung = onHung;
  }

  get cancelled(): boolean {
    return this.#cancelled !== undefined;
  }

  /** Made on first use: it costs more than a call does. */
  get signal(): AbortSignal {
    this.#abort ??= new AbortController();
    if (this.#cancelled) this.#abort.abort(this.#cancelled);
    return this.#abort.signal;
  }

  cancel(why: string): void {
    this.#cancelled ??= new Cancelled(why);
    this.#abort?.abort(this.#cancelled);
  }

  async seal(): Promise<void> {
    if (!this.#cancelled) {
      const { status } = await this.#call("checkVersion", { token: this.#token, seal: true });
      if (status !== TURN_STATUS_CURRENT) this.#cancelFor(status);
    }
    if (this.#cancelled) throw this.#cancelled;
  }

  commit(outbox: v1.IContent[]): Promise<v1.CommitResponse> {
    return this.#call("commit", { token: this.#token, outbox });
  }

  ack(sentCount: number): Promise<v1.AckResponse> {
    return this.#call("ack", { token: this.#token, sentCount });
  }

  /** Never fails: a lease that is not released runs out. */
  async release(request: Omit<v1.IReleaseRequest, "token"> = {}): Promise<void> {
    if (this.#ended) return;
    try {
      await this.#call("release", { ...request, token: this.#token });
    } catch {
      // The sidecar offers the turn again after its ttl.
    }
  }

  /** Starts renewing, unless that has begun or no handler is keeping the turn waiting. */
  watch(): void {
    if (this.inHandler && !this.#watch) void this.#renew();
  }

  /** Leaves no call open. */
  end(): void {
    this.#ended = true;
    clearTimeout(this.#hungTimer);
    if (this.#watch) this.#link.stopWaiting(this.#watch);
    if (this.#lastCall) this.#link.abandon(this.#lastCall);
  }

  #call<K extends "checkVersion" | "commit" | "ack" | "release">(kind: K, request: v1.ICall[K]) {
    const call = this.#link.start(kind, request, !this.#ended);
    this.#lastCall = call;
    return call.answer;
  }

  async #renew(): Promise<void> {
    const request = { token: this.#token, wait: toDuration("ttl", this.#renewMs) };
    for (let failures = 0; !this.#ended;) {
      try {
        this.#watch = this.#link.start("checkVersion", request, true);
        const { status } = await this.#watch.answer;
        if (this.#ended || status === TURN_STATUS_DONE) return;
        if (status === TURN_STATUS_CURRENT) continue;
        this.#cancelFor(status);
        if (status !== TURN_STATUS_STALE) return;
        // The lease is kept until the handler stops, but a stale turn's polls return at once.
        await sleep(this.#renewMs, undefined, { ref: false });
      } catch {
        // Commit has the last word on the turn, and reports a lasting error.
        await sleep(backoff(failures++), undefined, { ref: false });
      }
    }
  }

  #cancelFor(status: v1.TurnStatus): void {
    this.cancel(status === TURN_STATUS_STALE ? "the user has said more" : "the turn has ended");
    if (status === TURN_STATUS_STALE || this.#ended) return;
    this.#hungTimer ??= setTimeout(() => {
      if (this.inHandler) this.#onHung();
    }, HUNG_AFTER_MS);
  }
}
