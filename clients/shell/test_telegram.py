"""The script against a real sidecar and a fake of Telegram's API."""

import os
import shutil
import time
from pathlib import Path

import pytest
from sidecar import REPOSITORY, eventually
from support import Chat, fake_api

PATH = f"{os.environ['PATH']}:{REPOSITORY}/target/tools/bin"
AWKWARD = '"for two" $(exit) \\n é'


class Telegram:
    def __init__(self):
        self.updates, self.offset, self.sends = [], 0, []
        self.on_send = lambda: 200

    def respond(self, path, fields, headers):
        if path == "/bot1:token/sendMessage":
            status = self.on_send()
            self.sends.append(fields)
            return status, {}
        self.offset = fields["offset"]
        time.sleep(0.1)
        return 200, {"ok": True, "result": self.updates[fields["offset"] :]}

    def deliver(self, id, text, chat=7):
        message = {"message_id": id, "chat": {"id": chat}, "from": {"first_name": "A"}}
        self.updates.append({"update_id": len(self.updates), "message": message | {"text": text}})
        eventually(lambda: self.offset == len(self.updates))


@pytest.fixture
def sidecar(start_sidecar):
    """Nothing is due until it is flushed, and three messages fill a conversation."""
    return start_sidecar("--debounce", "1h", "--backoff", "50ms", "--max-pending-messages", "3")


@pytest.fixture
def chat(sidecar):
    return Chat(sidecar, "shell", "7")


@pytest.fixture
def telegram(sidecar, spawn, tmp_path):
    for tool in ("grpcurl", "curl", "jq"):
        assert shutil.which(tool, path=PATH), f"{tool} is not installed"
    fake = Telegram()
    with fake_api(fake.respond) as api, (tmp_path / "log").open("w") as log:
        settings = {"TELEGRAM_API": api, "TELEGRAM_TOKEN": "1:token", "PATH": PATH}
        script = Path(__file__).with_name("telegram.sh")
        spawn(script, env={"ONEREPLY_ADDR": sidecar.address, **settings}, stderr=log)
        yield fake


def test_a_burst_and_a_redelivery_get_one_reply(telegram, chat):
    telegram.on_send = lambda: 200 if telegram.sends else 500
    for id, text in [(1, "hi"), (2, "a table"), (3, AWKWARD), (4, None), (1, "hi")]:
        telegram.deliver(id, text)
    chat.flush()
    eventually(lambda: len(telegram.sends) == 2)
    telegram.deliver(2, "a table")
    chat.assert_finished()
    # The same reply, refused once and then accepted.
    reply = {"chat_id": "7", "text": f"You said: A: hi / A: a table / A: {AWKWARD}"}
    assert telegram.sends == [reply] * 2


def test_a_restart_between_send_and_ack_repeats_nothing(telegram, chat, sidecar, tmp_path):
    telegram.on_send = lambda: sidecar.kill() or 200
    telegram.deliver(1, "hi")
    chat.flush()
    # Twice, or a script that gave up on the Ack could be in time with a Release.
    eventually(lambda: (tmp_path / "log").read_text().count("Failed to dial") >= 2)
    telegram.on_send = lambda: 200
    sidecar.start()
    chat.assert_finished()
    assert telegram.sends == [{"chat_id": "7", "text": "You said: A: hi"}]


def test_a_full_conversation_holds_up_no_other(telegram, chat):
    for id in range(4):
        telegram.deliver(id, "spam", chat=8)
    telegram.deliver(1, "hi")
    chat.flush()
    eventually(lambda: len(telegram.sends) == 2)
    assert telegram.sends == [
        {"chat_id": "8", "text": "I could not take that. Please say it again later."},
        {"chat_id": "7", "text": "You said: A: hi"},
    ]


def test_a_long_reply_is_split(telegram, chat):
    words = "wörd " * 900
    telegram.deliver(1, words + "😀" * 2049)
    chat.flush()
    eventually(lambda: len(telegram.sends) == 4)
    chat.assert_finished()
    assert [send["text"] for send in telegram.sends] == [
        "You said: A: " + "wörd " * 816,
        "wörd " * 84,
        "😀" * 2048,
        "😀",
    ]
