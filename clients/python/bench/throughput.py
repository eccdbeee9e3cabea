"""Closed-loop turns against the sidecar at ONEREPLY_ADDR. Prints one line of JSON.

A turn is three awaited 100-byte messages to a fresh conversation, a 50 ms debounce, an instant
handler and a one-part outbox. Load and handlers share this process.
"""

import argparse
import asyncio
import json
import secrets
import time
import uuid
from itertools import cycle
from pathlib import Path

import onereply

# Random text, since a store may compress what repeats.
MESSAGES = cycle([secrets.token_urlsafe(75) for _ in range(10_000)])
DEBOUNCE = 0.05


class History:
    """What the bot saw, as the history checker's JSON lines."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, op: str, conversation: str, start: int, **fields: object) -> None:
        event = {"op": op, "conversation": conversation, "start": start, "end": now(), **fields}
        self.lines.append(f"{json.dumps(event)}\n")

    async def arrive(self, bot: onereply.Bot, conversation: str, id: int, text: str) -> None:
        start = now()
        arrival = await bot.arrive(conversation, id, text, debounce=DEBOUNCE)
        outcome = "accepted" if arrival.accepted else "duplicate"
        self.add(
            "arrive", conversation, start, id=str(id), outcome=outcome, version=arrival.version
        )

    def reply(self, turn: onereply.Turn, text: str) -> None:
        messages = [[message.id, 0] for message in turn.messages]
        fields = {"fence": turn.fence, "key": turn.key, "sealed": turn.sealed}
        self.add("reply", turn.conversation, now(), messages=messages, parts=[text], **fields)

    def send(self, part: onereply.Part) -> None:
        fields = {"idempotency_key": part.idempotency_key, "maybe_sent": part.maybe_sent}
        self.add("send", part.conversation, now(), index=part.index, content=part.text, **fields)


def now() -> int:
    return time.monotonic_ns() // 1000


async def measure(
    in_flight: int, seconds: float, warm_up: float, concurrency: int, history: History | None
) -> None:
    bot = onereply.Bot(f"bench-{uuid.uuid4().hex[:8]}", concurrency=concurrency)
    answered: dict[str, asyncio.Future[None]] = {}
    loop = asyncio.get_running_loop()
    turns = replies = 0
    running = True

    @bot.reply
    async def reply(turn: onereply.Turn) -> str:
        # Under overload the timer can fire between two messages: that reply ends no turn.
        text = "last" if turn.text.endswith("!") else "early"
        if history:
            text += f" {turn.fence}"  # The checker tells replies apart by their text.
            history.reply(turn, text)
        return text

    @bot.send
    async def send(part: onereply.Part) -> None:
        nonlocal replies
        replies += 1
        if history:
            history.send(part)
        if part.text.startswith("last") and (future := answered.pop(part.conversation, None)):
            future.set_result(None)

    async def user(number: int) -> None:
        nonlocal turns
        count = 0
        # Users who all begin at once stay in step, and idle through each debounce.
        await asyncio.sleep(number / in_flight * warm_up / 2)
        while running:
            conversation = f"{number}-{count}"
            answered[conversation] = future = loop.create_future()
            for id, text in enumerate((next(MESSAGES), next(MESSAGES), next(MESSAGES)[1:] + "!")):
                if history:
                    await history.arrive(bot, conversation, id, text)
                else:
                    await bot.arrive(conversation, id, text, debounce=DEBOUNCE)
            await future
            count += 1
            turns += 1

    async with bot, asyncio.timeout(warm_up + seconds + 60), asyncio.TaskGroup() as users:
        for number in range(in_flight):
            users.create_task(user(number))
        await asyncio.sleep(warm_up)
        before, began, cpu = turns, time.perf_counter(), time.process_time()
        await asyncio.sleep(seconds)
        done, elapsed, cpu = turns - before, time.perf_counter() - began, time.process_time() - cpu
        running = False

    result = {
        "turns_per_second": round(done / elapsed, 1),
        "turns": done,
        "seconds": round(elapsed, 3),
        "in_flight": in_flight,
        "concurrency": concurrency,
        "client_cpu_us_per_turn": round(cpu / done * 1e6, 1) if done else None,
        "extra_replies": replies - turns,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--in-flight", type=int, default=1024, help="users, each in a loop")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--warm-up", type=float, default=1, help="seconds before measuring")
    parser.add_argument("--concurrency", type=int, help="slots; default: --in-flight, up to 512")
    parser.add_argument("--history", type=Path, help="record the run there, for the checker")
    args = parser.parse_args()
    slots = args.concurrency or min(args.in_flight, 512)
    history = History() if args.history else None
    asyncio.run(measure(args.in_flight, args.seconds, args.warm_up, slots, history))
    if history:
        args.history.write_text("".join(history.lines))
