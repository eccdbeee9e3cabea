"""Give one up-to-date reply to a burst of chat messages."""

from ._bot import Arrival, Bot
from ._coordinator import Coordinator
from ._errors import Cancelled, Code, Error, Permanent, RetryAfter
from ._split import split
from ._sync import SyncBot, SyncCoordinator, SyncTurn
from ._turn import Content, Message, Part, Reply, Turn

__all__ = [
    "Arrival",
    "Bot",
    "Cancelled",
    "Code",
    "Content",
    "Coordinator",
    "Error",
    "Message",
    "Part",
    "Permanent",
    "Reply",
    "RetryAfter",
    "SyncBot",
    "SyncCoordinator",
    "SyncTurn",
    "Turn",
    "split",
]
