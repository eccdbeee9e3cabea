"""What is particular to the async bot. The suite of all libraries covers the rest."""

import asyncio
import contextvars
import time
from datetime import UTC, datetime, timedelta

import pytest
from sidecar import LONG, eventually
from support import Chat

import onereply
from onereply.v1 import coordinator_pb2 as pb


def make_bot(sidecar, reply, **options):
    bot, sent = onereply.Bot("test", sidecar.address, **options), asyncio.Queue()
    bot.reply(reply)
    bot.send(sent.put)
    return bot, sent


async def take(queue):
    return await asyncio.wait_for(queue.get(), LONG)


async def test_python_values_survive_the_trip(patient_sidecar):
    bot, sent = make_bot(patient_sidecar, lambda turn: ["a", "", onereply.Content("b", {"n": 1})])
    async with bot:
        assert (await bot.arrive(7, 2, "half \ud83d", data={"é": [1, None]}, order=2)).accepted
        assert not (await bot.arrive("7", "2", "again")).accepted
        await bot.arrive(7, 1, None, order=1, debounce=timedelta(hours=1))
        foreign = pb.ArriveRequest(
            bot="test", conversation="7", message_id="3", order=3, content={"data": b"\xff"}
        )
        await bot.calls.arrive(foreign)
        await bot.edit(7, 1, "edited", 5)
        await bot.flush(7)
        first, second = await take(sent), await take(sent)

    assert [(p.conversation, p.index, p.text, p.data) for p in (first, second)] == [
        ("7", 0, "a", None),
        ("7", 1, "b", {"n": 1}),
    ]
    messages = first.turn.messages
    assert [(m.id, m.text, m.data, m.edit) for m in messages] == [
        ("1", "edited", None, 5),
        ("2", "half \ufffd", {"é": [1, None]}, 0),
        ("3", "", None, 0),
    ]
    assert messages[2].raw_data == b"\xff"
    assert abs(datetime.now(UTC) - messages[0].arrived_at) < timedelta(hours=1)


async def test_the_lease_outlasts_a_blocked_event_loop(sidecar):
    chat, seen = Chat(sidecar, "test", "c"), set()

    async def reply(turn):
        until = time.monotonic() + 7
        while time.monotonic() < until:
            seen.add(chat.state())
            time.sleep(0.1)
        return f"attempt {turn.attempt}"

    bot, sent = make_bot(sidecar, reply, ttl=3)
    async with bot:
        await bot.arrive("c", 1, "hi")
        assert (await take(sent)).text == "attempt 1"
    assert seen == {"HELD"}


async def test_a_turn_granted_while_the_loop_is_blocked_is_kept_too(sidecar):
    chat = Chat(sidecar, "test", "c")
    bot, sent = make_bot(sidecar, lambda turn: f"attempt {turn.attempt}", ttl=3)
    async with bot:
        chat.bot.arrive("c", 1, "hi")
        time.sleep(7)
        assert chat.state() == "HELD"
        assert (await take(sent)).text == "attempt 1"


async def test_a_blocking_handler_can_see_that_it_is_stale(sidecar):
    async def reply(turn):
        if turn.text == "one":
            Chat(sidecar, "test", "c").bot.arrive("c", 2, "two")
            eventually(lambda: turn.cancelled)
        return turn.text

    bot, sent = make_bot(sidecar, reply)
    async with bot:
        await bot.arrive("c", 1, "one")
        part = await take(sent)
    assert (part.text, part.turn.attempt) == ("one\ntwo", 1)


async def test_except_exception_does_not_swallow_a_failed_seal(sidecar):
    booked = []

    async def reply(turn):
        Chat(sidecar, "test", "c").bot.arrive("c", 2, "two")
        try:
            await turn.seal()
        except Exception:
            booked.append("swallowed")
        booked.append((turn.text, turn.sealed))
        return "booked"

    bot, sent = make_bot(sidecar, reply)
    async with bot:
        await bot.arrive("c", 1, "one")
        await take(sent)
    assert booked == [("one\ntwo", True)]


async def raises():
    raise KeyError("the model is down")


async def leaks_a_cancellation():
    raise asyncio.CancelledError


async def returns_a_dict():
    return {"text": "hi"}


async def returns_too_much():
    return "x" * 600_000


async def returns_more_than_a_frame():
    return "x" * 5_000_000


