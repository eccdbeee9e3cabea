"""A Slack bot on synchronous Bolt and Flask, with threads, edits and deletions.

Needs SLACK_BOT_TOKEN (scope chat:write) and SLACK_SIGNING_SECRET. Point the app's event
subscriptions (message.im, message.channels) at this port's /slack/events.
"""

import os
import threading
import time

import flask
from slack_bolt import App
from slack_bolt.adapter.flask import SlackRequestHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

import onereply

api = os.getenv("SLACK_API", WebClient.BASE_URL)
# By default Bolt answers Slack first, and a crash would then lose the message.
slack = App(client=WebClient(os.environ["SLACK_BOT_TOKEN"], api), process_before_response=True)
bot = onereply.SyncBot("slack")


@slack.event("message")
def on_message(event):
    subtype = event.get("subtype")
    before = event.get("previous_message", {})
    if subtype == "message_deleted":
        bot.retract(conversation(event, before), event["deleted_ts"])
    elif subtype == "message_changed":
        if event["message"].get("text") != before.get("text"):  # Not just a link preview.
            arrive(event, event["message"], edit=microseconds(event["ts"]))
    elif subtype in (None, "file_share", "thread_broadcast"):
        arrive(event, event)


def arrive(event, message, edit=0):
    if "bot_id" not in message:
        bot.arrive(
            conversation(event, message),
            message["ts"],  # Not the event's id: one message can come under many.
            message.get("text"),
            data={"author": message.get("user")},
            order=microseconds(message["ts"]),
            edit=edit,
        )


@bot.reply
def reply(turn):
    lines = [f"{message.data['author']}: {message.text}" for message in turn.messages]
    return onereply.split(llm(lines), 4000)


@bot.send
def send(part):
    channel, _, thread = part.conversation.partition("/")
    try:
        slack.client.chat_postMessage(channel=channel, thread_ts=thread or None, text=part.text)
    except SlackApiError as error:
        if error.response.status_code == 429:
            raise onereply.RetryAfter(int(error.response.headers["Retry-After"])) from error
        if error.response["error"] in ("channel_not_found", "is_archived"):
            raise onereply.Permanent(error.response["error"]) from error
        raise


def conversation(event, message):
    """A thread is a conversation of its own; the message that it hangs from is not in it."""
    thread = message.get("thread_ts")
    return event["channel"] + ("" if thread in (None, message.get("ts")) else f"/{thread}")


def microseconds(ts):
    return int(ts.replace(".", ""))


def llm(lines):
    """Stands in for your model."""
    time.sleep(1)
    return "You said: " + " / ".join(lines)


web = flask.Flask(__name__)
handler = SlackRequestHandler(slack)
web.post("/slack/events")(lambda: handler.handle(flask.request))

if __name__ == "__main__":
    # Under gunicorn, serve `web`, and call bot.start() in post_fork and bot.close() in worker_exit.
    where = (os.getenv("HOST", "127.0.0.1"), int(os.getenv("PORT", "8080")))
    threading.Thread(target=web.run, args=where, daemon=True).start()
    bot.run()
