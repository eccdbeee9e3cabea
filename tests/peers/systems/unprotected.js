// Answers the webhook at once, and every message with a reply of its own.

export function open({ generate, send }) {
  return {
    async arrive(conversation, id) {
      generate({ conversation, ids: [id] }).then((text) => send(conversation, text));
    },
    close() {},
  };
}
