import { Child, here, measure, withSystem } from "../processes.js";
import { atLeast, checkerLines, number, progress, share, table } from "../report.js";
import { COMPARED, OURS, PEERS, SYSTEMS } from "../systems/index.js";

const TARGETS = { etcd: 2, embedded: 3, python: 1 };
const PYTHON = here("../../clients/python");
/** A sweep ends once a level falls this far below the best so far. */
const PAST_THE_PEAK = 0.8;

export const FULL = {
  levels: [256, 384, 512, 1024, 1536, 2048],
  slots: [64, 128, 512, 1024],
  slotsLevel: 1024,
  pythonLevels: [1024, 2048],
  sweep: { warmUp: 1200, duration: 1500 },
  final: { warmUp: 2000, duration: 6000 },
};
export const QUICK = {
  levels: [8],
  slots: [4],
  slotsLevel: 8,
  pythonLevels: [8],
  sweep: { warmUp: 0, duration: 100 },
  final: { warmUp: 0, duration: 500 },
};

function nodeRun(system, inFlight, concurrency, timing, check) {
  const options = { ...timing, inFlight, concurrency, debounce: 50, patience: 2000 };
  return measure(system, "throughput", options, { check });
}

function pythonRun(system, inFlight, { warmUp, duration }) {
  const flags = ["--in-flight", inFlight, "--warm-up", warmUp / 1000, "--seconds", duration / 1000];
  async function work({ address }) {
    const options = { cwd: PYTHON, env: { ONEREPLY_ADDR: address } };
    const python = new Child(
      `${PYTHON}/.venv/bin/python`,
      ["bench/throughput.py", ...flags],
      options,
    );
    if ((await python.exited) !== 0) throw new Error(`the Python load failed:\n${python.output}`);
    const result = JSON.parse(/^\{.*\}$/m.exec(python.output));
    return {
      turnsPerSecond: result.turns_per_second,
      cpuPerTurn: result.client_cpu_us_per_turn,
      slots: result.concurrency,
    };
  }
  return withSystem(system, work, { check: false });
}

async function sweep(what, levels, runAt) {
  const swept = new Map();
  if (levels.length === 1) return { swept, best: levels[0] };
  let [best, peak] = [levels[0], 0];
  for (const level of levels) {
    const { result } = await runAt(level);
    swept.set(level, result);
    progress(`${what} ${level}: ${number(result.turnsPerSecond)} turns/s`);
    if (result.turnsPerSecond > peak) [best, peak] = [level, result.turnsPerSecond];
    else if (result.turnsPerSecond < PAST_THE_PEAK * peak) break;
  }
  return { swept, best };
}

// The best of several short runs is flattered by noise, so each winning setting is run again.
async function bestNodeRun(system, plan) {
  const { title, unlimited } = SYSTEMS[system];
  const { best: slots } = await sweep(
    `${title}, slots`,
    unlimited ? [undefined] : plan.slots,
    (count) => nodeRun(system, plan.slotsLevel, count, plan.sweep, false),
  );
  const found = await sweep(`${title}, in flight`, plan.levels, (level) =>
    nodeRun(system, level, slots, plan.sweep, false),
  );
  const final = await nodeRun(system, found.best, slots, plan.final, true);
  return { title, slots, target: TARGETS[system], ...found, ...final };
}

async function bestPythonRun(system, plan) {
  const title = `${SYSTEMS[system].title}, Python`;
  const found = await sweep(`${title}, in flight`, plan.pythonLevels, (level) =>
    pythonRun(system, level, plan.sweep),
  );
  const final = await pythonRun(system, found.best, plan.final);
  return { title, slots: final.result.slots, target: TARGETS.python, ...found, ...final };
}

export async function run(plan) {
  const runs = new Map();
  for (const system of COMPARED) runs.set(system, await bestNodeRun(system, plan));
  for (const system of OURS) runs.set(`python ${system}`, await bestPythonRun(system, plan));

  const betterPeer = Math.max(...PEERS.map((peer) => runs.get(peer).result.turnsPerSecond));
  const rows = [...runs.values()].map(({ title, best, slots, result, target }) => [
    title,
    number(result.turnsPerSecond),
    number(best),
    number(slots),
    result.messages ? share(result.unanswered, result.messages) : "–",
    number(result.repliesPerTurn, 2),
    number(result.cpuPerTurn),
    target ? atLeast(result.turnsPerSecond / betterPeer, target) : "",
  ]);
  const cell = ({ turnsPerSecond, unanswered, messages } = {}) =>
    number(turnsPerSecond) + (unanswered ? `; unanswered ${share(unanswered, messages)}` : "");
  const sweepRows = [...runs.values()].map(({ title, swept }) => [
    title,
    ...plan.levels.map((level) => cell(swept.get(level))),
  ]);
  const columns = ["turns/s", "in flight", "slots", "unanswered messages", "replies per turn"];
  return [
    "## Throughput",
    "A turn is three awaited 100-byte messages, a 50 ms debounce and an instant handler.",
    table(["", ...columns, "bot's CPU per turn, µs", "to the better peer"], rows),
    checkerLines(runs),
    "The sweep that chose each level, in turns/s by conversations in flight:",
    table(["", ...plan.levels.map((level) => number(level))], sweepRows),
  ];
}
