"""Carries calls from any thread over one Batch stream, with deadlines and retries.

Threads meet here only through operations that are atomic on a dict or a deque. Each
direction wakes the other thread once for however many calls have queued up.
"""

import asyncio
import itertools
import logging
import math
import random
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from google.protobuf.message import Message

from ._background import Background
from ._errors import Code, Error
from ._stream import converse
from ._target import Target
from .v1 import coordinator_pb2 as pb

log = logging.getLogger("onereply")

PATIENCE = 10.0
FOREVER = math.inf
MAX_FRAME_BYTES = 4 * 1024 * 1024 - 1024
# Of the sidecar's 16,384, the rest is kept for running turns.
MAX_UNANSWERED = 10_000
SILENCE = 5.0
SWEEP_EVERY = 0.25
FIRST_BACKOFF, MAX_BACKOFF = 0.1, 1.0

# New work is refused under overload. Calls that finish old work wait and retry.
_SHED_WHEN_FULL = ("arrive", "control")


class Call:
    tap: Callable[[pb.Answer], None] | None = None
    sent_at = 0.0  # Zero: not on the current stream.
    tries = 0
    refusal: Error | None = None

    def __init__(self, id: int, kind: str, encoded: bytes, wait: float, patience: float) -> None:
        self.id = id
        self.kind = kind
        self.encoded = encoded
        self.wait = wait
        self.deadline = monotonic() + wait + patience
        self.future: asyncio.Future[pb.Answer] = asyncio.get_running_loop().create_future()


Outcomes = list[tuple["asyncio.Future[pb.Answer]", pb.Answer | Error]]


