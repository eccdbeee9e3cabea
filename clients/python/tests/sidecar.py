"""A real sidecar on the embedded store, for tests and benchmarks."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

REPOSITORY = Path(__file__).resolve().parents[3]
BINARY = os.getenv("ONEREPLY_BIN", str(REPOSITORY / "target/debug/onereply"))
LONG = 60.0

T = TypeVar("T")


def environment(**settings: object) -> dict[str, str]:
    """This process's, without what would send a child to another sidecar or through a proxy."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("ONEREPLY_") and not name.lower().endswith("_proxy")
    }
    return kept | {name: str(value) for name, value in settings.items()}


def eventually(probe: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + LONG
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Sidecar:
    def __init__(self, directory: Path, *flags: object, listen: str = "127.0.0.1:0") -> None:
        self.address = listen
        self._log = directory / "sidecar.log"
        self._flags = ["--data-dir", str(directory / "data"), *map(str, flags)]

    def start(self) -> None:
        """After a kill, starts again with the same address and data."""
        command = [BINARY, "serve", "--log-format", "json", "--listen", self.address, *self._flags]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stderr=log, env=environment())
        try:
            self.address = eventually(self._bound_address)
        except BaseException:
            self.kill()
            raise

    def _bound_address(self) -> str | None:
        log = self._log.read_text()
        assert self.process.poll() is None, self._log.read_text()
        for line in log.split("\n")[:-1]:
            if '"serving"' in line:
                record = json.loads(line)
                return str(record.get("fields", record)["address"])
        return None

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
