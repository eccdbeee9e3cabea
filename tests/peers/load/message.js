// Random text, since a store may compress what repeats.

import { randomBytes } from "node:crypto";

const POOL = randomBytes(3 * 2 ** 18).toString("base64");
let next = 0;

export function message(bytes = 100) {
  if (next + bytes > POOL.length) next = 0;
  return POOL.slice(next, (next += bytes));
}
