import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import {
  botFor,
  HELD_UNTIL_FLUSH,
  nodeFor,
  PACKAGE,
  pendingUpTo,
  sidecarFor,
} from "./fixtures.mjs";
import { scratchDirectory } from "./processes.mjs";

async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd })).stdout;
  } catch (error) {
    assert.fail(`${error.message}\n${error.stdout}`);
  }
}

test("the generated codec matches the proto (if not: make generate)", async () => {
  const fresh = scratchDirectory();
  await run(PACKAGE, "./generate.sh", fresh);
  const committed = join(PACKAGE, "generated");
  assert.deepEqual(readdirSync(committed), readdirSync(fresh));
  for (const name of readdirSync(fresh)) {
    const same = readFileSync(join(committed, name)).equals(readFileSync(join(fresh, name)));
    assert.ok(same, `${name} is out of date`);
  }
});

test("the tarball, installed outside the checkout", async (t) => {
  const project = scratchDirectory();
  const packed = await run(
    PACKAGE,
    "npm",
    "pack",
    "--ignore-scripts",
    "--pack-destination",
    project,
  );
  writeFileSync(join(project, "package.json"), "{}");
  await run(
    project,
    "npm",
    "install",
    "--ignore-scripts",
    "--prefer-offline",
    "--no-audit",
    `./${packed.trim()}`,
  );

  await t.test("runs the quickstart", async (t) => {
    cpSync(join(PACKAGE, "examples"), project, { recursive: true });
    const { address } = await sidecarFor(t, HELD_UNTIL_FLUSH);
    const quickstart = nodeFor(t, "quickstart.mjs", { ONEREPLY_ADDR: address }, project);
    quickstart.process.stdin.write("hi\na table\nfor two\n");
    await pendingUpTo(address, "support", "terminal", "for two");
    await botFor(t, { address }, "support").flush("terminal");
    await quickstart.printed(/for two\n/);
    assert.equal(await quickstart.stop("SIGTERM"), 0);
    assert.equal(quickstart.output, "bot> You said: hi\na table\nfor two\n");
  });

  await t.test("loads from CommonJS, and lets a script end without close()", async (t) => {
    const script = `new (require("onereply").Bot)("b").arrive(1, 2, "hi").then((a) => console.log(a.accepted));`;
    writeFileSync(join(project, "script.cjs"), script);
    const { address } = await sidecarFor(t);
    const child = nodeFor(t, "script.cjs", { ONEREPLY_ADDR: address }, project);
    assert.equal(await child.exited, 0);
    assert.match(child.output, /true/);
  });

  await t.test("has types for both kinds of module", async () => {
    const source = `import { Bot } from "onereply";
      const bot = new Bot<{ author: string }>("b");
      bot.reply((turn) => turn.messages[0]?.data?.author).send((part) => part.text.length);
      // @ts-expect-error a number is no reply
      bot.reply(() => 1);
      bot.calls.arrive({ conversation: "c" }).then(({ version }) => version.toFixed());`;
    const files = ["use.mts", "use.cts"];
    for (const name of files) writeFileSync(join(project, name), source);
    const tsc = join(PACKAGE, "node_modules/.bin/tsc");
    const types = ["--typeRoots", join(PACKAGE, "node_modules/@types"), "--types", "node"];
    await run(project, tsc, "--noEmit", "--strict", "--module", "node16", ...types, ...files);
  });
});
