"""The threaded twin."""

import inspect
import queue
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sidecar import LONG, eventually
from support import Chat

import onereply
from onereply.v1 import coordinator_pb2 as pb


def make_bot(sidecar, reply, **options):
    bot, sent = onereply.SyncBot("test", sidecar.address, **options), queue.SimpleQueue()
    bot.reply(reply)
    bot.send(sent.put)
    return bot, sent


@pytest.mark.parametrize(
    ("original", "twin"),
    [
        (onereply.Bot, onereply.SyncBot),
        (onereply.Coordinator, onereply.SyncCoordinator),
        (onereply.Turn, onereply.SyncTurn),
    ],
)
def test_the_twin_has_every_method(original, twin):
    names = [name for name in dir(original) if not name.startswith("_")]
    assert names == [name for name in dir(twin) if not name.startswith("_")]
    assert not any(inspect.iscoroutinefunction(getattr(twin, name)) for name in names)


def test_a_stale_thread_keeps_the_lease_until_it_ends(sidecar):
    turns, finish = queue.SimpleQueue(), threading.Event()

    def reply(turn):
        turns.put(turn)
        finish.wait(LONG)
        return turn.text

    bot, sent = make_bot(sidecar, reply, ttl=3)
    with bot:
        bot.arrive("c", 1, "one")
        stale = turns.get(timeout=LONG)
        bot.arrive("c", 2, "two")
        eventually(lambda: stale.cancelled)
        time.sleep(7)
        assert turns.empty()
        with pytest.raises(onereply.Cancelled):
            stale.seal()
        finish.set()
        part = sent.get(timeout=LONG)
    assert (part.text, part.turn.attempt) == ("one\ntwo", 1)
    assert sent.empty()


def test_many_threads_share_a_bot_and_handlers_may_call_it(sidecar):
    everyone = threading.Barrier(16)

    def reply(turn):
        everyone.wait(LONG)
        turn.seal()
        bot.typing(turn.conversation)
        return turn.text

    bot, sent = make_bot(sidecar, reply)
    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(lambda n: bot.arrive(n, 1, f"to {n}").accepted, range(16)))
    with bot:
        parts = [sent.get(timeout=LONG) for _ in range(16)]
    assert {p.conversation: p.text for p in parts} == {str(n): f"to {n}" for n in range(16)}


@pytest.mark.parametrize("error", [SystemExit, StopIteration])
def test_odd_exceptions_fail_only_the_turn(sidecar, error):
    def reply(turn):
        if turn.attempt == 1:
            raise error
        return "ok"

    bot, sent = make_bot(sidecar, reply, ttl=600)
    with bot:
        bot.arrive("c", 1, "hi")
        assert sent.get(timeout=LONG).turn.attempt == 2


HUNG_BOT = """
import threading, onereply
bot = onereply.SyncBot("test", ttl=600, drain_timeout=0.1)
bot.reply(lambda turn: print("thinking", flush=True) or threading.Event().wait())
bot.send(print)
bot.arrive("c", 1, "hi")
bot.run()
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_hung_thread_does_not_hold_up_shutdown(sidecar, spawn, number):
    # A shell's background job inherits SIGINT ignored.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + HUNG_BOT
    env = {"ONEREPLY_ADDR": sidecar.address}
    process = spawn(sys.executable, "-c", script, env=env, stdout=subprocess.PIPE)
    assert process.stdout.readline() == "thinking\n"
    process.send_signal(number)
    assert process.wait(LONG) == 0
    assert Chat(sidecar, "test", "c").state(wait=LONG) == "ACQUIRED"


def test_run_leaves_the_applications_signal_handler_alone(sidecar):
    def own(*_):
        pass

    def reply(turn):
        bot.stop()
        return str(signal.getsignal(signal.SIGTERM) is own)

    bot, sent = make_bot(sidecar, reply)
    previous = signal.signal(signal.SIGTERM, own)
    try:
        bot.arrive("c", 1, "hi")
        bot.run()
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert sent.get_nowait().text == "True"


def test_an_async_handler_is_refused():
    async def reply(turn):
        pass

    with pytest.raises(TypeError, match="use Bot for async handlers"):
        onereply.SyncBot("test").reply(reply)


def test_the_seven_calls(patient_sidecar):
    calls = onereply.SyncCoordinator(patient_sidecar.address)
    calls.arrive(pb.ArriveRequest(conversation="c", message_id="1"))
    calls.control(pb.ControlRequest(conversation="c", flush={}))
    acquire = pb.TryAcquireRequest(wait={"seconds": int(LONG)})
    calls.release(pb.ReleaseRequest(token=calls.try_acquire(acquire).turn.token))
    calls.control(pb.ControlRequest(conversation="c", flush={}))
    token = calls.try_acquire(acquire).turn.token
    assert calls.check_version(pb.CheckVersionRequest(token=token)).status == pb.TURN_STATUS_CURRENT
    committed = calls.commit(pb.CommitRequest(token=token, outbox=[{"text": "hi"}]))
    assert [part.content.text for part in committed.unsent] == ["hi"]
    assert calls.ack(pb.AckRequest(token=token, sent_count=1)).status == pb.TURN_STATUS_DONE
