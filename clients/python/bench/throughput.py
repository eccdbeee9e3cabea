"""Closed-loop turns against the sidecar at ONEREPLY_ADDR. Prints one line of JSON.

A turn is three awaited 100-byte messages to a fresh conversation, a 50 ms debounce, an instant
handler and a one-part outbox. Load and handlers share this process.
"""

import argparse
import asyncio
import json
import time
import uuid

import onereply

MESSAGE = "m" * 100
DEBOUNCE = 0.05


async def measure(in_flight: int, seconds: float, warm_up: float, concurrency: int) -> None:
    bot = onereply.Bot(f"bench-{uuid.uuid4().hex[:8]}", concurrency=concurrency)
    answered: dict[str, asyncio.Future[None]] = {}
    loop = asyncio.get_running_loop()
    turns = replies = 0
    running = True

    @bot.reply
    async def reply(turn: onereply.Turn) -> str:
        # Under overload the timer can fire between two messages: that reply ends no turn.
        return "last" if turn.text.endswith("!") else "early"

    @bot.send
    async def send(part: onereply.Part) -> None:
        nonlocal replies
        replies += 1
        if part.text == "last" and (future := answered.pop(part.conversation, None)):
            future.set_result(None)

    async def user(number: int) -> None:
        nonlocal turns
        texts, count = (MESSAGE, MESSAGE, MESSAGE[:-1] + "!"), 0
        while running:
            conversation = f"{number}-{count}"
            answered[conversation] = future = loop.create_future()
            for id, text in enumerate(texts):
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
    args = parser.parse_args()
    slots = args.concurrency or min(args.in_flight, 512)
    asyncio.run(measure(args.in_flight, args.seconds, args.warm_up, slots))
