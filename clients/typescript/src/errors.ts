import type { status } from "@grpc/grpc-js";

/** A call failed, or could not be made. `code` is its gRPC status. */
export class OnereplyError extends Error {
  override name = "OnereplyError";

  constructor(
    readonly code: status,
    message: string,
  ) {
    super(message);
  }
}

/** Throw from a handler when a provider says how long to wait, in milliseconds. */
export class RetryAfter extends Error {
  override name = "RetryAfter";

  constructor(
    readonly duration: number,
    options?: ErrorOptions,
  ) {
    super(`retry after ${duration} ms`, options);
  }
}

/** Throw from a handler when retrying is pointless: the work goes to the dead letters. */
export class Permanent extends Error {
  override name = "Permanent";
}

/** The reason of an aborted `turn.signal`, and what `turn.seal()` throws when it is too late. */
export class Cancelled extends Error {
  // The name by which fetch and the model SDKs know a cancellation.
  override name = "AbortError";
}
