// Vercel's Chat SDK with its Redis state and `burst` strategy, on a stand-in adapter.

import { createRedisState } from "@chat-adapter/state-redis";
import { Chat, ConsoleLogger, Message } from "chat";

const AUTHOR = { userId: "u", userName: "user", fullName: "user", isBot: false, isMe: false };

export async function open({ address, debounce, generate, send }) {
  const logger = new ConsoleLogger("error");
  const state = createRedisState({ url: `redis://${address}`, logger });
  const adapter = {
    name: "bench",
    userName: "bot",
    initialize() {},
    isDM: () => true,
    channelIdFromThreadId: (threadId) => threadId,
    async postMessage(threadId, text) {
      send(toConversation(threadId), text);
      return { id: "reply", threadId, raw: {} };
    },
  };
  const chat = new Chat({
    userName: "bot",
    adapters: { bench: adapter },
    state,
    logger,
    // The default queue of 10 would drop messages that onereply keeps.
    concurrency: { strategy: "burst", debounceMs: debounce, maxQueueSize: 1000 },
  });
  chat.onDirectMessage(async (thread, message, _channel, context) => {
    const ids = [...context.skipped, message].map(({ raw }) => raw.id);
    await thread.post(await generate({ conversation: toConversation(thread.id), ids }));
  });
  await chat.initialize();

  // For a burst's first message, processMessage resolves only after the reply. The fair moment
  // to call a message acknowledged is when Redis has it.
  const onStored = new Map();
  const enqueue = state.enqueue.bind(state);
  state.enqueue = async (key, entry, maxSize) => {
    const depth = await enqueue(key, entry, maxSize);
    onStored.get(entry.message.id)?.();
    onStored.delete(entry.message.id);
    return depth;
  };

  const processing = new Set();
  return {
    arrive(conversation, id, text) {
      const threadId = `bench:${conversation}`;
      const message = new Message({
        id: `${conversation}:${id}`,
        threadId,
        text,
        // A real adapter would also parse the text into this tree, and store it.
        formatted: { type: "root", children: [] },
        raw: { id },
        author: AUTHOR,
        metadata: { dateSent: new Date(), edited: false },
        attachments: [],
      });
      return new Promise((resolve, reject) => {
        onStored.set(message.id, resolve);
        const task = chat.processMessage(adapter, threadId, message).then(resolve, reject);
        processing.add(task);
        task.then(() => processing.delete(task));
      });
    },
    async close() {
      await Promise.all(processing);
      await chat.shutdown();
    },
  };
}

function toConversation(threadId) {
  return threadId.slice("bench:".length);
}
