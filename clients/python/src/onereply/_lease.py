"""Keeps leases from the link's thread, so that they outlast a blocked event loop."""

import asyncio
import logging
from time import monotonic

from . import _wire
from ._errors import Code, Error
from ._link import FOREVER, Call, Link, call_soon
from .v1 import coordinator_pb2 as pb

log = logging.getLogger("onereply")

# A handler that ends sooner than this costs no CheckVersion.
TICK = 0.005
# A send that is cut off may have arrived unacknowledged, and would be repeated. So it may
# finish after its lease is lost, unless it hangs for this long.
SEND_GRACE = 30.0


class Lease:
    """One turn's hold on its conversation, shared by the worker's loop and the link's thread."""

    cancelled = False
    in_handler = False
    delivering = False
    abandoned = False  # Released by the drain, over the head of its handler.
    task: asyncio.Task[None] | None = None
    poll: Call | None = None

    def __init__(self, keeper: "Keeper", token: str) -> None:
        self.keeper = keeper
        self.token = token
        self.granted_at = monotonic()

    def cancel(self) -> None:
        """From any thread: the turn is no longer current."""
        if not self.cancelled:
            self.cancelled = True
            call_soon(self.keeper.worker_loop, self._on_cancelled)

    def _on_cancelled(self) -> None:
        if self.delivering and self.in_handler:
            self.keeper.worker_loop.call_later(SEND_GRACE, self.interrupt)
        else:
            self.interrupt()

    def interrupt(self) -> None:
        """On the worker's loop. Cancels a handler, once, and never a call to the sidecar."""
        self.cancelled = True
        if self.in_handler and (task := self.task):
            self.task = None
            task.cancel()

    async def seal(self) -> bool:
        request = pb.CheckVersionRequest(token=self.token, seal=True)
        if not self.cancelled:
            answer = await self.keeper.link.call("check_version", request, FOREVER).future
            if answer.check_version.status != pb.TURN_STATUS_CURRENT:
                self.cancel()
        return not self.cancelled


class Keeper:
    def __init__(self, link: Link, ttl: float) -> None:
        self.link = link
        self.worker_loop = asyncio.get_running_loop()
        self.held: dict[str, Lease] = {}
        self._renew_every = ttl / 3
        self._unwatched: list[Lease] = []
        self._watchers: set[asyncio.Task[None]] = set()
        self._closed = False

    # On the worker's loop.

    def end(self, lease: Lease) -> None:
        self.held.pop(lease.token, None)
        if poll := lease.poll:
            self.link.stop_waiting(poll)

    def close(self) -> None:
        """Renews nothing more, not even a lease that is still on its way here."""
        self._closed = True

    # On the link's thread.

    def adopt(self, answer: pb.Answer) -> None:
        if token := answer.try_acquire.turn.token:
            self.held[token] = lease = Lease(self, token)
            if not self._unwatched:
                self.link.thread.loop.call_later(TICK, self._tick)
            self._unwatched.append(lease)

    def _tick(self) -> None:
        """Watches the leases that have a slow handler or need their first renewal."""
        leases, self._unwatched = self._unwatched, []
        due = monotonic() - self._renew_every / 2
        for lease in leases:
            if lease.token not in self.held:
                continue
            if lease.in_handler or lease.granted_at < due:
                watcher = asyncio.create_task(self._watch(lease))
                self._watchers.add(watcher)
                watcher.add_done_callback(self._watchers.discard)
            else:
                self._unwatched.append(lease)
        if self._unwatched:
            self.link.thread.loop.call_later(TICK, self._tick)

    async def _watch(self, lease: Lease) -> None:
        wait = self._renew_every
        request = pb.CheckVersionRequest(token=lease.token, wait=_wire.duration(wait))
        while lease.token in self.held and not self._closed and not self.worker_loop.is_closed():
            try:
                lease.poll = self.link.call("check_version", request, FOREVER, wait)
                status = (await lease.poll.future).check_version.status
            except Error as error:
                if error.code is not Code.CANCELLED:
                    log.warning("could not renew a lease: %s", error)
                await asyncio.sleep(wait)
                continue
            if status == pb.TURN_STATUS_STALE:
                # Now answered at once, yet the lease must last until the handler has stopped.
                lease.cancel()
                await asyncio.sleep(wait)
            elif status != pb.TURN_STATUS_CURRENT:
                if status == pb.TURN_STATUS_LOST:
                    lease.cancel()
                return
