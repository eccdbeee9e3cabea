// Carries every call on one Batch stream, and repeats those that an outage left unanswered.

import { type Client, type ClientDuplexStream, status, type StatusObject } from "@grpc/grpc-js";
import { OnereplyError } from "./errors";
import { OpenCalls } from "./open-calls";
import type { Target } from "./target";
import { decodeAnswers, encodeCall, toMs, type v1 } from "./wire";

const BATCH = "/onereply.v1.CoordinatorService/Batch";
const MAX_FRAME_BYTES = 4 * 2 ** 20;
/** Half of what a stream may leave unanswered. The rest is kept for the worker's own calls. */
const MAX_CALLER_CALLS = 8192;

// Deadlines count the ticks of one timer, not the clock: a call costs no timer, and a blocked
// event loop is not mistaken for a silent sidecar.
const TICK_MS = 250;
const GIVE_UP_MS = 10_000;
const SILENT_MS = 5000;
const STUCK_MS = 30_000;
/** An unused stream is closed, so that it does not keep the process alive. */
const IDLE_MS = 1000;

const FATAL = [status.UNAUTHENTICATED, status.PERMISSION_DENIED, status.UNIMPLEMENTED];

type Kind = "arrive" | "tryAcquire" | "checkVersion" | "commit" | "ack" | "release" | "control";
type Stream = ClientDuplexStream<Buffer, v1.Answer[]>;

export interface Responses {
  arrive: v1.ArriveResponse;
  tryAcquire: v1.TryAcquireResponse;
  checkVersion: v1.CheckVersionResponse;
  commit: v1.CommitResponse;
  ack: v1.AckResponse;
  release: v1.ReleaseResponse;
  control: v1.ControlResponse;
}

/** One call, from its start to its answer. */
export class Call<Response = unknown> {
  readonly answer: Promise<Response>;
  resolve!: (response: unknown) => void;
  reject!: (error: Error) => void;
  /** When it went out on the present stream. */
  sentAt: number | undefined;
  retries = 0;
  stopped = false;
  /** Why the sidecar last turned it down. */
  refusal: string | undefined;

  constructor(
    readonly id: number,
    readonly kind: Kind,
    readonly bytes: Uint8Array,
    readonly patient: boolean,
    readonly waitMs: number,
    readonly startedAt: number,
  ) {
    this.answer = new Promise((resolve, reject) => {
      this.resolve = resolve as (response: unknown) => void;
      this.reject = reject;
    });
  }
}

export class Link {
  readonly #target: Target;
  readonly #calls = new OpenCalls<Call>();
  #callerCalls = 0;
  #queue: Call[] = [];
  #stops: Uint8Array[] = [];
  #flushPlanned = false;

  #client: Client | undefined;
  #stream: Stream | undefined;
  #reached = false;
  #breaks = 0;
  #lastBreak = "no answer";
  #closed = false;

  #ticker: NodeJS.Timeout | undefined;
  #now = 0;
  #heardAt = 0;

  constructor(target: Target) {
    this.#target = target;
  }

  /** A patient call waits out any outage, once a sidecar has been reached. Others give up. */
  start<K extends Kind>(kind: K, request: v1.ICall[K], patient = false): Call<Responses[K]> {
    if (this.#closed) throw closedError();
    if (!patient && this.#callerCalls >= MAX_CALLER_CALLS) {
      const message = `${MAX_CALLER_CALLS} calls are waiting for the sidecar; this one was not sent`;
      throw new OnereplyError(status.RESOURCE_EXHAUSTED, message);
    }
    const id = this.#calls.nextId();
    const envelope: v1.ICall = { id };
    envelope[kind] = request;
    const bytes = encodeCall(envelope);
    if (bytes.length > MAX_FRAME_BYTES) {
      const message = `the call is ${bytes.length} bytes; the limit is ${MAX_FRAME_BYTES}`;
      throw new OnereplyError(status.INVALID_ARGUMENT, message);
    }
    const waitMs = toMs((envelope.tryAcquire ?? envelope.checkVersion)?.wait);
    const call = new Call<Responses[K]>(id, kind, bytes, patient, waitMs, this.#now);
    this.#calls.add(call);
    if (!patient) this.#callerCalls++;
    this.#ticker ??= setInterval(this.#tick, TICK_MS);
    this.#enqueue(call);
    return call;
  }

  /** Ends a long poll. It gets its answer, or CANCELLED if no sidecar has it. */
  stopWaiting(call: Call): void {
    if (call.stopped || !this.#isOpen(call)) return;
    call.stopped = true;
    if (call.sentAt === undefined) return this.#repeat(call);
    this.#stops.push(encodeCall({ id: call.id, stopWaiting: {} }));
    this.#planFlush();
  }

  /** Stops waiting for an answer. The call may still take effect. */
  abandon(call: Call): void {
    if (!this.#isOpen(call)) return;
    this.#fail(call, new OnereplyError(status.CANCELLED, "the call was given up"));
  }

  close(): void {
    this.#closed = true;
    for (const call of this.#calls.all()) this.#fail(call, closedError());
    this.#rest();
    this.#disconnect();
  }

  #isOpen(call: Call): boolean {
    return this.#calls.get(call.id) === call;
  }

  #forget(call: Call): void {
    this.#calls.delete(call);
    if (!call.patient) this.#callerCalls--;
  }

  #fail(call: Call, error: Error): void {
    this.#forget(call);
    call.reject(error);
  }

  #enqueue(call: Call): void {
    this.#queue.push(call);
    this.#planFlush();
  }

  #repeat(call: Call): void {
    call.sentAt = undefined;
    if (call.stopped) this.abandon(call);
    else this.#enqueue(call);
  }

