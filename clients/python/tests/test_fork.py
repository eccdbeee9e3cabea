"""As under gunicorn --preload: the bot is made in one process and used in its children."""

import subprocess
import sys

import pytest
from sidecar import LONG, environment

PRELUDE = """
import asyncio, gc, os, queue, sys, threading, onereply
bot, sent = onereply.SyncBot("test"), queue.SimpleQueue()
bot.reply(lambda turn: turn.text)
bot.send(sent.put)

def in_child(job):
    if pid := os.fork():
        assert os.waitpid(pid, 0)[1] == 0
    else:
        gc.collect()
        job()
        sys.exit()  # With finalisers, unlike os._exit.

def converse(name):
    bot.arrive(name, 1, name)
    print(sent.get(timeout=60).text, flush=True)
"""

BEFORE_FIRST_USE = """
assert threading.active_count() == 1
def serve():
    with bot:
        converse("child")
in_child(serve)
with bot:
    converse("parent")
"""

AFTER_A_CALL = """
bot.typing("nobody")
def serve():
    with bot:
        converse("child")
in_child(serve)
with bot:
    converse("parent")
"""

WHILE_RUNNING = """
def arrive():
    bot.arrive("child", 1, "child")
    bot.close()
bot.start()
in_child(arrive)
print(sent.get(timeout=60).text, flush=True)
in_child(lambda: None)
converse("parent")
bot.close()
"""

ASYNC = """
other = onereply.Bot("test")
asyncio.run(other.typing("nobody"))
in_child(lambda: asyncio.run(other.arrive("c", 1, "child")))
with bot:
    print(sent.get(timeout=60).text, flush=True)
    asyncio.run(other.arrive("c", 2, "parent"))
    print(sent.get(timeout=60).text, flush=True)
"""


@pytest.mark.parametrize(
    "script",
    [BEFORE_FIRST_USE, AFTER_A_CALL, WHILE_RUNNING, ASYNC],
    ids=["before first use", "after a call", "while running", "async"],
)
def test_parent_and_child_both_work(sidecar, script):
    result = subprocess.run(
        [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + script],
        env=environment(ONEREPLY_ADDR=sidecar.address),
        capture_output=True,
        text=True,
        timeout=2 * LONG,
    )
    # A stream that the child had disturbed would show as a warning on stderr.
    assert (result.stdout, result.stderr, result.returncode) == ("child\nparent\n", "", 0)
