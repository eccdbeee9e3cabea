// Stands in for a language model, so that the examples need no API key. Put your own call here,
// and hand it `signal`: that is what stops the bill when the user says more.

import { setTimeout as sleep } from "node:timers/promises";

export async function* llmStream(lines, { signal }) {
  for (const word of `You said: ${lines.join(" / ")}`.split(/(?<= )/)) {
    await sleep(100, undefined, { signal });
    yield word;
  }
}

export async function llm(lines, { signal }) {
  let text = "";
  for await (const word of llmStream(lines, { signal })) text += word;
  return text;
}
