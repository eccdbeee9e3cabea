import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Bot, Code } from "onereply";
import { botFor, nodeFor, runningBot, sidecarFor } from "./fixtures.mjs";
import { freePort, scratchDirectory } from "./processes.mjs";

const TOKEN = "a-token-for-this-test-only";
const AT_ONCE = ["--debounce", "0s"];

async function assertAnswers(t, options) {
  const { bot, sentTexts } = runningBot(t, options);
  await bot.arrive("c", 1, "hi");
  assert.deepEqual(await sentTexts(1), ["hi"]);
}

/** An authority, and a certificate from it for each side. */
function makeCertificates() {
  const directory = scratchDirectory();
  const issue = (name, flags) => {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1
      -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${flags}`;
    execFileSync("openssl", args.trim().split(/\s+/), { cwd: directory, stdio: "pipe" });
  };
  const leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE";
  issue("ca", "");
  issue("server", `${leaf} -addext subjectAltName=IP:127.0.0.1`);
  issue("client", leaf);
  issue("stranger", "");
  return (name) => join(directory, name);
}

describe("connecting", { concurrency: true }, () => {
  const file = makeCertificates();
  const tls = [...AT_ONCE, "--tls-cert", file("server.pem"), "--tls-key", file("server.key")];

  test("over a Unix socket", async (t) => {
    const address = `unix:${join(scratchDirectory(), "socket")}`;
    await sidecarFor(t, AT_ONCE, address);
    await assertAnswers(t, { address });
  });

  test("with a token; a wrong or missing one is fatal", async (t) => {
    const { address } = await sidecarFor(t, [...AT_ONCE, "--token", TOKEN]);
    for (const token of ["wrong", undefined]) {
      const { bot, running } = runningBot(t, { address, token });
      await assert.rejects(running, { code: Code.UNAUTHENTICATED });
      await assert.rejects(bot.arrive("c", 1, "hi"), { code: Code.UNAUTHENTICATED });
    }
    await assertAnswers(t, { address, token: TOKEN });
  });

  test("with TLS, trusting only the given authority", async (t) => {
    const { address } = await sidecarFor(t, tls);
    await assertAnswers(t, { address, tlsCa: file("ca.pem") });
    const doubter = botFor(t, { address: `https://${address}`, tlsCa: file("stranger.pem") });
    await assert.rejects(doubter.arrive("c", 2, "hi"), /certificate/);
  });

  test("with a client certificate and a token file, all from the environment", async (t) => {
    const flags = [...tls, "--tls-client-ca", file("ca.pem"), "--token", TOKEN];
    const { address } = await sidecarFor(t, flags);
    writeFileSync(file("token"), `${TOKEN}\n`);
    const quickstart = nodeFor(t, "examples/quickstart.mjs", {
      ONEREPLY_ADDR: address,
      ONEREPLY_TOKEN_FILE: file("token"),
      ONEREPLY_TLS_CA: file("ca.pem"),
      ONEREPLY_CLIENT_CERT: file("client.pem"),
      ONEREPLY_CLIENT_KEY: file("client.key"),
    });
    quickstart.process.stdin.write("hi\n");
    await quickstart.printed(/bot> You said: hi/);
    const anonymous = botFor(t, { address, token: TOKEN, tlsCa: file("ca.pem") });
    await assert.rejects(anonymous.arrive("c", 1, "hi"), { code: Code.UNAVAILABLE });
  });

  test("bad settings are refused by the constructor, which opens no connection", () => {
    const remote = { address: "sidecar.invalid:7375", token: TOKEN };
    assert.throws(() => new Bot("b", remote), /unencrypted/);
    new Bot("b", { ...remote, encryptedElsewhere: true });
    new Bot("b", { ...remote, address: "https://sidecar.invalid:7375" });
    new Bot("b", { ...remote, address: "[::1]:7375" });
    assert.throws(() => new Bot("b", { address: "no port" }), /not a sidecar's address/);
    assert.throws(() => new Bot("b", { token: "line\nbreak" }), /printable/);
    const half = { tlsCa: file("ca.pem"), clientCert: file("client.pem") };
    assert.throws(() => new Bot("b", half), /together/);
    assert.throws(() => new Bot("b", { ttl: 5 }), /ttl must be/);
  });

  test("without a sidecar, the error names the address and the command", async (t) => {
    const address = `127.0.0.1:${await freePort()}`;
    const { bot, running } = runningBot(t, { address });
    const expected = { code: Code.UNAVAILABLE, message: new RegExp(`${address}.*onereply serve`) };
    await Promise.all([running, bot.arrive("c", 1, "hi")].map((p) => assert.rejects(p, expected)));
  });

  test("an idle worker outlasts an outage that is longer than a call's patience", async (t) => {
    const sidecar = await sidecarFor(t);
    const { bot, sentTexts } = runningBot(t, { address: sidecar.address });
    await bot.typing("c");
    await sidecar.stop();
    await assert.rejects(bot.arrive("c", 1, "lost"), { code: Code.UNAVAILABLE });
    const again = await sidecar.startAgain();
    t.after(() => again.stop());
    await bot.arrive("c", 2, "hi");
    assert.deepEqual(await sentTexts(1), ["hi"]);
  });

  test("a worker that has had no turn yet does not take quiet for absence", async (t) => {
    const { address } = await sidecarFor(t);
    const { running } = runningBot(t, { address });
    assert.equal(await Promise.race([running, sleep(12_000, "running")]), "running");
  });

  test("a connection that goes silent is replaced", async (t) => {
    const { address } = await sidecarFor(t);
    const relay = await relayTo(t, address);
    const bot = botFor(t, { address: relay.address });
    await bot.arrive("c", 1, "before");
    relay.silence();
    assert.equal((await bot.arrive("c", 2, "after")).accepted, true);
  });
});

/** Forwards connections. After `silence()`, the present ones stay open and carry nothing. */
async function relayTo(t, address) {
  const sockets = [];
  const server = createServer((client) => {
    const upstream = connect(address.split(":")[1], "127.0.0.1");
    for (const socket of [client, upstream]) sockets.push(socket.on("error", () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    address: `127.0.0.1:${server.address().port}`,
    silence: () => sockets.forEach((socket) => socket.unpipe()),
  };
}
