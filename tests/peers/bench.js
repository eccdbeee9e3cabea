// node bench.js [--quick] [SECTION...] prints Markdown on stdout and its progress on stderr.

import { parseArgs } from "node:util";
import { requireRealDisk } from "./processes.js";

const SECTIONS = ["throughput", "latency", "interruption", "users"];

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" } },
  allowPositionals: true,
});
if (!positionals.every((name) => SECTIONS.includes(name))) {
  console.error(`usage: node bench.js [--quick] [${SECTIONS.join("] [")}]`);
  process.exit(2);
}

requireRealDisk();
if (values.quick) console.log("A quick run shows that the benchmark works. It measures nothing.\n");
for (const name of ["machine", ...(positionals.length ? positionals : SECTIONS)]) {
  console.error(name);
  const { run, FULL, QUICK } = await import(`./sections/${name}.js`);
  const blocks = await run(values.quick ? QUICK : FULL);
  console.log(`${blocks.join("\n\n")}\n`);
}
