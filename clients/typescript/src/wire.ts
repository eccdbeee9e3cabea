// Between plain JavaScript values and the bytes on the stream.

import { BufferReader, BufferWriter, type Long } from "protobufjs/minimal";
import { type google, onereply } from "../generated/coordinator";

export import v1 = onereply.v1;

/** Reads 64-bit fields as numbers. A subclass, because protobufjs's own switch is process-wide. */
class NumberReader extends BufferReader {
  override int64(): Long {
    return toNumber(super.int64());
  }

  override uint64(): Long {
    return toNumber(super.uint64());
  }

  // The sidecar sends only valid UTF-8.
  override stringVerify(): string {
    return this.string();
  }
}

function toNumber(value: Long): Long {
  const high = value.unsigned ? value.high >>> 0 : value.high;
  return (high * 2 ** 32 + (value.low >>> 0)) as unknown as Long;
}

/** Half a surrogate pair would become invalid UTF-8, which fails every call in its frame. */
class WellFormedWriter extends BufferWriter {
  override string(value: string) {
    return super.string(value.toWellFormed());
  }
}

let spareWriter: WellFormedWriter | undefined;

/** A BatchRequest of one call. Several of these, joined, are a BatchRequest too. */
export function encodeCall(call: v1.ICall): Uint8Array {
  const writer = spareWriter ?? new WellFormedWriter();
  spareWriter = undefined; // A writer that throws is left half way through a message.
  const bytes = v1.BatchRequest.encode({ calls: [call] }, writer).finish();
  spareWriter = writer.reset();
  return bytes;
}

export function decodeAnswers(frame: Buffer): v1.Answer[] {
  return v1.BatchResponse.decode(new NumberReader(frame)).answers as v1.Answer[];
}

export function toDuration(name: string, ms: number): google.protobuf.IDuration {
  if (!Number.isFinite(ms) || ms < 0) {
    throw new RangeError(`${name} must be a number of milliseconds, zero or more`);
  }
  return { seconds: Math.floor(ms / 1000), nanos: Math.floor((ms % 1000) * 1e6) };
}

/** Of a Duration, or of a Timestamp since the epoch. */
export function toMs(time: google.protobuf.IDuration | null | undefined): number {
  return (time?.seconds ?? 0) * 1000 + (time?.nanos ?? 0) / 1e6;
}

export function toContent(text: string, data: unknown): v1.IContent {
  if (typeof text !== "string") throw new TypeError(`text must be a string, not ${typeof text}`);
  return { text, data: data == null ? null : Buffer.from(JSON.stringify(data)) };
}

/** The JSON value. Undefined if another client stored something else. */
export function fromData(bytes: Uint8Array | null | undefined): unknown {
  if (!bytes?.length) return undefined;
  try {
    return JSON.parse(Buffer.from(bytes).toString());
  } catch {
    return undefined;
  }
}
