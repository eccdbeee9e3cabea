"""Acquires a turn for each free slot, and drains."""

import asyncio
import logging

from . import _wire
from ._errors import Code, Error
from ._lease import Keeper
from ._link import FOREVER, PATIENCE, Call, Link, call_soon
from ._play import Handlers, play, release
from .v1 import coordinator_pb2 as pb

log = logging.getLogger("onereply")

ACQUIRE_WAIT = 30.0
# After the drain timeout: for cancelled handlers to stop, and again for the last releases.
GRACE = 1.0
# Asking again would change nothing.
FATAL = (
    Code.UNAUTHENTICATED,
    Code.PERMISSION_DENIED,
    Code.UNIMPLEMENTED,
    Code.INVALID_ARGUMENT,
    Code.CANCELLED,
)


class Worker:
    def __init__(self, link: Link, handlers: Handlers, acquire: pb.TryAcquireRequest) -> None:
        self.loop = asyncio.get_running_loop()
        self.link = link
        self.ready = asyncio.Event()
        self.finished = asyncio.Event()
        self._handlers = handlers
        self._probe = acquire
        self._poll = pb.TryAcquireRequest(wait=_wire.duration(ACQUIRE_WAIT))
        self._poll.MergeFrom(acquire)
        self._keeper = Keeper(link, acquire.ttl.ToNanoseconds() / 1e9)
        self._acquiring: set[Call] = set()
        self._stopping = asyncio.Event()
        self._error: Error | None = None

    def stop(self) -> None:
        """From any thread, or a signal handler."""
        call_soon(self.loop, self._stopping.set)

    async def run(self, concurrency: int, drain_timeout: float) -> None:
        slots = [asyncio.create_task(self._slot(first=index == 0)) for index in range(concurrency)]
        try:
            await self._stopping.wait()
        finally:
            try:
                await self._drain(slots, drain_timeout)
            finally:
                self._keeper.close()
                for slot in slots:
                    slot.cancel()
                self.finished.set()
        if self._error:
            raise self._error

    async def _slot(self, first: bool) -> None:
        while not self._stopping.is_set():
            try:
                turn = await self._acquire(first)
            except Error as error:
                await self._on_error(error)
                continue
            first = False
            if lease := self._keeper.held.get(turn.token):
                if self._stopping.is_set():
                    lease.interrupt()
                # Its own task, so that no cancellation or context variable outlives the turn.
                lease.task = asyncio.create_task(play(self._handlers, turn, lease))
                await lease.task

    async def _acquire(self, probe: bool) -> pb.Turn:
        """A probe does not wait, and so shows at once whether the sidecar is there."""
        adopt = self._keeper.adopt
        if probe:
            call = self.link.call("try_acquire", self._probe, PATIENCE, tap=adopt)
        else:
            call = self.link.call("try_acquire", self._poll, FOREVER, ACQUIRE_WAIT, adopt)
        self._acquiring.add(call)
        try:
            answer = await call.future
        finally:
            self._acquiring.discard(call)
        self.ready.set()
        return answer.try_acquire.turn

    async def _on_error(self, error: Error) -> None:
        if error.code in FATAL or not self.link.reached:
            self._error = self._error or error
            self._stopping.set()
        else:
            log.warning("could not ask for a turn: %s", error)
            self.ready.set()
            await asyncio.sleep(GRACE)

    async def _drain(self, slots: list[asyncio.Task[None]], timeout: float) -> None:
        self._stopping.set()
        for call in self._acquiring:
            self.link.stop_waiting(call)
        _, busy = await asyncio.wait(slots, timeout=timeout)
        if busy:
            for lease in self._keeper.held.copy().values():
                lease.interrupt()
            await asyncio.wait(busy, timeout=GRACE)
        releases = []
        for lease in self._keeper.held.copy().values():
            lease.abandoned = True
            releases.append(release(self.link, pb.ReleaseRequest(token=lease.token), GRACE))
        await asyncio.gather(*releases)