@pytest.mark.parametrize(
    ("first_try", "logged"),
    [
        (raises, 'raise KeyError("the model is down")'),
        (leaks_a_cancellation, "CancelledError"),
        (returns_a_dict, "a reply is text, a Content, a list of those, or None, not dict"),
        (returns_too_much, "INVALID_ARGUMENT"),
        (returns_more_than_a_frame, "larger than 4 MiB"),
    ],
)
async def test_a_failure_is_logged_and_costs_an_attempt(sidecar, caplog, first_try, logged):
    bot, sent = make_bot(sidecar, lambda turn: first_try() if turn.attempt == 1 else "ok", ttl=600)
    async with bot:
        await bot.arrive("c", 1, "a secret")
        assert (await take(sent)).turn.attempt == 2
    assert logged in caplog.text
    assert "a secret" not in caplog.text


async def test_context_variables_do_not_leak_between_turns(sidecar):
    user = contextvars.ContextVar("user", default="nobody")

    async def reply(turn):
        before = user.get()
        user.set(turn.conversation)
        return before

    bot, sent = make_bot(sidecar, reply, concurrency=1)
    async with bot:
        for conversation in "ab":
            await bot.arrive(conversation, 1, "hi")
            assert (await take(sent)).text == "nobody"


async def test_cancelling_run_drains(sidecar):
    started, finish = asyncio.Event(), asyncio.Event()

    async def reply(turn):
        started.set()
        await finish.wait()
        return "finished"

    bot, sent = make_bot(sidecar, reply)
    running = asyncio.create_task(bot.run())
    await bot.arrive("c", 1, "hi")
    await started.wait()
    running.cancel()
    await asyncio.sleep(0.1)
    finish.set()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert sent.get_nowait().text == "finished"


async def test_the_drain_timeout_hands_the_turn_back_at_no_cost(sidecar):
    started = asyncio.Event()

    async def hang(turn):
        started.set()
        await asyncio.Event().wait()

    bot, _ = make_bot(sidecar, hang, drain_timeout=0.1, ttl=600)
    async with bot:
        await bot.arrive("c", 1, "hi")
        await started.wait()
    successor, sent = make_bot(sidecar, lambda turn: "done")
    async with successor:
        assert (await take(sent)).turn.attempt == 1


async def test_a_hung_send_gives_up_its_slot_once_its_turn_is_lost(sidecar, monkeypatch):
    monkeypatch.setattr("onereply._lease.SEND_GRACE", 0.1)
    bot, sending = make_bot(sidecar, lambda turn: "hi", concurrency=1)

    @bot.send
    async def send(part):
        sending.put_nowait(part.conversation)
        if part.conversation == "hung":
            await asyncio.Event().wait()

    async with bot:
        await bot.arrive("hung", 1, "hi")
        assert await take(sending) == "hung"
        await bot.pause("hung")
        await bot.arrive("next", 1, "hi")
        assert await take(sending) == "next"


async def test_a_stop_that_overtakes_run_is_not_lost(sidecar):
    bot, sent = make_bot(sidecar, lambda turn: "never")
    await bot.arrive("c", 1, "hi")
    bot.stop()
    await asyncio.wait_for(bot.run(), LONG)
    assert sent.empty()
    assert Chat(sidecar, "test", "c").state(wait=LONG) == "ACQUIRED"


async def test_a_failing_child_of_a_task_group_fails_the_turn(sidecar, caplog):
    tries = []

    async def tool():
        raise ValueError("the tool is down")

    async def reply(turn):
        tries.append(turn.attempt)
        if len(tries) == 1:
            async with asyncio.TaskGroup() as group:
                group.create_task(tool())
        return "ok"

    bot, sent = make_bot(sidecar, reply)
    async with bot:
        await bot.arrive("c", 1, "hi")
        await take(sent)
    assert tries == [1, 2]
    assert "the tool is down" in caplog.text


async def test_mistakes_are_named(sidecar):
    bot = onereply.Bot("test", sidecar.address)
    with pytest.raises(RuntimeError, match=r"add @bot\.reply"):
        await bot.run()
    bot.reply(lambda turn: None)
    with pytest.raises(RuntimeError, match=r"add @bot\.send"):
        await bot.run()
    bot.send(print)
    with pytest.raises(TypeError, match="not NoneType"):
        await bot.arrive("c", None, "hi")
    with pytest.raises(onereply.Error, match="conversation") as refusal:
        await bot.arrive("c" * 513, 1, "hi")
    assert refusal.value.code is onereply.Code.INVALID_ARGUMENT
    async with bot:
        with pytest.raises(RuntimeError, match="already running"):
            await bot.run()
    with pytest.raises(onereply.Error, match="closed"):
        await bot.arrive("c", 1, "hi")
    with pytest.raises(TypeError, match="unknown option 'concurency'"):
        onereply.Bot("test", concurency=1)
