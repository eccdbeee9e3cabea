"""The bot that the behaviour suite of all libraries drives, in JSON lines on stdin and stdout.

Usage: suite_bot.py async|sync
"""

import asyncio
import itertools
import json
import os
import queue
import signal
import sys
import threading
import time
from contextlib import suppress

import onereply

POLL = 0.005
numbers = itertools.count(1)
answers: dict[int, queue.SimpleQueue] = {}
printing = threading.Lock()


def emit(event, **fields):
    with printing:
        print(json.dumps({"event": event, **fields}), flush=True)


def announce(event, **fields):
    call = next(numbers)
    answers[call] = queue.SimpleQueue()
    emit(event, call=call, **fields)
    return call


def announce_reply(turn):
    return announce(
        "reply",
        conversation=turn.conversation,
        texts=[message.text for message in turn.messages],
        data=[message.data for message in turn.messages],
        key=turn.key,
        attempt=turn.attempt,
        last_attempt=turn.last_attempt,
    )


def announce_committed(turn, parts):
    return announce(
        "committed",
        conversation=turn.conversation,
        key=turn.key,
        texts=[message.text for message in turn.messages],
        parts=[part.text for part in parts],
    )


def announce_send(part):
    names = ("conversation", "index", "text", "idempotency_key", "maybe_sent")
    return announce("send", **{name: getattr(part, name) for name in names})


def outcome(answer):
    if "fail" in answer:
        raise RuntimeError(answer["fail"])
    if "permanent" in answer:
        raise onereply.Permanent(answer["permanent"])
    if "retry_after_ms" in answer:
        raise onereply.RetryAfter(answer["retry_after_ms"] / 1000)
    return answer["parts"] or None


async def obey_async(call, turn=None):
    try:
        while True:
            if answers[call].empty():
                await asyncio.sleep(POLL)
            elif (answer := answers[call].get()).get("seal"):
                await turn.seal()
                emit("sealed", call=call)
            else:
                if answer.get("once_cancelled"):
                    emit("waiting", call=call)
                    with suppress(asyncio.CancelledError):
                        await asyncio.Event().wait()
                return outcome(answer)
    except asyncio.CancelledError:
        emit("cancelled", call=call)
        raise


def obey_sync(call, turn=None):
    try:
        while not (turn and turn.cancelled):
            try:
                answer = answers[call].get(timeout=POLL)
            except queue.Empty:
                continue
            if answer.get("once_cancelled"):
                emit("waiting", call=call)
                while not turn.cancelled:
                    time.sleep(POLL)
            if not answer.get("seal"):
                return outcome(answer)
            turn.seal()
            emit("sealed", call=call)
        raise onereply.Cancelled
    except onereply.Cancelled:
        emit("cancelled", call=call)
        raise


def perform(bot, command):
    action, conversation = command["do"], command["conversation"]
    if action == "retract":
        return bot.retract(conversation, command["id"])
    if "request_id" in command:
        return getattr(bot, action)(conversation, request_id=command["request_id"])
    if action != "arrive":
        return getattr(bot, action)(conversation)
    debounce = command.get("debounce_ms")
    return bot.arrive(
        conversation,
        command["id"],
        command["text"],
        data=command.get("data"),
        edit=command.get("edit", 0),
        debounce=None if debounce is None else debounce / 1000,
    )


def read_commands(bot, wait):
    commands = queue.SimpleQueue()

    def perform_in_order():
        while True:
            try:
                result = wait(perform(bot, commands.get()))
            except Exception as error:
                emit("error", message=str(error))
            else:
                emit("arrived", accepted=result.accepted) if result else emit("done")

    def read():
        while signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:  # Until run() has claimed it.
            time.sleep(POLL)
        emit("ready")
        # Not sys.stdin, whose lock a daemon thread must not hold at exit.
        with open(0, "rb", closefd=False) as lines:
            for command in map(json.loads, lines):
                (answers[command["call"]] if command["do"] == "answer" else commands).put(command)

    for job in (perform_in_order, read):
        threading.Thread(target=job, daemon=True).start()


def make_bot(flavour, obey):
    bot = flavour(
        "suite",
        ttl=int(os.getenv("SUITE_TTL_MS", "5000")) / 1000,
        drain_timeout=int(os.getenv("SUITE_DRAIN_MS", "25000")) / 1000,
        concurrency=int(os.getenv("SUITE_CONCURRENCY", "64")),
    )
    bot.reply(lambda turn: obey(announce_reply(turn), turn))
    bot.committed(lambda turn, parts: obey(announce_committed(turn, parts)))
    bot.send(lambda part: obey(announce_send(part)))
    return bot


async def run_async():
    bot, loop = make_bot(onereply.Bot, obey_async), asyncio.get_running_loop()
    read_commands(bot, lambda call: asyncio.run_coroutine_threadsafe(call, loop).result())
    await bot.run()


def run_sync():
    bot = make_bot(onereply.SyncBot, obey_sync)
    read_commands(bot, lambda result: result)
    bot.run()


if __name__ == "__main__":
    {"async": lambda: asyncio.run(run_async()), "sync": run_sync}[sys.argv[1]]()
    emit("stopped")
