"""Converts between Python values and the API's messages."""

import json
from datetime import timedelta
from functools import lru_cache
from typing import Any

from google.protobuf.duration_pb2 import Duration

from .v1 import coordinator_pb2 as pb

Seconds = float | timedelta
Id = str | int

_to_json = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode


def seconds(value: Seconds) -> float:
    return value.total_seconds() if isinstance(value, timedelta) else float(value)


def duration(value: Seconds | None) -> Duration | None:
    if value is None:
        return None
    message = Duration()
    message.FromNanoseconds(round(seconds(value) * 1e9))
    return message


def identifier(value: Id) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(value)
    # str(None) would quietly merge conversations, or turn new messages into duplicates.
    raise TypeError(f"an id must be a string or an integer, not {type(value).__name__}")


def well_formed(text: str) -> str:
    """JSON can carry half of a surrogate pair; protobuf cannot."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def content(text: str, data: Any = None) -> pb.Content:
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, not {type(text).__name__}")
    encoded = None if data is None else _to_json(data).encode()
    return pb.Content(text=well_formed(text), data=encoded)


def from_json(data: bytes) -> Any:
    """None for bytes that are not JSON, which callers without a library may store."""
    try:
        return json.loads(data) if data else None
    except (ValueError, RecursionError):
        return None


@lru_cache(maxsize=64)
def policy(
    debounce: Seconds | None, max_wait: Seconds | None, max_restarts: int | None
) -> pb.Policy:
    return pb.Policy(
        debounce=duration(debounce), max_wait=duration(max_wait), max_restarts=max_restarts
    )
