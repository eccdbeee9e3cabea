import { measure } from "../processes.js";
import { atMost, checkerLines, number, percentile, progress, spread, table } from "../report.js";
import { COMPARED, SYSTEMS } from "../systems/index.js";

const TARGET_ARRIVES = 3;

// A peer runs each generation to its end, so it gets fewer.
export const FULL = { samples: 150, peerSamples: 10, model: 300 };
export const QUICK = { samples: 2, peerSamples: 1, model: 1000 };

export async function run({ samples, peerSamples, model }) {
  const runs = new Map();
  for (const system of COMPARED) {
    const { title, peer } = SYSTEMS[system];
    progress(title);
    const options = { samples: peer ? peerSamples : samples, model, debounce: 1, concurrency: 8 };
    runs.set(system, await measure(system, "interruption", options, { sidecars: 2 }));
  }

  const rows = [...runs].map(([system, { result }]) => {
    const cancels = result.map(({ cancel }) => cancel).filter(Boolean);
    const acknowledges = result.map(({ acknowledge }) => acknowledge);
    const arrives = percentile(cancels, 0.5) / percentile(acknowledges, 0.5);
    return [
      SYSTEMS[system].title + (system === "etcd" ? ", across two sidecars" : ""),
      `${result.filter(({ stale }) => stale).length} of ${result.length}`,
      number(result.reduce((sum, { replies }) => sum + replies, 0) / result.length, 1),
      spread(acknowledges),
      cancels.length ? spread(cancels) : "not cancelled",
      cancels.length ? atMost(arrives, TARGET_ARRIVES) : "",
    ];
  });
  const times = ["acknowledge p50 / p99, ms", "handler cancelled p50 / p99, ms"];
  return [
    "## A message during generation",
    table(["", "stale reply sent", "replies", ...times, "cancelled, in acknowledges at p50"], rows),
    checkerLines(runs),
  ];
}
