// Discord with discord.js: a reply that streams into the channel, after a tool call that must not
// run twice. Needs DISCORD_TOKEN, of a bot with the Message Content intent.

import { createHash } from "node:crypto";
import { Client, Events, GatewayIntentBits as Intents, Partials } from "discord.js";
import { Bot, Code, split } from "onereply";
import { llm, llmStream } from "./model.mjs";

const { DISCORD_TOKEN, DISCORD_API_ROOT = "https://discord.com/api" } = process.env;
const MAX_LENGTH = 2000;
const EDIT_EVERY_MS = 1000;

const discord = new Client({
  intents: [
    Intents.Guilds,
    Intents.GuildMessages,
    Intents.GuildMessageTyping,
    Intents.MessageContent,
  ],
  partials: [Partials.Message],
  allowedMentions: { parse: [] }, // A model's words must not ping anyone.
  rest: { api: DISCORD_API_ROOT },
});
const bot = new Bot("discord");

/** The gateway never repeats an event, so a call must outlast an outage. Each try takes 10 s. */
async function persist(call) {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (error.code !== Code.UNAVAILABLE) throw error;
      console.error(`trying again: ${error.message}`);
    }
  }
}

async function handOver(message, edit) {
  if (message.author.bot || message.system) return;
  const options = {
    data: { author: message.author.username },
    order: message.createdTimestamp,
    edit,
  };
  await persist(() => bot.arrive(message.channelId, message.id, message.content, options));
}

discord.on(Events.MessageCreate, (message) => handOver(message));
discord.on(Events.MessageUpdate, async (old, message) => {
  // A link preview is an update too, with the same text.
  if (message.editedTimestamp && message.content !== old.content) {
    await handOver(message, message.editedTimestamp);
  }
});
discord.on(Events.MessageDelete, ({ channelId, id }) => persist(() => bot.retract(channelId, id)));
discord.on(Events.TypingStart, (typing) => bot.typing(typing.channel.id));
discord.on(Events.ClientReady, () => console.log("ready"));
discord.on(Events.Error, (error) => console.error(error.message));

/** Stands in for a booking API that takes an idempotency key. */
async function bookTable(idempotencyKey) {
  console.log(`booked under ${idempotencyKey}`);
  return "Booked.";
}

bot.reply(async (turn) => {
  const { signal } = turn;
  const lines = turn.messages.map(({ text, data }) => `${data.author}: ${text}`);

  // So far a new message cancels the turn, and nothing has happened.
  const plan = await llm(lines, { signal });
  const wantsTable = /\btable\b/i.test(plan);
  // To ask something, end the turn. The answer starts the next one.
  if (wantsTable && !/\d/.test(plan)) return "A table for how many?";

  // From here on new messages wait for the next turn, and a retry has the same messages and key.
  await turn.seal();
  if (wantsTable) lines.push(await bookTable(turn.key));

  // For a repeated nonce, Discord returns the message that it already has.
  const nonce = createHash("sha256").update(turn.key).digest("hex").slice(0, 25);
  const channel = await discord.channels.fetch(turn.conversation);
  const draft = await channel.send({ content: "…", nonce, enforceNonce: true });
  let text = "";
  let editedAt = 0;
  for await (const word of llmStream(lines, { signal })) {
    text += word;
    if (Date.now() - editedAt < EDIT_EVERY_MS || !text.trim()) continue;
    editedAt = Date.now();
    await draft.edit(split(text, MAX_LENGTH)[0]);
  }

  // The finished text goes through the outbox, so it arrives even if this process dies.
  const [first = "(no reply)", ...rest] = split(text, MAX_LENGTH);
  return [{ text: first, data: { draftId: draft.id } }, ...rest];
});

bot.send(async ({ conversation, text, data, idempotencyKey }) => {
  const channel = await discord.channels.fetch(conversation);
  if (data?.draftId) await channel.messages.edit(data.draftId, text);
  else await channel.send({ content: text, nonce: idempotencyKey, enforceNonce: true });
});

await discord.login(DISCORD_TOKEN);
await bot.run();
await discord.destroy();
