export { status as Code } from "@grpc/grpc-js";
export { Bot } from "./bot";
export type { Arrival, ArriveOptions, BotOptions, ControlOptions, Id } from "./bot";
export { Coordinator } from "./coordinator";
export { Cancelled, OnereplyError, Permanent, RetryAfter } from "./errors";
export { split } from "./split";
export type { ConnectionOptions } from "./target";
export type { Draft, Message, Part, Reply, Turn } from "./turn";
export { v1 } from "./wire";
