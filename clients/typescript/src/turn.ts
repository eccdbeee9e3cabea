// What handlers are given and what they return.

import { fromData, toContent, toMs, type v1 } from "./wire";

export interface Message<Data = unknown> {
  id: string;
  text: string;
  /** What `arrive` was given. */
  data: Data | undefined;
  /** In place of `data`, if another client stored bytes that are not JSON. */
  rawData?: Uint8Array;
  order: number;
  edit: number;
  /** Milliseconds since the epoch, by the sidecar's clock. */
  arrivedAt: number;
}

export interface Part {
  conversation: string;
  /** Position in the reply, from 0. */
  index: number;
  text: string;
  data: unknown;
  /** The same on every delivery of this part; at most 25 letters and digits. */
  idempotencyKey: string;
  /** An earlier sender may have sent this part before it died. */
  maybeSent: boolean;
}

export type Draft = string | { text?: string; data?: unknown };

/** One part, several, or nothing for silence. */
export type Reply = Draft | readonly Draft[] | null | undefined;

export interface Handlers<Data> {
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- no `return` is silence
  reply: (turn: Turn<Data>) => Reply | void | Promise<Reply | void>;
  send: (part: Part) => unknown;
  committed?: (turn: Turn<Data>, parts: Part[]) => unknown;
}

interface TurnControls {
  readonly signal: AbortSignal;
  seal(): Promise<void>;
}

/** Everything that the user has said and the bot has not answered. */
export class Turn<Data = unknown> {
  readonly conversation: string;
  readonly messages: Message<Data>[];
  /** The messages' texts, one to a line. */
  readonly text: string;
  /** The same when a sealed or committed turn is retried: use it to make a write idempotent. */
  readonly key: string;
  /** Greater than that of every earlier turn of the conversation. */
  readonly fence: number;
  /** From 1. */
  readonly attempt: number;
  /** If this attempt fails too, the work goes to the dead letters. */
  readonly lastAttempt: boolean;
  /** Newer messages no longer cancel this turn. */
  sealed: boolean;
  readonly #controls: TurnControls;

  constructor(granted: v1.Turn, controls: TurnControls) {
    this.conversation = granted.conversation;
    this.messages = (granted.messages as v1.PendingMessage[]).map(toMessage<Data>);
    this.text = joinLines(this.messages);
    this.key = granted.key;
    this.fence = granted.fence;
    this.attempt = granted.attempt;
    this.lastAttempt = granted.lastAttempt;
    this.sealed = granted.sealed;
    this.#controls = controls;
  }

  /** Aborts the moment the reply becomes useless. Pass it to the model call. */
  get signal(): AbortSignal {
    return this.#controls.signal;
  }

  /** Call before anything that cannot be taken back. Throws `Cancelled` if it is too late. */
  async seal(): Promise<void> {
    await this.#controls.seal();
    this.sealed = true;
  }
}

/** Unlike `join`, this copies nothing until the text is read. */
function joinLines(messages: Message[]): string {
  return messages.reduce((lines, { text }, index) => (index ? `${lines}\n${text}` : text), "");
}

function toMessage<Data>(pending: v1.PendingMessage): Message<Data> {
  const bytes = pending.content?.data;
  const message: Message<Data> = {
    id: pending.messageId,
    text: pending.content?.text ?? "",
    data: fromData(bytes) as Data | undefined,
    order: pending.order,
    edit: pending.edit,
    arrivedAt: toMs(pending.arrivedAt),
  };
  if (bytes?.length && message.data === undefined) message.rawData = Buffer.from(bytes);
  return message;
}

export function toPart(conversation: string, part: v1.Part): Part {
  return {
    conversation,
    index: part.index,
    text: part.content?.text ?? "",
    data: fromData(part.content?.data),
    idempotencyKey: part.idempotencyKey,
    maybeSent: part.maybeSent,
  };
}

export function hasContent(content: v1.IContent | null | undefined): boolean {
  return Boolean(content?.text || content?.data?.length);
}

export function toOutbox(reply: unknown): v1.IContent[] {
  const drafts: unknown[] = Array.isArray(reply) ? reply : reply == null ? [] : [reply];
  return drafts.map(draftContent).filter(hasContent);
}

function draftContent(draft: unknown): v1.IContent {
  if (typeof draft === "string") return toContent(draft, undefined);
  if (typeof draft === "object" && draft !== null && ("text" in draft || "data" in draft)) {
    const { text = "", data } = draft as Exclude<Draft, string>;
    return toContent(text, data);
  }
  throw new TypeError("reply must return a string, { text, data }, a list of those, or nothing");
}
