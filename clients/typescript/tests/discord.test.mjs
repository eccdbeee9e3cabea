import assert from "node:assert/strict";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import {
  botFor,
  fakeApi,
  HELD_UNTIL_FLUSH,
  idle,
  nodeFor,
  pendingUpTo,
  sidecarFor,
} from "./fixtures.mjs";
import { until } from "./processes.mjs";

const [GUILD, CHANNEL] = ["10", "20"];
const BOT_USER = { id: "1", username: "bot", bot: true };
const PIN_NOTICE = 6;
const OP = { dispatch: 0, heartbeat: 1, identify: 2, hello: 10, heartbeatAck: 11 };

function message(id, content, author = { id: "2", username: "user" }) {
  return { id: String(id), channel_id: CHANNEL, guild_id: GUILD, type: 0, content, author };
}

/** The REST API and the gateway, as far as the example uses them. */
async function fakeDiscord(t) {
  const posts = [];
  const edits = { hang: false, hung: 0 };
  const api = await fakeApi(t, (method, path, body) => {
    if (method === "PATCH" && edits.hang) return new Promise(() => edits.hung++);
    if (path.endsWith("/gateway/bot")) {
      const session_start_limit = { total: 9, remaining: 9, reset_after: 1, max_concurrency: 1 };
      return [200, { url: gatewayUrl, shards: 1, session_start_limit }];
    }
    let post = posts.find(({ id, nonce }) =>
      method === "POST" ? body.enforce_nonce && nonce === body.nonce : path.endsWith(`/${id}`),
    );
    if (!post) {
      assert.ok(body.nonce.length <= 25);
      posts.push((post = { id: String(900 + posts.length), nonce: body.nonce, texts: [] }));
      dispatch("MESSAGE_CREATE", message(post.id, body.content, BOT_USER));
    }
    post.texts.push(body.content);
    return [200, message(post.id, body.content, BOT_USER)];
  });
  const gatewayUrl = api.url.replace("http", "ws");

  let session;
  let sequence = 0;
  const dispatch = (t, d) => session.send(JSON.stringify({ op: OP.dispatch, s: ++sequence, t, d }));
  new WebSocketServer({ server: api.server }).on("connection", (socket) => {
    socket.on("error", () => {});
    socket.send(JSON.stringify({ op: OP.hello, d: { heartbeat_interval: 45_000 } }));
    socket.on("message", (frame) => {
      const { op } = JSON.parse(frame);
      if (op === OP.heartbeat) socket.send(JSON.stringify({ op: OP.heartbeatAck }));
      if (op !== OP.identify) return;
      session = socket;
      const guilds = [{ id: GUILD, unavailable: true }];
      const ready = { user: BOT_USER, application: { id: "1" }, guilds, session_id: "s" };
      dispatch("READY", { ...ready, resume_gateway_url: gatewayUrl });
      dispatch("GUILD_CREATE", { id: GUILD, channels: [{ id: CHANNEL, type: 0 }], roles: [] });
    });
  });
  return { url: api.url, posts, edits, dispatch };
}

async function setUp(t) {
  const discord = await fakeDiscord(t);
  const sidecar = await sidecarFor(t, HELD_UNTIL_FLUSH);
  const { address } = sidecar;
  const observer = botFor(t, { address }, "discord");
  const env = { ONEREPLY_ADDR: address, DISCORD_API_ROOT: discord.url, DISCORD_TOKEN: "token" };
  return {
    ...discord,
    sidecar,
    observer,
    async startExample() {
      const example = nodeFor(t, "examples/discord.mjs", env);
      await example.printed(/ready/);
      return example;
    },
    say: (id, content) => discord.dispatch("MESSAGE_CREATE", message(id, content)),
    async flushAfter(text) {
      await pendingUpTo(address, "discord", CHANNEL, text);
      await observer.flush(CHANNEL);
    },
  };
}

const bookings = (example) => example.output.match(/^booked under .*$/gm);

test("three quick messages and a replay get one streamed reply and one booking", async (t) => {
  const { posts, observer, dispatch, startExample, say, flushAfter } = await setUp(t);
  const example = await startExample();
  say(101, "hi");
  say(102, "a chair");
  say(101, "hi");
  dispatch("MESSAGE_CREATE", { ...message(100, "a pin notice"), type: PIN_NOTICE });
  say(103, "oops");
  dispatch("MESSAGE_DELETE", { id: "103", channel_id: CHANNEL, guild_id: GUILD });
  dispatch("MESSAGE_UPDATE", { ...message(102, "a table"), edited_timestamp: new Date() });
  say(104, "for 2");
  await flushAfter("for 2");
  await until("the draft", () => posts.length);
  await idle(observer, CHANNEL);

  assert.equal(posts.length, 1);
  assert.deepEqual(posts[0].texts.slice(0, 2), ["…", "You "]);
  const final = "You said: user: hi / user: a table / user: for 2 / Booked.";
  assert.equal(posts[0].texts.at(-1), final);
  assert.equal(bookings(example).length, 1);
  assert.equal(await example.stop("SIGTERM"), 0);
});

test("killed while streaming, it resumes with the same booking key and message", async (t) => {
  const { posts, edits, startExample, say, flushAfter, observer } = await setUp(t);
  edits.hang = true;
  const first = await startExample();
  const request = "a table for 2";
  say(101, request);
  await flushAfter(request);
  await until("the first edit", () => edits.hung);
  await first.stop();
  edits.hang = false;
  await observer.arrive(CHANNEL, 102, "thanks", { data: { author: "user" } });

  const second = await startExample();
  await until(
    "the whole reply",
    () => posts[0].texts.at(-1) === `You said: user: ${request} / Booked.`,
  );
  assert.equal(posts.length, 1);
  assert.deepEqual(bookings(second), bookings(first));
});

test("a question ends the turn", async (t) => {
  const { posts, observer, startExample, say, flushAfter } = await setUp(t);
  const example = await startExample();
  say(101, "a table");
  await flushAfter("a table");
  await until("the question", () => posts.length);
  await idle(observer, CHANNEL);
  assert.deepEqual(posts[0].texts, ["A table for how many?"]);
  assert.equal(bookings(example), null);
});

test("a message that comes during a long outage is answered after it", async (t) => {
  const { posts, sidecar, startExample, say, flushAfter } = await setUp(t);
  const example = await startExample();
  say(101, "hi");
  await pendingUpTo(sidecar.address, "discord", CHANNEL, "hi");
  await sidecar.stop();
  say(102, "anyone?");
  await example.printed(/trying again/);
  const again = await sidecar.startAgain();
  t.after(() => again.stop());
  await flushAfter("anyone?");
  await until("the reply", () => posts[0]?.texts.at(-1) === "You said: user: hi / user: anyone?");
});
