"""Fixtures and helpers that the shell example's tests use too."""

import json
import os
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
from sidecar import LONG, Sidecar, environment

import onereply
from onereply.v1 import coordinator_pb2 as pb


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in os.environ.keys() - environment().keys() - {"ONEREPLY_BIN"}:
        monkeypatch.delenv(name)


@pytest.fixture
def start_sidecar(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(
            Sidecar(tmp_path_factory.mktemp("sidecar"), *flags, **options)
        )


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar("--debounce", "0s", "--backoff", "50ms")


@pytest.fixture
def patient_sidecar(start_sidecar):
    """Nothing is due until it is flushed, so a slow machine cannot split a burst."""
    return start_sidecar("--debounce", "1h", "--backoff", "50ms")


@pytest.fixture
def spawn():
    """Starts programs, and ends them and their children with the test."""
    processes = []

    def start(*command, env, **options):
        arguments = list(map(str, command))
        processes.append(
            subprocess.Popen(
                arguments, env=environment(**env), text=True, start_new_session=True, **options
            )
        )
        return processes[-1]

    yield start
    for process in processes:
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Chat:
    """One conversation, seen from outside the bot under test."""

    def __init__(self, sidecar, bot, conversation):
        self.bot = onereply.SyncBot(bot, sidecar.address)
        self.conversation = conversation

    def flush(self):
        self.bot.flush(self.conversation)

    def state(self, wait=0):
        """What a rival worker is told. ACQUIRED means that it took the turn."""
        request = pb.TryAcquireRequest(
            bot=self.bot.name, conversation=self.conversation, wait={"seconds": int(wait)}
        )
        outcome = self.bot.calls.try_acquire(request).outcome
        return pb.AcquireOutcome.Name(outcome).removeprefix("ACQUIRE_OUTCOME_")

    def assert_finished(self):
        """Waits for the running turn's end. No other reply is then owed."""
        assert self.state(wait=LONG) == "IDLE"


@contextmanager
def fake_api(respond):
    """Serves `respond(path, fields, headers) -> (status, JSON)` on loopback, and yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            fields = json.loads(body) if body.startswith("{") else dict(parse_qsl(body))
            status, answer = respond(self.path, fields, self.headers)
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                if status == 429:
                    self.send_header("Retry-After", "1")
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
