// Judges a replay from the users' side, by the same rules for every system.

/** `messages` have ids that rise with time; `events` are the worker's log. */
export function score({ messages, events, killedAt }) {
  const conversations = new Map();
  const conversationOf = ({ conversation }) => {
    if (!conversations.has(conversation)) {
      conversations.set(conversation, { said: [], generations: [], replies: [] });
    }
    return conversations.get(conversation);
  };
  const ends = new Map();
  for (const message of messages) conversationOf(message).said.push(message);
  for (const event of events) {
    if (event.event === "start") conversationOf(event).generations.push(event);
    else if (event.event === "send") conversationOf(event).replies.push(event);
    else ends.set(event.generation, event.at);
  }

  const total = { replies: 0, stale: 0, sealed: 0, crossed: 0, overlaps: 0, modelTime: 0 };
  Object.assign(total, { unanswered: 0, answeredTwice: 0, waits: [] });
  for (const { said, generations, replies } of conversations.values()) {
    let busyUntil = -Infinity;
    for (const { at, generation } of generations) {
      const end = ends.get(generation) ?? killedAt;
      if (at < busyUntil) total.overlaps++;
      busyUntil = Math.max(busyUntil, end);
      total.modelTime += end - at;
    }

    for (const { at, ids } of replies) {
      total.replies++;
      const missed = said.find(({ id, sentAt }) => id > Math.max(...ids) && sentAt < at);
      if (!missed) continue;
      total.stale++;
      const source = generations.findLast((each) => each.at < at && `${each.ids}` === `${ids}`);
      if (source.sealed) total.sealed++;
      else if (missed.acknowledgedAt > ends.get(source.generation)) total.crossed++;
    }

    for (const message of said) {
      const answers = replies.filter(({ ids }) => ids.includes(message.id));
      if (answers.length === 0) total.unanswered++;
      else if (message === said.at(-1)) total.waits.push(answers[0].at - message.sentAt);
      if (answers.length > 1) total.answeredTwice++;
    }
  }
  return total;
}
