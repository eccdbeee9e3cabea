// A reply's text names the messages that it answers, so that a send can be judged by itself.

export function replyTo(ids) {
  return ids.join(",");
}

export function answeredBy(text) {
  return text.split(" ", 1)[0].split(",").map(Number);
}
