import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor, fakeApi, HELD_UNTIL_FLUSH, idle, nodeFor, sidecarFor } from "./fixtures.mjs";
import { until } from "./processes.mjs";

const SECRET = "webhook-secret";

/** Runs the example against a fake Bot API, whose first sends fail with `refusals`. */
async function startExample(t, refusals = []) {
  const sent = [];
  const api = await fakeApi(t, (_, path, body) => {
    const method = path.split("/").at(-1);
    if (method === "sendMessage") {
      const refusal = refusals.shift();
      if (refusal) return [refusal.error_code, { ok: false, description: "no", ...refusal }];
      sent.push(body);
    }
    const results = {
      getMe: { id: 1, is_bot: true, first_name: "bot", username: "test_bot" },
      getFile: { file_path: "note.oga" },
    };
    return [200, { ok: true, result: results[method] ?? true }];
  });
  const { address } = await sidecarFor(t, HELD_UNTIL_FLUSH);
  const example = nodeFor(t, "examples/telegram.mjs", {
    ONEREPLY_ADDR: address,
    TELEGRAM_API_ROOT: api.url,
    TELEGRAM_TOKEN: "1:token",
    TELEGRAM_WEBHOOK_SECRET: SECRET,
    WEBHOOK_URL: api.url,
    HOST: "127.0.0.1",
    PORT: "0",
  });
  const [, port] = await example.printed(/listening on port (\d+)/);

  async function deliver(id, fields, secret = SECRET) {
    const message = {
      message_id: id,
      date: 1,
      chat: { id: -7, type: "group" },
      from: { id: 5, first_name: "user" },
      ...fields,
    };
    const update = { update_id: id, [fields.edit_date ? "edited_message" : "message"]: message };
    const headers = { "x-telegram-bot-api-secret-token": secret };
    const request = { method: "POST", headers, body: JSON.stringify(update) };
    return (await fetch(`http://127.0.0.1:${port}`, request)).status;
  }

  const observer = botFor(t, { address }, "telegram");
  async function replies() {
    await observer.flush(-7);
    await until("a reply", () => sent.length);
    await idle(observer, "-7");
    return sent;
  }
  return { example, observer, deliver, replies };
}

test("three quick messages and a redelivery get one reply", async (t) => {
  const { example, deliver, replies } = await startExample(t);
  assert.equal(await deliver(1, { text: "hi" }), 200);
  await deliver(3, { text: "for two" });
  await deliver(2, { voice: { file_id: "f" } });
  await deliver(3, { text: "for two" });
  assert.equal(await deliver(4, { text: "forged" }, "wrong"), 401);
  const text = "You said: user: hi / user: (voice note note.oga) / user: for two";
  assert.deepEqual(await replies(), [{ chat_id: "-7", text }]);

  await deliver(1, { text: "hi" });
  assert.equal((await replies()).length, 1);
  assert.equal(await example.stop("SIGTERM"), 0);
});

test("/stop, edits and a rate limit", async (t) => {
  const limited = { error_code: 429, parameters: { retry_after: 1 } };
  const { example, observer, deliver, replies } = await startExample(t, [limited]);
  const stop = { text: "/stop", entities: [{ type: "bot_command", offset: 0, length: 5 }] };
  await deliver(1, { text: "never mind" });
  await deliver(2, stop);
  await deliver(3, { text: "for two" });
  await deliver(2, stop);
  await deliver(3, { text: "for three", edit_date: 10 });

  const version = async () => (await observer.arrive(-7, 1, "a duplicate")).version;
  const before = await version();
  await deliver(3, { text: "for three", edit_date: 11 });
  assert.equal(await version(), before, "an edit that keeps the text is not passed on");

  assert.deepEqual(await replies(), [{ chat_id: "-7", text: "You said: user: for three" }]);
  assert.match(example.output, /retry after 1000 ms/);
});
