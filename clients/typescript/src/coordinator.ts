import { Link } from "./link";
import { type ConnectionOptions, Target } from "./target";
import type { v1 } from "./wire";

/**
 * The seven calls of coordinator.proto, with its fields in camelCase and its 64-bit integers as
 * numbers. Each is repeated through an outage for 10 s beyond its `wait`.
 */
export class Coordinator {
  readonly #link: Link;

  constructor(connection: ConnectionOptions | Link = {}) {
    this.#link = connection instanceof Link ? connection : new Link(new Target(connection));
  }

  async arrive(request: v1.IArriveRequest): Promise<v1.ArriveResponse> {
    return this.#link.start("arrive", request).answer;
  }

  async tryAcquire(request: v1.ITryAcquireRequest): Promise<v1.TryAcquireResponse> {
    return this.#link.start("tryAcquire", request).answer;
  }

  async checkVersion(request: v1.ICheckVersionRequest): Promise<v1.CheckVersionResponse> {
    return this.#link.start("checkVersion", request).answer;
  }

  async commit(request: v1.ICommitRequest): Promise<v1.CommitResponse> {
    return this.#link.start("commit", request).answer;
  }

  async ack(request: v1.IAckRequest): Promise<v1.AckResponse> {
    return this.#link.start("ack", request).answer;
  }

  async release(request: v1.IReleaseRequest): Promise<v1.ReleaseResponse> {
    return this.#link.start("release", request).answer;
  }

  async control(request: v1.IControlRequest): Promise<v1.ControlResponse> {
    return this.#link.start("control", request).answer;
  }

  /** Fails the calls that are still open and drops the connection. */
  close(): void {
    this.#link.close();
  }
}
