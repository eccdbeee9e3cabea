"""One turn from start to end: reply, commit, hook, send, acknowledge."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any

from . import _wire
from ._errors import Cancelled, Error, Permanent, RetryAfter
from ._lease import Lease
from ._link import FOREVER, PATIENCE, Link
from ._turn import Part, Turn, is_blank, outbox
from .v1 import coordinator_pb2 as pb

log = logging.getLogger("onereply")

MAX_FAILURE_LENGTH = 1024


@dataclass(frozen=True)
class Handlers:
    reply: Callable[[Turn], Any]
    send: Callable[[Part], Any]
    committed: Callable[[Turn, list[Part]], Any] | None


async def play(handlers: Handlers, granted: pb.Turn, lease: Lease) -> None:
    link, turn = lease.keeper.link, Turn(granted, lease)
    try:
        unsent = granted.unsent or await _generate(handlers, turn, lease)
        if unsent:
            await _deliver(handlers, turn, lease, unsent)
    except (Exception, asyncio.CancelledError) as error:
        task = asyncio.current_task()
        # Not `cancelling()` alone: a TaskGroup whose child fails can leave it set.
        stopped = isinstance(error, asyncio.CancelledError) and task and task.cancelling()
        request = pb.ReleaseRequest(token=lease.token)
        if lease.cancelled or stopped:
            log.debug("the turn of %r was cancelled", turn.conversation, exc_info=error)
        else:
            request.failure.CopyFrom(_failure(turn, error))
        if isinstance(error, RetryAfter):
            request.retry_after.FromNanoseconds(round(error.seconds * 1e9))
        if not lease.abandoned:
            await release(link, request)
    finally:
        lease.keeper.end(lease)


async def release(link: Link, request: pb.ReleaseRequest, patience: float = PATIENCE) -> None:
    try:
        await link.call("release", request, patience).future
    except Error as error:
        log.warning("could not release a turn, so its lease will run out instead: %s", error)


async def _generate(handlers: Handlers, turn: Turn, lease: Lease) -> Sequence[pb.Part]:
    parts = outbox(await _handle(lease, handlers.reply, turn))
    if lease.cancelled:
        raise Cancelled
    if not parts and handlers.committed:
        # Only an outbox is offered again, and the hook must run even if this process dies.
        parts = [pb.Content()]
    request = pb.CommitRequest(token=lease.token, outbox=parts)
    return (await lease.keeper.link.call("commit", request, FOREVER).future).commit.unsent


async def _deliver(handlers: Handlers, turn: Turn, lease: Lease, unsent: Sequence[pb.Part]) -> None:
    lease.delivering = True
    if handlers.committed and unsent[0].index == 0:
        parts = [Part(part, turn) for part in unsent if not is_blank(part.content)]
        await _handle(lease, handlers.committed, turn, parts)
    for part in unsent:
        if not is_blank(part.content):
            await _handle(lease, handlers.send, Part(part, turn))
        request = pb.AckRequest(token=lease.token, sent_count=part.index + 1)
        answer = await lease.keeper.link.call("ack", request, FOREVER).future
        if answer.ack.status != pb.TURN_STATUS_CURRENT:
            return


async def _handle(lease: Lease, handler: Callable[..., Any], *args: object) -> Any:
    if lease.cancelled:
        raise Cancelled
    lease.in_handler = True
    try:
        result = handler(*args)
        return await result if isawaitable(result) else result
    finally:
        lease.in_handler = False


def _failure(turn: Turn, error: BaseException) -> pb.Failure:
    log.error("attempt %d for %r failed", turn.attempt, turn.conversation, exc_info=error)
    message = _wire.well_formed(f"{type(error).__name__}: {error}"[:MAX_FAILURE_LENGTH])
    return pb.Failure(message=message, permanent=isinstance(error, Permanent))
