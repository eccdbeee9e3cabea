"""Turns the first SIGTERM or Ctrl-C into a drain, unless the application handles it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_UNCLAIMED = (signal.SIG_DFL, signal.default_int_handler)


@contextmanager
def on_shutdown_signal(stop: Callable[[], None]) -> Iterator[None]:
    previous: dict[int, Any] = {}

    def restore() -> None:
        for number, handler in previous.items():
            if signal.getsignal(number) is on_signal:
                signal.signal(number, handler)

    def on_signal(*_: object) -> None:
        restore()  # A second signal ends the process as usual.
        stop()

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM, signal.SIGINT):
            if signal.getsignal(number) in _UNCLAIMED:
                previous[number] = signal.signal(number, on_signal)
    try:
        yield
    finally:
        restore()
