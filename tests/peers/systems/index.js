// Every system is a module with `open(options)`, which resolves with `{ arrive, close }`.
//
//   options.address      where its backend listens
//   options.debounce     in milliseconds
//   options.concurrency  how many turns may run at once (slots), unless it is `unlimited`
//   options.generate     ({ conversation, ids, sealed, signal }) => the reply's text
//   options.send         (conversation, text) => void
//   arrive(conversation, id, text) resolves when the webhook could be answered.

export const SYSTEMS = {
  unprotected: { title: "No protection", module: "unprotected" },
  bullmq: { title: "BullMQ", module: "bullmq", backend: "redis", peer: true },
  chat: { title: "Chat SDK", module: "chat", backend: "redis", peer: true, unlimited: true },
  etcd: { title: "onereply, etcd", module: "onereply", backend: "etcd", ours: true },
  embedded: { title: "onereply, embedded", module: "onereply", backend: "embedded", ours: true },
};

export const PEERS = Object.keys(SYSTEMS).filter((name) => SYSTEMS[name].peer);
export const OURS = Object.keys(SYSTEMS).filter((name) => SYSTEMS[name].ours);
export const COMPARED = [...PEERS, ...OURS];

export async function open(options) {
  return (await import(`./${SYSTEMS[options.system].module}.js`)).open(options);
}
