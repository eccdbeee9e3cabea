"""What the library adds to a turn at light load, over the same calls made by hand with grpcio.

A turn is three messages, the last with no debounce, then TryAcquire, Commit and Ack. It is timed
from the first Arrive until the part reaches the sender. The ways take turns, so that they share
the machine's noise. Uses the sidecar at ONEREPLY_ADDR, or else starts ONEREPLY_BIN.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import grpc
from sidecar import Sidecar

import onereply
from onereply.v1 import coordinator_pb2 as pb

TEXT = "m" * 100
DEBOUNCES = (5, 5, 0)
WARM_UP = 20
GOAL_MS = 2.0


class ByHand:
    def __init__(self, channel: Any) -> None:
        self.call = {
            name: channel.unary_unary(
                f"/onereply.v1.CoordinatorService/{name}",
                getattr(pb, f"{name}Request").SerializeToString,
                getattr(pb, f"{name}Response").FromString,
            )
            for name in ("Arrive", "TryAcquire", "Commit", "Ack")
        }

    async def turn(self, conversation: str) -> float:
        waiting = self.call["TryAcquire"](pb.TryAcquireRequest(bot="hand", wait={"seconds": 30}))
        await asyncio.sleep(0.002)
        began = time.perf_counter()
        for id, debounce in enumerate(DEBOUNCES):
            request = pb.ArriveRequest(bot="hand", conversation=conversation, message_id=str(id))
            request.content.text = TEXT
            request.policy.debounce.FromSeconds(debounce)
            await self.call["Arrive"](request)
        token = (await waiting).turn.token
        await self.call["Commit"](pb.CommitRequest(token=token, outbox=[pb.Content(text=TEXT)]))
        took = time.perf_counter() - began
        await self.call["Ack"](pb.AckRequest(token=token, sent_count=1))
        return took


async def measure(address: str, turns: int) -> None:
    loop, sent = asyncio.get_running_loop(), asyncio.Queue[float]()
    bot, twin = onereply.Bot("async", address), onereply.SyncBot("sync", address)
    bot.reply(lambda turn: TEXT)
    bot.send(lambda part: sent.put_nowait(time.perf_counter()))
    twin.reply(lambda turn: TEXT)
    twin.send(lambda part: loop.call_soon_threadsafe(sent.put_nowait, time.perf_counter()))

    async def through_bot(conversation: str) -> float:
        began = time.perf_counter()
        for id, debounce in enumerate(DEBOUNCES):
            await bot.arrive(conversation, id, TEXT, debounce=debounce)
        return await sent.get() - began

    async def through_twin(conversation: str) -> float:
        began = time.perf_counter()
        for id, debounce in enumerate(DEBOUNCES):
            twin.arrive(conversation, id, TEXT, debounce=debounce)
        return await sent.get() - began

    async with grpc.aio.insecure_channel(address) as channel, bot:
        ways = {"by hand": ByHand(channel).turn, "Bot": through_bot, "SyncBot": through_twin}
        times: dict[str, list[float]] = {name: [] for name in ways}
        with twin:
            for _ in range(WARM_UP + turns):
                for name, way in ways.items():
                    await asyncio.sleep(0.005)
                    times[name].append(await asyncio.wait_for(way(uuid.uuid4().hex), 30) * 1000)

    base = statistics.median(times["by hand"][WARM_UP:])
    print(f"\n| Python, {turns} turns | p50 ms | p99 ms | added ms (goal: under {GOAL_MS:g}) |")
    print("|---|---|---|---|")
    for name, samples in times.items():
        cuts = statistics.quantiles(samples[WARM_UP:], n=100, method="inclusive")
        print(f"| {name} | {cuts[49]:.2f} | {cuts[98]:.2f} | {cuts[49] - base:+.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=300)
    turns = parser.parse_args().turns
    with ExitStack() as stack:
        if not (address := os.getenv("ONEREPLY_ADDR")):
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            address = stack.enter_context(Sidecar(directory)).address
        asyncio.run(measure(address, turns))
