"""The bot that applications hold: messages in, handlers, start and stop."""

import asyncio
import logging
import os
import socket
import uuid
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Self, TypeVar, Unpack

from . import _wire
from ._coordinator import Coordinator
from ._play import Handlers
from ._signals import on_shutdown_signal
from ._target import Connection
from ._turn import Part, Reply, Turn
from ._wire import Id, Seconds, identifier
from ._worker import Worker
from .v1 import coordinator_pb2 as pb

log = logging.getLogger("onereply")

# A turn has up to three calls open, and all must fit in the room that the link keeps for them.
MAX_CONCURRENCY = 2048

OnReply = TypeVar("OnReply", bound=Callable[[Turn], Awaitable[Reply] | Reply])
OnSend = TypeVar("OnSend", bound=Callable[[Part], object])
OnCommitted = TypeVar("OnCommitted", bound=Callable[[Turn, list[Part]], object])


class Options(Connection, total=False):
    concurrency: int
    ttl: Seconds
    drain_timeout: Seconds
    holder: str | None


class Arrival(NamedTuple):
    accepted: bool
    """False for a duplicate, which changed nothing."""
    version: int


class Bot:
    """A bot on asyncio. Making one opens no connection and starts no thread.

    Durations are seconds or `timedelta`s. Methods that reach the sidecar retry for 10 s,
    then raise `Error`.
    """

    def __init__(
        self,
        name: str,
        address: str | None = None,
        *,
        concurrency: int = 64,
        ttl: Seconds = 5,
        drain_timeout: Seconds = 25,
        holder: str | None = None,
        **connection: Unpack[Connection],
    ) -> None:
        if not 1 <= concurrency <= MAX_CONCURRENCY:
            raise ValueError(f"concurrency must be from 1 to {MAX_CONCURRENCY}")
        if _wire.seconds(ttl) < 1:
            raise ValueError("ttl must be at least 1 s")
        self.name = name
        self.calls = Coordinator(address, **connection)
        self._concurrency = concurrency
        self._ttl = ttl
        self._drain_timeout = _wire.seconds(drain_timeout)
        self._holder = holder
        self._reply: Callable[[Turn], Any] | None = None
        self._send: Callable[[Part], Any] | None = None
        self._committed: Callable[[Turn, list[Part]], Any] | None = None
        self._worker: Worker | None = None
        self._background: asyncio.Task[None] | None = None
        self._stopped = False

    def reply(self, handler: OnReply) -> OnReply:
        """Registers what writes the reply. It is cancelled the moment the user says more."""
        self._reply = handler
        return handler

    def send(self, handler: OnSend) -> OnSend:
        """Registers what sends one part of a committed reply."""
        self._send = handler
        return handler

    def committed(self, handler: OnCommitted) -> OnCommitted:
        """Registers what saves history: run at least once before sending, never for a draft."""
        self._committed = handler
        return handler

    async def arrive(
        self,
        conversation: Id,
        message_id: Id,
        text: str | None = None,
        *,
        data: Any = None,
        order: int = 0,
        edit: int = 0,
        debounce: Seconds | None = None,
        max_wait: Seconds | None = None,
        max_restarts: int | None = None,
    ) -> Arrival:
        """Stores a message, and returns once that is durable. A repeat changes nothing."""
        request = pb.ArriveRequest(
            bot=self.name,
            conversation=identifier(conversation),
            message_id=identifier(message_id),
            content=_wire.content("" if text is None else text, data),
            order=order,
            edit=edit,
            policy=_wire.policy(debounce, max_wait, max_restarts),
        )
        response = await self.calls.arrive(request)
        return Arrival(response.outcome == pb.ARRIVE_OUTCOME_ACCEPTED, response.version)

    async def edit(
        self,
        conversation: Id,
        message_id: Id,
        text: str | None,
        edit: int,
        *,
        data: Any = None,
        order: int = 0,
        debounce: Seconds | None = None,
        max_wait: Seconds | None = None,
        max_restarts: int | None = None,
    ) -> Arrival:
        """Replaces a pending message. `edit` must rise with each edit: its time will do."""
        if edit < 1:
            raise ValueError("edit must be at least 1")
        return await self.arrive(
            conversation,
            message_id,
            text,
            data=data,
            order=order,
            edit=edit,
            debounce=debounce,
            max_wait=max_wait,
            max_restarts=max_restarts,
        )

    async def retract(self, conversation: Id, message_id: Id) -> None:
        """The user deleted a message."""
        action = pb.RetractAction(message_id=identifier(message_id))
        await self._control(conversation, None, retract=action)

    async def typing(self, conversation: Id) -> None:
        """The user is typing: restarts a running timer."""
        await self._control(conversation, "", typing=pb.TypingAction())

    async def flush(self, conversation: Id, *, request_id: Id | None = None) -> None:
        """Makes pending messages due now."""
        await self._control(conversation, request_id, flush=pb.FlushAction())

    async def pause(
        self, conversation: Id, duration: Seconds | None = None, *, request_id: Id | None = None
    ) -> None:
        """A human takes over, for `duration` or until `resume`. Messages are kept.

        Here, and in `flush`, `resume` and `discard`, give the platform's event id as
        `request_id` so that a redelivered webhook changes nothing.
        """
        action = pb.PauseAction(duration=_wire.duration(duration))
        await self._control(conversation, request_id, pause=action)

    async def resume(self, conversation: Id, *, request_id: Id | None = None) -> None:
        await self._control(conversation, request_id, resume=pb.ResumeAction())

    async def discard(
        self, conversation: Id, through_version: int | None = None, *, request_id: Id | None = None
    ) -> None:
        """Drops pending messages and unsent parts, sparing those after `through_version`."""
        action = pb.DiscardAction(through_version=through_version)
        await self._control(conversation, request_id, discard=action)

    async def _control(self, conversation: Id, request_id: Id | None, **action: Any) -> None:
        request = pb.ControlRequest(
            bot=self.name,
            conversation=identifier(conversation),
            request_id=uuid.uuid4().hex if request_id is None else identifier(request_id),
            **action,
        )
        await self.calls.control(request)

    async def run(self) -> None:
        """Answers until `stop()`, SIGTERM or cancellation, then drains.

        Raises `Error` if no sidecar is reached within 10 s, or if it refuses the bot. Any
        later outage is waited out.
        """
        with on_shutdown_signal(self.stop):
            await self._new_worker().run(self._concurrency, self._drain_timeout)

    async def start(self) -> None:
        """Like `run()`, but returns once connected, and leaves signals to the application."""
        worker = self._new_worker()
        running = asyncio.create_task(worker.run(self._concurrency, self._drain_timeout))
        ready = asyncio.create_task(worker.ready.wait())
        self._background = running
        try:
            await asyncio.wait([running, ready], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            running.cancel()
            raise
        finally:
            ready.cancel()
        if running.done():
            running.result()
        running.add_done_callback(self._on_finished)

    def stop(self) -> None:
        """Begins the drain, for good, and returns at once. Safe from any thread."""
        self._stopped = True
        if worker := self._live_worker():
            worker.stop()

    async def close(self) -> None:
        """Stops, waits for the drain, and ends the connection."""
        self.stop()
        if worker := self._live_worker():
            drained = asyncio.run_coroutine_threadsafe(worker.finished.wait(), worker.loop)
            await asyncio.wrap_future(drained)
        self.calls.close()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _live_worker(self) -> Worker | None:
        worker = self._worker
        if worker is None or worker.finished.is_set() or worker.link.thread.forked:
            return None
        return worker

    def _new_worker(self) -> Worker:
        if self._reply is None or self._send is None:
            missing = "reply" if self._reply is None else "send"
            raise RuntimeError(f"bot {self.name!r} has no {missing} handler: add @bot.{missing}")
        if self._live_worker():
            raise RuntimeError(f"bot {self.name!r} is already running")
        acquire = pb.TryAcquireRequest(
            bot=self.name,
            holder=self._holder or f"{socket.gethostname()}:{os.getpid()}",
            ttl=_wire.duration(self._ttl),
        )
        handlers = Handlers(self._reply, self._send, self._committed)
        self._worker = Worker(self.calls._link(), handlers, acquire)
        if self._stopped:
            self._worker.stop()
        return self._worker

    def _on_finished(self, running: asyncio.Task[None]) -> None:
        if not running.cancelled() and (error := running.exception()):
            log.critical("bot %r has stopped answering: %s", self.name, error)
