"""The same bot for threaded code: its coroutines run on the link's thread, handlers on theirs."""

import asyncio
import contextvars
import functools
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from inspect import iscoroutinefunction
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, Unpack

from ._bot import Bot, Options
from ._coordinator import Coordinator
from ._link import Link, call_soon
from ._signals import on_shutdown_signal
from ._target import Connection
from ._turn import Part, Reply, Turn, TurnView

P = ParamSpec("P")
T = TypeVar("T")


def _wait(link: Link, coroutine: Coroutine[Any, Any, T]) -> T:
    return asyncio.run_coroutine_threadsafe(coroutine, link.thread.loop).result()


class _Twin(Generic[T]):
    _async: T
    _coordinator: Coordinator


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[_Twin[Any], P], T]:
    def twin(self: _Twin[Any], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _wait(self._coordinator._link(), method(self._async, *args, **kwargs))

    functools.update_wrapper(twin, method)
    return twin


class SyncCoordinator(_Twin[Coordinator]):
    """`Coordinator`, with calls that block."""

    def __init__(self, address: str | None = None, **connection: Unpack[Connection]) -> None:
        self._async = self._coordinator = Coordinator(address, **connection)

    @classmethod
    def _sharing(cls, coordinator: Coordinator) -> Self:
        twin = cls.__new__(cls)
        twin._async = twin._coordinator = coordinator
        return twin

    arrive = _blocking(Coordinator.arrive)
    try_acquire = _blocking(Coordinator.try_acquire)
    check_version = _blocking(Coordinator.check_version)
    commit = _blocking(Coordinator.commit)
    ack = _blocking(Coordinator.ack)
    release = _blocking(Coordinator.release)
    control = _blocking(Coordinator.control)

    def close(self) -> None:
        self._async.close()


class SyncTurn(TurnView):
    """A `Turn` on a thread. Nothing can interrupt a thread: long work should watch `cancelled`."""

    def seal(self) -> None:
        """Like `Turn.seal`: raises `Cancelled` if it is too late."""
        self._after_seal(not self.cancelled and _wait(self._lease.keeper.link, self._lease.seal()))


OnReply = TypeVar("OnReply", bound=Callable[[SyncTurn], Reply])
OnSend = TypeVar("OnSend", bound=Callable[[Part], object])
OnCommitted = TypeVar("OnCommitted", bound=Callable[[SyncTurn, list[Part]], object])


class SyncBot(_Twin[Bot]):
    """`Bot` for Flask, Django and Bolt. Methods block, and are safe from any thread."""

    def __init__(self, name: str, address: str | None = None, **options: Unpack[Options]) -> None:
        self._async = Bot(name, address, **options)
        self._coordinator = self._async.calls
        self.name = name
        self.calls = SyncCoordinator._sharing(self._coordinator)

    arrive = _blocking(Bot.arrive)
    edit = _blocking(Bot.edit)
    retract = _blocking(Bot.retract)
    typing = _blocking(Bot.typing)
    flush = _blocking(Bot.flush)
    pause = _blocking(Bot.pause)
    resume = _blocking(Bot.resume)
    discard = _blocking(Bot.discard)
    start = _blocking(Bot.start)

    def reply(self, handler: OnReply) -> OnReply:
        """Registers what writes the reply. A stale one is waited for, and its draft dropped."""
        self._async.reply(_threaded(handler))
        return handler

    def send(self, handler: OnSend) -> OnSend:
        """Registers what sends one part of a committed reply."""
        self._async.send(_threaded(handler))
        return handler

    def committed(self, handler: OnCommitted) -> OnCommitted:
        """Registers what saves history: run at least once before sending, never for a draft."""
        self._async.committed(_threaded(handler))
        return handler

    def run(self) -> None:
        """Like `Bot.run`: answers until `stop()`, SIGTERM or Ctrl-C, then drains."""
        with on_shutdown_signal(self.stop):
            _wait(self._coordinator._link(), self._async.run())

    def stop(self) -> None:
        """Begins the drain, for good, and returns at once."""
        self._async.stop()

    def close(self) -> None:
        """Stops, waits for the drain, and ends the connection."""
        self.stop()
        if worker := self._async._live_worker():
            _wait(worker.link, worker.finished.wait())
        self._coordinator.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _threaded(handler: Callable[..., Any]) -> Callable[..., Coroutine[Any, Any, Any]]:
    if iscoroutinefunction(handler):
        raise TypeError("SyncBot takes plain functions: use Bot for async handlers")

    async def on_thread(*args: object) -> Any:
        loop, finished = asyncio.get_running_loop(), asyncio.Event()
        outcome: Future[Any] = Future()
        args = tuple(SyncTurn(a._turn, a._lease) if isinstance(a, Turn) else a for a in args)

        def work() -> None:
            try:
                outcome.set_result(handler(*args))
            except Exception as error:
                outcome.set_exception(error)
            except BaseException as error:
                # As it is, a SystemExit would end the link's thread, and every lease with it.
                failure = RuntimeError(f"the handler raised {error!r}")
                failure.__cause__ = error
                outcome.set_exception(failure)
            call_soon(loop, finished.set)

        # A daemon, unlike a pool's thread, does not hold the process up after the drain.
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=[work], name="onereply-turn", daemon=True).start()
        # The first cancellation is the turn's. The thread goes on regardless, and releasing
        # the lease now would let a second generation start beside it.
        with suppress(asyncio.CancelledError):
            await finished.wait()
        await finished.wait()
        return outcome.result()

    return on_thread
