"""What handlers are given, and what they return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from . import _wire
from ._errors import Cancelled
from ._lease import Lease
from .v1 import coordinator_pb2 as pb


@dataclass(frozen=True, slots=True)
class Message:
    """Something the user said. `data` is None where `raw_data` is not JSON."""

    id: str
    text: str
    data: Any
    order: int
    edit: int
    arrived_at: datetime
    raw_data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Content:
    """A part of a reply that needs more than text. `data` is anything that JSON can hold."""

    text: str = ""
    data: Any = None


Reply = str | Content | Sequence[str | Content] | None


class TurnView:
    """What a turn is, in either flavour of bot."""

    def __init__(self, turn: pb.Turn, lease: Lease) -> None:
        self._turn = turn
        self._lease = lease
        self._messages: list[Message] | None = None

    @property
    def conversation(self) -> str:
        return self._turn.conversation

    @property
    def messages(self) -> list[Message]:
        """Every unanswered message, in order."""
        if self._messages is None:
            self._messages = [_message(pending) for pending in self._turn.messages]
        return self._messages

    @property
    def text(self) -> str:
        """The messages' texts, one to a line."""
        return "\n".join([message.content.text for message in self._turn.messages])

    @property
    def key(self) -> str:
        """The same when a sealed or committed turn is offered again. Makes writes idempotent."""
        return self._turn.key

    @property
    def fence(self) -> int:
        """Greater than that of every earlier turn of this conversation."""
        return self._turn.fence

    @property
    def attempt(self) -> int:
        return self._turn.attempt

    @property
    def last_attempt(self) -> bool:
        """If this turn fails too, its work goes to the dead letters."""
        return self._turn.last_attempt

    @property
    def sealed(self) -> bool:
        return self._turn.sealed

    @property
    def cancelled(self) -> bool:
        """True once the work is pointless. For code that asyncio cannot interrupt."""
        return self._lease.cancelled

    def _after_seal(self, current: bool) -> None:
        if not current:
            raise Cancelled("the turn is no longer current")
        self._turn.sealed = True

    def __repr__(self) -> str:
        return f"<Turn of {self.conversation!r}, attempt {self.attempt}>"


class Turn(TurnView):
    """The exclusive right to answer a conversation's pending messages."""

    async def seal(self) -> None:
        """Call before anything that cannot be taken back: a booking, a streamed reply.

        Newer messages then wait for the next turn. Raises `Cancelled` if it is too late.
        """
        self._after_seal(await self._lease.seal())


class Part:
    """One part of a committed reply."""

    __slots__ = ("_part", "turn")

    def __init__(self, part: pb.Part, turn: TurnView) -> None:
        self._part = part
        self.turn = turn

    @property
    def conversation(self) -> str:
        return self.turn.conversation

    @property
    def index(self) -> int:
        return self._part.index

    @property
    def text(self) -> str:
        return self._part.content.text

    @property
    def data(self) -> Any:
        return _wire.from_json(self._part.content.data)

    @property
    def idempotency_key(self) -> str:
        """The same on every delivery of this part, for platforms that drop repeated sends."""
        return self._part.idempotency_key

    @property
    def maybe_sent(self) -> bool:
        """An earlier worker may have sent this part just before it died."""
        return self._part.maybe_sent

    def __repr__(self) -> str:
        return f"<Part {self.index} for {self.conversation!r}>"


def is_blank(content: pb.Content) -> bool:
    return not content.text and not content.data


def outbox(reply: Reply) -> list[pb.Content]:
    if reply is None:
        return []
    parts = [reply] if isinstance(reply, str) or not isinstance(reply, Sequence) else reply
    return [content for part in parts if not is_blank(content := _content(part))]


def _content(part: str | Content) -> pb.Content:
    if isinstance(part, str):
        return _wire.content(part)
    if isinstance(part, Content):
        return _wire.content(part.text, part.data)
    raise TypeError(
        f"a reply is text, a Content, a list of those, or None, not {type(part).__name__}"
    )


def _message(pending: pb.PendingMessage) -> Message:
    content = pending.content
    return Message(
        id=pending.message_id,
        text=content.text,
        data=_wire.from_json(content.data),
        order=pending.order,
        edit=pending.edit,
        arrived_at=pending.arrived_at.ToDatetime(UTC),
        raw_data=content.data,
    )