class Link:
    def __init__(self, target: Target) -> None:
        self.reached = False
        self._target = target
        self._ids = itertools.count()
        self._unanswered: dict[int, Call] = {}
        self._queue: deque[Call] = deque()
        self._stopped: set[int] = set()
        self._stops: list[bytes] = []
        self._wanted = asyncio.Event()
        self._waking = False
        self._stream: asyncio.Task[Error] | None = None
        self._heard_at = 0.0
        self._trouble: str | None = None
        self._closed = False
        self.thread = Background(self._main())
        self.thread.start()

    # From any thread.

    def call(
        self,
        kind: str,
        request: Message,
        patience: float = PATIENCE,
        wait: float = 0.0,
        tap: Callable[[pb.Answer], None] | None = None,
    ) -> Call:
        """Starts a call. `tap` sees the answer on the link's thread, before the caller."""
        if kind in _SHED_WHEN_FULL and len(self._unanswered) >= MAX_UNANSWERED:
            raise Error(
                Code.RESOURCE_EXHAUSTED,
                f"{MAX_UNANSWERED} calls are already waiting for the sidecar; nothing was stored",
            )
        id = next(self._ids) & 0xFFFFFFFF
        encoded = _encode(id, kind, request)
        if len(encoded) > MAX_FRAME_BYTES:
            raise Error(Code.INVALID_ARGUMENT, f"the {kind} call is larger than 4 MiB")
        call = Call(id, kind, encoded, wait, patience)
        call.tap = tap
        self._unanswered[id] = call
        if self._closed:  # Checked after the insert, so that closing cannot miss this call.
            self._unanswered.pop(id, None)
            raise closed()
        self._queue.append(call)
        if not self._waking:
            self._waking = True
            self.soon(self._wake)
        return call

    def stop_waiting(self, call: Call) -> None:
        """Ends a long poll early. It is still answered, perhaps with an empty answer."""
        self.soon(self._stop_waiting, call)

    def soon(self, callback: Callable[..., object], *args: Any) -> None:
        call_soon(self.thread.loop, callback, *args)

    def close(self) -> None:
        if not self.thread.forked:
            self._closed = True
            self.soon(self._interrupt)

    # On the link's thread.

    async def _main(self) -> None:
        sweeper = asyncio.create_task(self._sweep())
        failures = 0
        while not self._closed:
            if not self._unanswered:
                await self._await_work()
                continue
            began = monotonic()
            self._stream = asyncio.create_task(
                converse(self._target, self._next_frame, self._receive)
            )
            await asyncio.wait([self._stream])
            if self._closed:
                break
            silent = Error(Code.UNAVAILABLE, "it has stopped answering")
            self._on_break(silent if self._stream.cancelled() else self._stream.result())
            failures = 0 if self._heard_at > began else failures + 1
            await asyncio.sleep(_backoff(failures))
        sweeper.cancel()
        self._settle([(call, closed()) for call in self._calls()])
        await asyncio.sleep(0.05)  # Lets callers on this very loop hear of it.

    def _calls(self) -> list[Call]:
        return list(self._unanswered.copy().values())

    def _wake(self) -> None:
        self._waking = False
        self._wanted.set()

    def _interrupt(self) -> None:
        self._wanted.set()
        if self._stream:
            self._stream.cancel()

    async def _await_work(self) -> None:
        await self._wanted.wait()
        self._wanted.clear()

    async def _next_frame(self) -> bytes:
        """Encoded one-call frames, laid end to end, are one frame."""
        queue, unanswered = self._queue, self._unanswered
        while True:
            pieces, self._stops = self._stops, []
            room, now = MAX_FRAME_BYTES - sum(map(len, pieces)), monotonic()
            while queue and len(queue[0].encoded) <= room:
                call = queue.popleft()
                if not call.sent_at and call.id in unanswered:
                    call.sent_at = now
                    room -= len(call.encoded)
                    pieces.append(call.encoded)
            if pieces:
                return b"".join(pieces)
            await self._await_work()

    def _receive(self, frame: pb.BatchResponse) -> None:
        self._heard_at = monotonic()
        if self._trouble and self.reached:
            log.info("reached the sidecar at %s again", self._target.address)
        self.reached, self._trouble = True, None
        results: list[tuple[Call, pb.Answer | Error]] = []
        for answer in frame.answers:
            if (call := self._unanswered.get(answer.id)) is None:
                continue
            if not answer.HasField("error"):
                if call.tap:
                    call.tap(answer)
                results.append((call, answer))
                continue
            error = Error(Code(answer.error.code), answer.error.message)
            overloaded = error.code is Code.RESOURCE_EXHAUSTED and call.kind not in _SHED_WHEN_FULL
            if call.id in self._stopped:
                results.append((call, pb.Answer()))
            elif overloaded or error.code in (Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED):
                call.sent_at, call.refusal = 0.0, error
                call.tries += 1
                self.thread.loop.call_later(_backoff(call.tries - 1), self._resend, call)
            else:
                results.append((call, error))
        self._settle(results)

    def _resend(self, call: Call) -> None:
        self._queue.append(call)
        self._wanted.set()

    def _stop_waiting(self, call: Call) -> None:
        if call.id not in self._unanswered or call.id in self._stopped:
            return
        if call.sent_at:
            self._stopped.add(call.id)
            self._stops.append(_encode(call.id, "stop_waiting", pb.StopWaiting()))
            self._wanted.set()
        else:
            self._settle([(call, pb.Answer())])

    def _on_break(self, error: Error) -> None:
        self._stops.clear()
        if error.code is not Code.UNAVAILABLE:
            self._settle([(call, Error(error.code, error.message)) for call in self._calls()])
            return
        if self.reached and not self._trouble and self._unanswered:
            log.warning("lost the sidecar at %s: %s", self._target.address, error.message)
        self._trouble = error.message
        self._settle([(call, pb.Answer()) for call in self._calls() if call.id in self._stopped])
        for call in reversed(self._calls()):
            if call.sent_at:
                call.sent_at = 0.0
                self._queue.appendleft(call)

    async def _sweep(self) -> None:
        """One timer serves every deadline."""
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            now, overdue = monotonic(), False
            expired: list[tuple[Call, pb.Answer | Error]] = []
            for call in self._calls():
                if now > call.deadline:
                    expired.append((call, self._timeout(call)))
                elif call.future.cancelled() and (call.wait or not call.sent_at):
                    self._stop_waiting(call)
                overdue |= 0 < call.sent_at < now - call.wait - SILENCE
            self._settle(expired)
            self._prune_queue()
            if overdue and now - self._heard_at > SILENCE:
                self._interrupt()

    def _prune_queue(self) -> None:
        """Works at the head only, because other threads append at the tail meanwhile."""
        queued = [self._queue.popleft() for _ in range(len(self._queue))]
        self._queue.extendleft(call for call in reversed(queued) if call.id in self._unanswered)

    def _timeout(self, call: Call) -> Error:
        address = self._target.address
        if call.refusal and not self._trouble:
            return Error(call.refusal.code, f"the sidecar at {address}: {call.refusal.message}")
        if self.reached and not self._trouble:
            return Error(Code.DEADLINE_EXCEEDED, f"the sidecar at {address} did not answer in time")
        reason = self._trouble or "no answer"
        return Error(
            Code.UNAVAILABLE,
            f"no onereply sidecar answers at {address}: {reason}. {self._target.advice()}",
        )

    def _settle(self, results: list[tuple[Call, pb.Answer | Error]]) -> None:
        by_loop: dict[asyncio.AbstractEventLoop, Outcomes] = {}
        for call, result in results:
            self._unanswered.pop(call.id, None)
            self._stopped.discard(call.id)
            by_loop.setdefault(call.future.get_loop(), []).append((call.future, result))
        for loop, outcomes in by_loop.items():
            call_soon(loop, _resolve, outcomes)


def call_soon(loop: asyncio.AbstractEventLoop, callback: Callable[..., object], *args: Any) -> None:
    with suppress(RuntimeError):  # A closed loop has nobody left to tell.
        loop.call_soon_threadsafe(callback, *args)


def closed() -> Error:
    return Error(Code.CANCELLED, "the connection to the sidecar was closed by close()")


def _resolve(outcomes: Outcomes) -> None:
    for future, result in outcomes:
        if future.done():
            continue
        if isinstance(result, Error):
            future.set_exception(result)
        else:
            future.set_result(result)


def _encode(id: int, kind: str, request: Message) -> bytes:
    frame = pb.BatchRequest()
    call = frame.calls.add()
    call.id = id
    field = getattr(call, kind)
    field.SetInParent()  # Selects the kind even for an empty request.
    field.CopyFrom(request)
    return frame.SerializeToString()


def _backoff(failures: int) -> float:
    return min(FIRST_BACKOFF * 2.0 ** min(failures, 10), MAX_BACKOFF) * random.uniform(0.5, 1)
