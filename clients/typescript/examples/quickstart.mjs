// A bot in your terminal. Start `onereply serve`, run this, and type a few quick lines.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { llm } from "./model.mjs";

import { Bot } from "onereply";

const bot = new Bot("support"); // { address } or ONEREPLY_ADDR; default 127.0.0.1:7375

// Your existing message handler only hands the message over.
const terminal = createInterface({ input: process.stdin });
terminal.on("line", (text) => bot.arrive("terminal", randomUUID(), text));

// The signal aborts the moment the user says more.
bot.reply((turn) => llm([turn.text], { signal: turn.signal }));

// Only ever sees committed replies.
bot.send((part) => console.log(`bot> ${part.text}`));

await bot.run(); // until Ctrl-C or SIGTERM
terminal.close();
