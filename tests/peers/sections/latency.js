import { inTurns, measure } from "../processes.js";
import { atMost, checkerLines, percentile, spread, table } from "../report.js";
import { COMPARED, OURS, PEERS, SYSTEMS } from "../systems/index.js";

const TARGETS = { etcd: { acknowledge: 2, late: 1.5 }, embedded: { acknowledge: 1, late: 1 } };

export const FULL = { warmUp: 2000, duration: 10_000, rounds: 3 };
export const QUICK = { warmUp: 20, duration: 300, rounds: 1 };

export async function run(plan) {
  const options = { ...plan, debounce: 50, concurrency: 64 };
  const rounds = await inTurns(COMPARED, plan.rounds, (each) => measure(each, "latency", options));
  const runs = new Map();
  for (const [system, results] of rounds) {
    const pooled = (name) => results.flatMap(({ result }) => result[name]);
    const result = { acknowledge: pooled("acknowledge"), late: pooled("late") };
    runs.set(system, { ...results[0], result });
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
