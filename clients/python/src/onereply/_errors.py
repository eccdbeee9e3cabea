"""What the library raises, and what handlers raise to steer a retry."""

import asyncio

from grpclib.const import Status as Code

from ._wire import Seconds, seconds

__all__ = ["Cancelled", "Code", "Error", "Permanent", "RetryAfter"]


class Error(Exception):
    """A call failed. `code` is its gRPC status."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code.name})"


class RetryAfter(Exception):
    """Raise from a handler when a provider says how long to wait. Costs an attempt."""

    def __init__(self, duration: Seconds) -> None:
        super().__init__(duration)
        self.seconds = max(seconds(duration), 0.0)

    def __str__(self) -> str:
        return f"retry after {self.seconds:g} s"


class Permanent(Exception):
    """Raise from a handler when retrying is pointless. The work goes to the dead letters."""


class Cancelled(asyncio.CancelledError):
    """The turn is no longer worth finishing. `except Exception` lets it through."""
