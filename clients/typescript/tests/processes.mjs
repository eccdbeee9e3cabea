// Starts and stops the real processes that tests and benchmarks run against.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const BINARY =
  process.env.ONEREPLY_BIN ??
  fileURLToPath(new URL("../../../target/debug/onereply", import.meta.url));

// Settings of the person who runs this must reach neither a sidecar nor a client.
for (const name of Object.keys(process.env)) {
  if (name.startsWith("ONEREPLY_") && name !== "ONEREPLY_BIN") delete process.env[name];
}

const children = new Set();
const directories = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const path of directories) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Removed when this process exits. */
export function scratchDirectory(parent = tmpdir()) {
  const path = mkdtempSync(join(parent, "onereply-"));
  directories.add(path);
  return path;
}

/** Resolves with the first truthy value of `condition`. */
export async function until(what, condition, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await sleep(10);
  }
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A child process, with its stdout and stderr gathered in `output`. */
export class Child {
  output = "";

  constructor(command, args, { env, ...options } = {}) {
    this.process = spawn(command, args, { ...options, env: { ...process.env, ...env } });
    children.add(this.process);
    for (const pipe of [this.process.stdout, this.process.stderr]) {
      pipe?.setEncoding("utf8").on("data", (text) => (this.output += text));
    }
    this.process.on("error", (error) => (this.output += error.message));
    this.exited = new Promise((resolve) => this.process.on("close", resolve));
    this.exited.then(() => children.delete(this.process));
  }

  /** Resolves with the match, once the process has printed it. */
  printed(pattern) {
    return until(`${this.process.spawnfile} to print ${pattern}`, () => {
      const match = pattern.exec(this.output);
      if (!match && !children.has(this.process)) throw new Error("it has exited");
      return match;
    }).catch((error) => {
      throw new Error(`${this.process.spawnfile}: ${error.message}\n${this.output}`);
    });
  }

  /** Resolves with the exit code. */
  stop(signal = "SIGKILL") {
    this.process.kill(signal);
    return this.exited;
  }
}

/** `store` is the flags that name one; by default a fresh embedded store. */
export async function startSidecar({ listen = "127.0.0.1:0", store, flags = [] } = {}) {
  store ??= ["--data-dir", scratchDirectory()];
  const args = ["serve", "--log-format", "json", "--listen", listen, ...store, ...flags];
  const sidecar = new Child(BINARY, args, { env: { ONEREPLY_BIN: undefined } });
  const [line] = await sidecar.printed(/^.*"serving".*\n/m);
  const [, address] = /"address":"([^"]+)"/.exec(line);
  return Object.assign(sidecar, {
    address,
    startAgain: () => startSidecar({ listen: address, store, flags }),
  });
}
