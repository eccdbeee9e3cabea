"""What the library raises, and what handlers raise to steer a retry."""

import asyncio

from grpclib.const import Status as Code

from ._wire import Seconds, seconds

__all__ = ["Cancelled", "Code", "Error", "Permanent", "RetryAfter"]

# The sidecar would refuse a longer one, and the failure with it.
MAX_RETRY_AFTER = 30 * 24 * 3600.0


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
        self.seconds = min(max(0.0, seconds(duration)), MAX_RETRY_AFTER)

    def __str__(self) -> str:
        return f"retry after {self.seconds:g} s"


class Permanent(Exception):
    """Raise from a handler when retrying is pointless. The work goes to the dead letters."""


class Cancelled(asyncio.CancelledError):
    """The turn is no longer worth finishing. `except Exception` lets it through."""
