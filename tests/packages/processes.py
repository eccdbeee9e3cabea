"""Runs commands as a user would, outside the checkout and on loopback."""

import contextlib
import os
import socket
import subprocess
import time
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ["ONEREPLY_BIN"])
ENV = {k: v for k, v in os.environ.items() if not k.startswith(("ONEREPLY_", "ETCD_", "MAKE"))}
PATIENCE = 60


def run(*args, cwd=None, env=None):
    done = subprocess.run(
        args, cwd=cwd, env=ENV | (env or {}), capture_output=True, text=True, timeout=3600
    )
    assert done.returncode == 0, f"{args}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def eventually(what, probe):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if value := probe():
                return value
        time.sleep(0.05)
    raise AssertionError(f"waited {PATIENCE} s for {what}")


class Process(subprocess.Popen):
    def __init__(self, args, env, log):
        self.log = log
        with log.open("wb") as output:
            super().__init__(
                args,
                cwd=log.parent,
                env=ENV | env,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
            )

    def says(self, text):
        def said():
            exited, output = self.poll() is not None, self.log.read_text()
            assert text in output or not exited, f"{self.args} exited without {text!r}"
            return text in output

        eventually(f"{text!r} from {self.args}", said)

    def stops_cleanly(self):
        self.terminate()
        assert self.wait(PATIENCE) == 0
