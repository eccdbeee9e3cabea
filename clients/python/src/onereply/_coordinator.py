"""The seven calls, for those who want to run the loop themselves."""

import weakref
from typing import Unpack

from ._link import Link, closed
from ._target import Connection, Target
from .v1 import coordinator_pb2 as pb


class Coordinator:
    """Takes and returns the messages of `onereply.v1.coordinator_pb2`.

    A call is retried for 10 s beyond its `wait`, then raises `Error`. It may be made from
    any event loop. The connection opens at the first call, and again in a forked child.
    """

    def __init__(self, address: str | None = None, **connection: Unpack[Connection]) -> None:
        self._target = Target(address, connection)
        self._current: Link | None = None
        self._successors: dict[Link | None, Link] = {}
        self._closed = False

    def _link(self) -> Link:
        if self._closed:
            raise closed()
        if (link := self._current) is not None and not link.thread.forked:
            return link
        # Of threads that race here, one wins. A lock could be inherited by a child while held.
        fresh = Link(self._target)
        self._current = self._successors.setdefault(link, fresh)
        if self._current is fresh:
            weakref.finalize(self, fresh.close).atexit = False
        else:
            fresh.close()
        return self._current

    async def arrive(self, request: pb.ArriveRequest) -> pb.ArriveResponse:
        return (await self._link().call("arrive", request).future).arrive

    async def try_acquire(self, request: pb.TryAcquireRequest) -> pb.TryAcquireResponse:
        wait = request.wait.ToNanoseconds() / 1e9
        return (await self._link().call("try_acquire", request, wait=wait).future).try_acquire

    async def check_version(self, request: pb.CheckVersionRequest) -> pb.CheckVersionResponse:
        wait = request.wait.ToNanoseconds() / 1e9
        return (await self._link().call("check_version", request, wait=wait).future).check_version

    async def commit(self, request: pb.CommitRequest) -> pb.CommitResponse:
        return (await self._link().call("commit", request).future).commit

    async def ack(self, request: pb.AckRequest) -> pb.AckResponse:
        return (await self._link().call("ack", request).future).ack

    async def release(self, request: pb.ReleaseRequest) -> pb.ReleaseResponse:
        return (await self._link().call("release", request).future).release

    async def control(self, request: pb.ControlRequest) -> pb.ControlResponse:
        return (await self._link().call("control", request).future).control

    def close(self) -> None:
        """Ends the connection for good. Unanswered calls raise `Error`."""
        self._closed = True
        if self._current:
            self._current.close()
