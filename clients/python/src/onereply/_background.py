"""An event loop on its own thread, which no handler can block."""

import asyncio
import os
import selectors
import sys
import threading
from collections.abc import Coroutine
from typing import Any

_running: set["Background"] = set()
# Finalising a parent's tasks in a forked child would run their clean-up a second time.
_inherited: list[object] = []


class Background:
    def __init__(self, main: Coroutine[Any, Any, None]) -> None:
        """Runs `main`, and ends when it does."""
        self._selector = Selector()
        self.loop = asyncio.SelectorEventLoop(self._selector)
        self.forked = False
        self._main = main
        self._thread = threading.Thread(target=self._run, name="onereply", daemon=True)

    def start(self) -> None:
        _running.add(self)
        self._thread.start()

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
                runner.run(self._main)
        finally:
            _running.discard(self)

    def _disown(self) -> None:
        """Lets go of the parent's sockets, so that they close when the parent ends."""
        self.forked = True
        _inherited.append((self, asyncio.all_tasks(self.loop)))
        with open(os.devnull, "r+b") as nowhere:
            for key in list((self._selector.get_map() or {}).values()):
                os.dup2(nowhere.fileno(), key.fd, inheritable=False)


def _after_fork() -> None:
    while _running:
        _running.pop()._disown()


if sys.platform == "win32":
    Selector = selectors.SelectSelector
else:
    # Unlike epoll, poll keeps nothing in the kernel for a forked child to share.
    Selector = selectors.PollSelector
    os.register_at_fork(after_in_child=_after_fork)
