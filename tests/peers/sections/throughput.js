import { Child, here, inTurns, measure, withSystem } from "../processes.js";
import { atLeast, checkerLines, number, progress, share, table } from "../report.js";
import { COMPARED, OURS, PEERS, SYSTEMS } from "../systems/index.js";

const TARGETS = { etcd: 2, embedded: 3, python: 1 };
const PYTHON = here("../../clients/python");
/** A sweep ends once a level falls this far below the best so far. */
const PAST_THE_PEAK = 0.6;
/** The two best levels of a sweep are run again, since one run is mostly noise. */
const RUN_OFF_ROUNDS = 2;

export const FULL = {
  levels: [256, 384, 512, 1024, 1536, 2048, 3072],
  slots: [64, 128, 512, 1024],
  slotsLevel: 1024,
  pythonLevels: [1024, 1536, 2048, 3072],
  sweep: { warmUp: 1200, duration: 1500 },
  final: { warmUp: 2000, duration: 3000 },
  rounds: 5,
};
export const QUICK = {
  levels: [8],
  slots: [4],
  slotsLevel: 8,
  pythonLevels: [8],
  sweep: { warmUp: 0, duration: 100 },
  final: { warmUp: 0, duration: 500 },
  rounds: 1,
};

function nodeRun(system, inFlight, concurrency, timing, check) {
  const options = { ...timing, inFlight, concurrency, debounce: 50, patience: 2000 };
  return measure(system, "throughput", options, { check });
}

function pythonRun(system, inFlight, slots, { warmUp, duration }, check) {
  const flags = ["--in-flight", inFlight, "--warm-up", warmUp / 1000, "--seconds", duration / 1000];
  async function work({ address, history }) {
    flags.push("--concurrency", slots, ...(history ? ["--history", history] : []));
    const options = { cwd: PYTHON, env: { ONEREPLY_ADDR: address } };
    const python = new Child(
      `${PYTHON}/.venv/bin/python`,
      ["bench/throughput.py", ...flags],
      options,
    );
    if ((await python.exited) !== 0) throw new Error(`the Python load failed:\n${python.output}`);
    const result = JSON.parse(/^\{.*\}$/m.exec(python.output));
    return { turnsPerSecond: result.turns_per_second, cpuPerTurn: result.client_cpu_us_per_turn };
  }
  return withSystem(system, work, { check });
}

async function sweep(what, levels, runAt) {
  const swept = new Map();
  if (levels.length === 1) return { swept, best: levels[0] };
  let peak = 0;
  for (const level of levels) {
    const { result } = await runAt(level);
    swept.set(level, result);
    progress(`${what} ${level}: ${number(result.turnsPerSecond)} turns/s`);
    if (result.turnsPerSecond > peak) peak = result.turnsPerSecond;
    else if (result.turnsPerSecond < PAST_THE_PEAK * peak) break;
  }
  const rate = (level) => swept.get(level).turnsPerSecond;
  const finalists = [...swept.keys()].sort((a, b) => rate(b) - rate(a)).slice(0, 2);
  const runOff = await inTurns(finalists, RUN_OFF_ROUNDS, runAt);
  const total = (level) =>
    runOff.get(level).reduce((sum, { result }) => sum + result.turnsPerSecond, rate(level));
  return { swept, best: finalists.sort((a, b) => total(b) - total(a))[0] };
}

async function tuneNode(system, plan) {
  const { title, unlimited } = SYSTEMS[system];
  const { best: slots } = await sweep(
    `${title}, slots`,
    unlimited ? [undefined] : plan.slots,
    (count) => nodeRun(system, plan.slotsLevel, count, plan.sweep, false),
  );
  const found = await sweep(`${title}, in flight`, plan.levels, (level) =>
    nodeRun(system, level, slots, plan.sweep, false),
  );
  const runAgain = () => nodeRun(system, found.best, slots, plan.final, true);
  return { title, slots, target: TARGETS[system], ...found, runAgain };
}

// Recording is slow in Python, so the checker gets a run of its own.
async function tunePython(system, plan) {
  const title = `${SYSTEMS[system].title}, Python`;
  const runAt = (level, timing, check) => pythonRun(system, level, level / 2, timing, check);
  const found = await sweep(`${title}, in flight`, plan.pythonLevels, (level) =>
    runAt(level, plan.sweep, false),
  );
  const { checked } = await runAt(found.best, plan.sweep, true);
  const runAgain = async () => ({ ...(await runAt(found.best, plan.final, false)), checked });
  return { title, slots: found.best / 2, target: TARGETS.python, ...found, runAgain };
}

/** The median run, with the slowest and the fastest rate. */
function summarize(rounds) {
  const sorted = rounds.toSorted((a, b) => a.result.turnsPerSecond - b.result.turnsPerSecond);
  const range = [sorted[0], sorted.at(-1)].map(({ result }) => number(result.turnsPerSecond));
  return { ...sorted[Math.floor(sorted.length / 2)], range: range.join(" to ") };
}

export async function run(plan) {
  const tuned = new Map();
  for (const system of COMPARED) tuned.set(system, await tuneNode(system, plan));
  for (const system of OURS) tuned.set(`python ${system}`, await tunePython(system, plan));

  // The best of several short runs is flattered by noise, so each winning setting is run again.
  const rounds = await inTurns([...tuned.keys()], plan.rounds, (key) => tuned.get(key).runAgain());
  const runs = new Map();
  for (const [key, setting] of tuned) runs.set(key, { ...setting, ...summarize(rounds.get(key)) });

  const betterPeer = Math.max(...PEERS.map((peer) => runs.get(peer).result.turnsPerSecond));
  const rows = [...runs.values()].map(({ title, best, slots, result, range, target }) => [
    title,
    number(result.turnsPerSecond),
    range,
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
  const columns = ["turns/s", "range", "in flight", "slots", "unanswered messages"];
  return [
    "## Throughput",
    "A turn is three awaited 100-byte messages, a 50 ms debounce and an instant handler.",
    `Each row is the median of ${plan.rounds} runs.`,
    table(
      ["", ...columns, "replies per turn", "bot's CPU per turn, µs", "to the better peer"],
      rows,
    ),
    checkerLines(runs),
    "The sweep that chose each level, in turns/s by conversations in flight:",
    table(["", ...plan.levels.map((level) => number(level))], sweepRows),
  ];
}
