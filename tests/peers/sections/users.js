import { withSystem } from "../processes.js";
import { prepareReplay } from "../replay.js";
import { checkerLines, number, progress, share, spread, table } from "../report.js";
import { score } from "../score.js";
import { OURS, SYSTEMS } from "../systems/index.js";
import { generatedTrace, recordedTraces } from "../traces.js";

export const FULL = {
  traces: recordedTraces,
  generated: [6000, 45_000],
  model: 4000,
  debounce: 1000,
  quiet: 12_000,
};
export const QUICK = {
  traces: () => [],
  generated: [60, 1500],
  model: 400,
  debounce: 100,
  quiet: 9000,
};

const COLUMNS = [
  "replies",
  "stale replies",
  "overlapping generations",
  "unanswered messages",
  "answered twice",
  "model time, s",
  "last message to reply p50 / p99, s",
];

/** All systems replay the trace side by side, once all of them have started. */
async function replayEverywhere({ messages }, { model, debounce, quiet }, kill) {
  const systems = Object.keys(SYSTEMS);
  let starting = systems.length;
  let go;
  const allStarted = new Promise((resolve) => (go = resolve));
  async function work(base) {
    const play = await prepareReplay(messages, { ...base, model, debounce, concurrency: 2048 });
    if (--starting === 0) go();
    await allStarted;
    return play({ killAt: kill && messages.at(-1).at / 2, quiet });
  }
  const runs = systems.map(async (system) => [system, await withSystem(system, work)]);
  return new Map(await Promise.all(runs));
}

function describe({ title, messages }, runs, kill) {
  const scores = new Map([...runs].map(([system, { result }]) => [system, score(result)]));
  const rows = [...scores].map(([system, total]) => [
    SYSTEMS[system].title,
    number(total.replies),
    share(total.stale, total.replies),
    number(total.overlaps),
    share(total.unanswered, messages.length),
    number(total.answeredTwice),
    number(total.modelTime / 1000),
    spread(
      total.waits.map((wait) => wait / 1000),
      1,
    ),
  ]);
  const causes = OURS.filter((system) => scores.get(system).stale > 0).map((system) => {
    const { sealed, crossed } = scores.get(system);
    return (
      `- Stale replies, ${SYSTEMS[system].title}: ${sealed} sealed (the user never paused), ` +
      `${crossed} finished before the newer message was acknowledged`
    );
  });
  return [
    `### ${title}, ${number(messages.length)} messages${kill ? ", worker killed midway" : ""}`,
    table(["", ...COLUMNS], rows),
    [...causes, checkerLines(runs)].join("\n"),
  ];
}

export async function run(plan) {
  const traces = plan.traces();
  const blocks = [
    "## What users get",
    `The model takes ${plan.model / 1000} s and the debounce is ${plan.debounce / 1000} s.`,
  ];
  if (traces.length === 0) {
    blocks.push("The recorded traces were not found, so this run generated one.");
    traces.push(generatedTrace(...plan.generated));
  }
  for (const kill of [false, true]) {
    progress(kill ? "replaying with a worker killed" : "replaying");
    for (const trace of traces) {
      blocks.push(...describe(trace, await replayEverywhere(trace, plan, kill), kill));
    }
  }
  return blocks;
}
