import { measure } from "../processes.js";
import { atMost, checkerLines, percentile, progress, spread, table } from "../report.js";
import { COMPARED, OURS, PEERS, SYSTEMS } from "../systems/index.js";

const TARGETS = { etcd: { acknowledge: 2, late: 1.5 }, embedded: { acknowledge: 1, late: 1 } };

export const FULL = { warmUp: 2000, duration: 15_000 };
export const QUICK = { warmUp: 20, duration: 300 };

export async function run(plan) {
  const runs = new Map();
  for (const system of COMPARED) {
    progress(SYSTEMS[system].title);
    runs.set(system, await measure(system, "latency", { ...plan, debounce: 50, concurrency: 64 }));
  }

  function ratio(system, name, at) {
    const of = (each) => percentile(runs.get(each).result[name], at);
    return atMost(of(system) / Math.min(...PEERS.map(of)), TARGETS[system][name]);
  }
  const rows = [...runs].map(([system, { result }]) => [
    SYSTEMS[system].title,
    spread(result.acknowledge),
    spread(result.late),
  ]);
  const ratios = OURS.map((system) => [
    SYSTEMS[system].title,
    ratio(system, "acknowledge", 0.5),
    ratio(system, "acknowledge", 0.99),
    ratio(system, "late", 0.99),
  ]);
  return [
    "## Latency at 50 messages/s",
    table(["", "acknowledge p50 / p99, ms", "timer late p50 / p99, ms"], rows),
    table(["to the better peer", "acknowledge p50", "acknowledge p99", "timer late p99"], ratios),
    checkerLines(runs),
  ];
}
