import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem, type } from "node:os";
import { BINARY } from "../../../clients/typescript/tests/processes.mjs";
import { DATA, here } from "../processes.js";
import { number, table } from "../report.js";

const output = (command, ...args) => execFileSync(command, args, { encoding: "utf8" }).trim();
const versionOf = (command) => /\d+\.\d+\.\d+/.exec(output(command, "--version"))[0];
const installed = (name) =>
  JSON.parse(readFileSync(here(`node_modules/${name}/package.json`), "utf8")).version;

export async function run() {
  const debug = /\/debug\//.test(BINARY) ? " (a debug build: its figures mean nothing)" : "";
  const fileSystem = output("df", "--output=fstype", DATA).split("\n")[1];
  const rows = [
    ["CPU", `${availableParallelism()} × ${cpus()[0].model}, shared by load, bot and servers`],
    ["memory", `${number(totalmem() / 2 ** 30, 1)} GiB`],
    ["system", `${type()} ${release()}, data on ${fileSystem}`],
    ["onereply", versionOf(BINARY) + debug],
    ["etcd", `${versionOf("etcd")}, one member, default settings`],
    ["Redis", `${versionOf("redis-server")}, \`appendfsync always\``],
    ["Node", process.versions.node],
    ["Python", versionOf(here("../../clients/python/.venv/bin/python"))],
    ["BullMQ", `${installed("bullmq")}, ioredis ${installed("ioredis")}`],
    ["Chat SDK", `${installed("chat")}, Redis state ${installed("@chat-adapter/state-redis")}`],
  ];
  return ["## Hardware and versions", table(["", ""], rows)];
}