  #planFlush(delayMs = 0): void {
    if (this.#flushPlanned) return;
    this.#flushPlanned = true;
    if (delayMs) setTimeout(this.#flush, delayMs).unref();
    else setImmediate(this.#flush);
  }

  readonly #flush = (): void => {
    this.#flushPlanned = false;
    const pieces = this.#stops;
    for (const call of this.#queue) {
      if (call.sentAt !== undefined || !this.#isOpen(call)) continue;
      call.sentAt = this.#now;
      pieces.push(call.bytes);
    }
    this.#queue = [];
    this.#stops = [];
    if (pieces.length === 0 || this.#closed) return;

    const stream = (this.#stream ??= this.#open());
    let frame: Uint8Array[] = [];
    let size = 0;
    for (const piece of pieces) {
      if (size + piece.length > MAX_FRAME_BYTES) {
        stream.write(Buffer.concat(frame, size));
        [frame, size] = [[], 0];
      }
      frame.push(piece);
      size += piece.length;
    }
    stream.write(Buffer.concat(frame, size));
  };

  #open(): Stream {
    this.#client ??= this.#target.connect();
    const asIs = (frame: Buffer) => frame;
    const metadata = this.#target.metadata();
    const stream = this.#client.makeBidiStreamRequest(BATCH, asIs, decodeAnswers, metadata);
    stream.on("metadata", () => (this.#reached = true));
    stream.on("data", (answers: v1.Answer[]) => {
      if (stream === this.#stream) this.#receive(answers);
    });
    stream.on("error", () => {}); // "status" follows, with the same news.
    stream.on("status", ({ code, details }: StatusObject) => {
      if (stream === this.#stream) this.#broke(code, details);
    });
    return stream;
  }

  #receive(answers: v1.Answer[]): void {
    this.#heardAt = this.#now;
    this.#breaks = 0;
    for (const answer of answers) {
      const call = this.#calls.get(answer.id);
      if (!call) continue;
      if (answer.error) {
        this.#refused(call, answer.error.code ?? status.UNKNOWN, answer.error.message ?? "");
      } else {
        this.#forget(call);
        call.resolve(answer[call.kind]);
      }
    }
  }

  #refused(call: Call, code: status, message: string): void {
    const passing =
      code === status.UNAVAILABLE ||
      code === status.DEADLINE_EXCEEDED ||
      (code === status.RESOURCE_EXHAUSTED && call.patient);
    if (!passing) return this.#fail(call, new OnereplyError(code, message));
    call.sentAt = undefined;
    call.refusal = message;
    setTimeout(() => {
      if (call.sentAt === undefined) this.#repeat(call);
    }, backoff(call.retries++)).unref();
  }

  #broke(code: status, details: string): void {
    this.#stream = undefined;
    this.#stops = [];
    this.#queue = [];
    this.#lastBreak = details;
    if (FATAL.includes(code)) {
      const message = `the sidecar at ${this.#target.address} refused the connection: ${details}`;
      for (const call of this.#calls.all()) this.#fail(call, new OnereplyError(code, message));
      return;
    }
    this.#planFlush(backoff(this.#breaks++));
    for (const call of this.#calls.oldestFirst()) {
      call.refusal = undefined;
      this.#repeat(call);
    }
  }

  readonly #tick = (): void => {
    const now = (this.#now += TICK_MS);
    const quietFor = now - this.#heardAt;
    if (this.#calls.size === 0 && quietFor > IDLE_MS) return this.#rest();

    let overdue = 0;
    for (const call of this.#calls.all()) {
      if (call.sentAt !== undefined) overdue = Math.max(overdue, now - call.sentAt - call.waitMs);
      const patience = !call.patient ? call.waitMs : this.#reached ? Infinity : 0;
      if (now - call.startedAt > GIVE_UP_MS + patience) this.#fail(call, this.#unavailable(call));
    }
    if (overdue > (quietFor > SILENT_MS ? SILENT_MS : STUCK_MS)) {
      this.#disconnect();
      this.#broke(status.UNAVAILABLE, "no answer");
    }
  };

  #unavailable({ refusal }: Call): OnereplyError {
    const { address } = this.#target;
    const message = refusal
      ? `the sidecar at ${address} cannot serve: ${refusal}`
      : `no sidecar answers at ${address}. Start one with \`onereply serve\`, ` +
        `or set ONEREPLY_ADDR to where it listens (${this.#lastBreak.trim()})`;
    return new OnereplyError(status.UNAVAILABLE, message);
  }

  #rest(): void {
    clearInterval(this.#ticker);
    this.#ticker = undefined;
    this.#endStream();
  }

  #endStream(): void {
    const stream = this.#stream;
    this.#stream = undefined;
    this.#stops = [];
    stream?.cancel();
  }

  #disconnect(): void {
    this.#endStream();
    this.#client?.close();
    this.#client = undefined;
  }
}

/** From about 50 ms to 1 s, spread out so that a fleet does not return all at once. */
export function backoff(failures: number): number {
  return Math.min(50 * 2 ** failures, 1000) * (0.5 + Math.random() / 2);
}

function closedError(): OnereplyError {
  return new OnereplyError(status.CANCELLED, "the connection was closed with close()");
}
