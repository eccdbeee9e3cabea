// The servers behind each system, the processes that put load on them, and the history checker.

import { mkdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Coordinator } from "onereply";
import {
  Child,
  freePort,
  scratchDirectory,
  startSidecar,
  until,
} from "../../clients/typescript/tests/processes.mjs";
import { Clock } from "./load/clock.js";
import { progress } from "./report.js";
import { SYSTEMS } from "./systems/index.js";

export { Child, until };

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const DATA = process.env.BENCH_DATA_DIR ?? here(".data");
const CHECKER = process.env.CHECK_HISTORY_BIN ?? here("../../target/debug/check-history");
const TMPFS = 0x01021994;

export function requireRealDisk() {
  mkdirSync(DATA, { recursive: true });
  if (statfsSync(DATA).type === TMPFS) {
    throw new Error(`${DATA} is in memory, where fsync is free: set BENCH_DATA_DIR to a real disk`);
  }
}

const BACKENDS = {
  async redis(directory, servers) {
    const port = await freePort();
    const durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
    // At the default `hz` of 10, Redis would wake BullMQ's delayed jobs up to 100 ms late.
    const args = [
      "--bind",
      "127.0.0.1",
      "--port",
      port,
      "--dir",
      directory,
      ...durable,
      "--hz",
      500,
    ];
    servers.push(new Child("redis-server", args));
    await servers[0].printed(/Ready to accept connections/);
    return [`127.0.0.1:${port}`];
  },

  async etcd(directory, servers, sidecars) {
    const [client, peer] = [await freePort(), await freePort()].map((p) => `http://127.0.0.1:${p}`);
    const urls = [
      ["--listen-client-urls", client, "--advertise-client-urls", client],
      ["--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer],
      ["--initial-cluster", `default=${peer}`],
    ];
    servers.push(new Child("etcd", ["--data-dir", join(directory, "etcd"), ...urls.flat()]));
    await servers[0].printed(/ready to serve client requests/);
    return Promise.all(
      Array.from({ length: sidecars }, () => sidecar(["--etcd", client], servers)),
    );
  },

  async embedded(directory, servers) {
    return [await sidecar(["--data-dir", join(directory, "store")], servers)];
  },
};

/** Resolves with its address once calls succeed. */
async function sidecar(store, servers) {
  const server = await startSidecar({ store });
  servers.push(server);
  const calls = new Coordinator({ address: server.address });
  await calls.tryAcquire({ conversation: "ready" }).finally(() => calls.close());
  return server.address;
}

/**
 * Gives `work` the options for opening `system` on fresh servers. Unless `check` is false, a
 * onereply run must then pass the history checker, whose summary is added to the result.
 */
export async function withSystem(system, work, { sidecars = 1, check = true } = {}) {
  mkdirSync(DATA, { recursive: true });
  const directory = scratchDirectory(DATA);
  const { backend, ours } = SYSTEMS[system];
  const history = ours && check ? join(directory, "history.jsonl") : undefined;
  const servers = [];
  const stopServers = () => Promise.all(servers.map((server) => server.stop()));
  try {
    const [address, arriveAt] = backend
      ? await BACKENDS[backend](directory, servers, sidecars)
      : [];
    const { epoch } = new Clock();
    const result = await work({ system, address, arriveAt, directory, history, epoch });
    await stopServers();
    return { result, checked: history && (await checkHistory(history)) };
  } catch (cause) {
    const logs = servers.map(({ output }) => output.slice(-2000)).join("\n");
    throw new Error(`${SYSTEMS[system].title} failed. Its servers' logs end:\n${logs}`, { cause });
  } finally {
    await stopServers();
    rmSync(directory, { recursive: true });
  }
}

export async function checkHistory(path) {
  const checker = new Child(CHECKER, [path]);
  const passed = (await checker.exited) === 0;
  if (!passed) throw new Error(`the history checker failed: ${checker.output.slice(0, 4000)}`);
  return checker.output.trim();
}

/** Starts a module of load/ in a fresh process. */
export function startLoad(load, options) {
  const args = [here("load/main.js"), load, JSON.stringify(options)];
  return new Child(process.execPath, args, { stdio: ["ignore", "pipe", "pipe", "ipc"] });
}

export async function resultOf(child) {
  let result;
  child.process.on("message", (message) => (result = message.result ?? result));
  if ((await child.exited) !== 0) throw new Error(`a load process failed:\n${child.output}`);
  process.stderr.write(child.output);
  return result;
}

export function measure(system, load, options, setup) {
  return withSystem(system, (base) => resultOf(startLoad(load, { ...base, ...options })), setup);
}

/** Each key's results. The systems take turns, since a shared machine's speed drifts. */
export async function inTurns(keys, rounds, runOnce) {
  const results = new Map(keys.map((key) => [key, []]));
  for (let round = 1; round <= rounds; round++) {
    progress(`round ${round} of ${rounds}`);
    for (const key of keys) results.get(key).push(await runOnce(key));
  }
  return results;
}
