// Telegram with grammY. Needs TELEGRAM_TOKEN, TELEGRAM_WEBHOOK_SECRET, and WEBHOOK_URL:
// the public https address that leads to PORT.

import { once } from "node:events";
import { createServer } from "node:http";
import { Bot as Telegram, GrammyError, webhookCallback } from "grammy";
import { Bot, Permanent, RetryAfter, split } from "onereply";
import { llm } from "./model.mjs";

const { TELEGRAM_TOKEN, TELEGRAM_WEBHOOK_SECRET, WEBHOOK_URL, PORT = 8080 } = process.env;
const { TELEGRAM_API_ROOT = "https://api.telegram.org", HOST = "127.0.0.1" } = process.env;
if (!TELEGRAM_TOKEN || !TELEGRAM_WEBHOOK_SECRET || !WEBHOOK_URL) {
  throw new Error("set TELEGRAM_TOKEN, TELEGRAM_WEBHOOK_SECRET and WEBHOOK_URL");
}

const telegram = new Telegram(TELEGRAM_TOKEN, { client: { apiRoot: TELEGRAM_API_ROOT } });
const bot = new Bot("telegram");

// Telegram also reports an edit when only a link preview changed, and never gives the old text.
const recentTexts = new Map();
function textChanged({ chat, message_id, text }) {
  return recentTexts.get(`${chat.id}:${message_id}`) !== text;
}

async function handOver({ chat, message_id, text = "", voice, from, edit_date }) {
  // A voice note goes in as its file id. It is fetched in `reply`, so it cannot miss its burst.
  const data = { author: from.first_name, voice: voice?.file_id };
  await bot.arrive(chat.id, message_id, text, { data, order: message_id, edit: edit_date });
  recentTexts.set(`${chat.id}:${message_id}`, text);
  if (recentTexts.size > 10_000) recentTexts.delete(recentTexts.keys().next().value);
}

telegram.command("stop", (ctx) => bot.discard(ctx.chat.id, { requestId: ctx.update.update_id }));
telegram.on(["message:text", "message:voice"], (ctx) => handOver(ctx.msg));
telegram.on("edited_message:text", (ctx) => textChanged(ctx.msg) && handOver(ctx.msg));

async function transcribe(fileId, signal) {
  const file = await telegram.api.getFile(fileId, signal);
  return `(voice note ${file.file_path})`; // Download it and call your speech model here.
}

bot.reply(async ({ messages, signal }) => {
  const lines = messages.map(
    async ({ text, data }) =>
      `${data.author}: ${data.voice ? await transcribe(data.voice, signal) : text}`,
  );
  return split(await llm(await Promise.all(lines), { signal }), 4096);
});

bot.send(async (part) => {
  try {
    await telegram.api.sendMessage(part.conversation, part.text);
  } catch (error) {
    const code = error instanceof GrammyError ? error.error_code : undefined;
    if (code === 429) throw new RetryAfter(error.parameters.retry_after * 1000);
    if (code === 403) throw new Permanent(error.description); // The user blocked the bot.
    throw error;
  }
});

// grammY answers the webhook once the handler has returned, so once the message is stored.
// After a 500, Telegram delivers it again.
const webhook = webhookCallback(telegram, "http", { secretToken: TELEGRAM_WEBHOOK_SECRET });
const server = createServer((request, response) =>
  webhook(request, response).catch((error) => {
    console.error(error.message);
    response.writeHead(500).end();
  }),
);
await once(server.listen(PORT, HOST), "listening");
await telegram.api.setWebhook(WEBHOOK_URL, { secret_token: TELEGRAM_WEBHOOK_SECRET });
console.log(`listening on port ${server.address().port}`);

await bot.run();
server.close();
