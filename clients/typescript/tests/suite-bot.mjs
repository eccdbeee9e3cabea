// The bot that the cross-library behaviour suite drives, through JSON lines on stdin and stdout.
// Every handler prints an event and then does what the suite answers.

import { once } from "node:events";
import { createInterface } from "node:readline";
import { Bot, Permanent, RetryAfter } from "onereply";

const setting = (name) => (process.env[name] ? Number(process.env[name]) : undefined);
const bot = new Bot("suite", {
  ttl: setting("SUITE_TTL_MS"),
  concurrency: setting("SUITE_CONCURRENCY"),
});

const print = (event, fields) => console.log(JSON.stringify({ event, ...fields }));
const texts = (items) => items.map((item) => item.text);
const waiting = new Map();
let lastCall = 0;

function outcome(answer) {
  if ("fail" in answer) throw new Error(answer.fail);
  if ("permanent" in answer) throw new Permanent(answer.permanent);
  if ("retry_after_ms" in answer) throw new RetryAfter(answer.retry_after_ms);
  return answer.parts;
}

/** Prints the event of a handler, and plays out the suite's answers. */
async function ask(event, fields, turn) {
  const call = ++lastCall;
  const answers = [];
  let wake = () => {};
  waiting.set(call, (answer) => {
    answers.push(answer);
    wake();
  });
  turn?.signal.addEventListener("abort", () => wake());
  print(event, { call, ...fields });
  try {
    for (;;) {
      turn?.signal.throwIfAborted();
      const answer = answers.shift();
      if (!answer) await new Promise((resolve) => (wake = resolve));
      else if (answer.once_cancelled) {
        print("waiting", { call });
        return once(turn.signal, "abort").then(() => outcome(answer));
      } else if (answer.seal) await turn.seal().then(() => print("sealed", { call }));
      else return outcome(answer);
    }
  } catch (error) {
    if (turn?.signal.aborted) print("cancelled", { call });
    throw error;
  } finally {
    waiting.delete(call);
  }
}

bot.reply((turn) => {
  const { conversation, messages, key, attempt, lastAttempt: last_attempt } = turn;
  const data = messages.map((message) => message.data ?? null);
  const fields = { conversation, texts: texts(messages), data, key, attempt, last_attempt };
  return ask("reply", fields, turn);
});

bot.committed(({ conversation, key, messages }, parts) =>
  ask("committed", { conversation, key, texts: texts(messages), parts: texts(parts) }),
);

bot.send(({ conversation, index, text, idempotencyKey: idempotency_key, maybeSent: maybe_sent }) =>
  ask("send", { conversation, index, text, idempotency_key, maybe_sent }),
);

async function obey(command) {
  const { conversation, id, text, data, edit, debounce_ms: debounce } = command;
  if (command.do === "answer") return waiting.get(command.call)?.(command);
  if (command.do === "arrive") {
    const { accepted } = await bot.arrive(conversation, id, text, { data, edit, debounce });
    return print("arrived", { accepted });
  }
  if (command.do === "retract") await bot.retract(conversation, id);
  else await bot[command.do](conversation, { requestId: command.request_id });
  print("done");
}

createInterface({ input: process.stdin }).on("line", (line) => {
  obey(JSON.parse(line)).catch((error) => print("error", { message: error.message }));
});

const running = bot.run();
print("ready");
await running;
print("stopped");
await bot.close();
process.stdin.destroy();
