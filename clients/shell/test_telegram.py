"""The script against a real sidecar and a fake of Telegram's API."""

import os
import shutil
import time
from pathlib import Path

from sidecar import REPOSITORY, eventually
from support import Chat, fake_api

PATH = f"{os.environ['PATH']}:{REPOSITORY}/target/tools/bin"
AWKWARD = '"for two" $(exit) \\n é'


def test_a_burst_and_a_redelivery_get_one_reply(patient_sidecar, spawn):
    for tool in ("grpcurl", "curl", "jq"):
        assert shutil.which(tool, path=PATH), f"{tool} is not installed"
    updates, offsets, tries = [], [0], []
    chat = Chat(patient_sidecar, "shell", "7")

    def telegram(path, fields, headers):
        if path == "/bot1:token/sendMessage":
            tries.append(fields)
            return (500 if len(tries) == 1 else 200), {}
        offsets.append(fields["offset"])
        time.sleep(0.1)
        return 200, {"ok": True, "result": updates[fields["offset"] :]}

    def deliver(id, text):
        message = {"message_id": id, "chat": {"id": 7}, "from": {"first_name": "A"}, "text": text}
        updates.append({"update_id": len(updates), "message": message})
        eventually(lambda: offsets[-1] == len(updates))

    with fake_api(telegram) as api:
        settings = {"TELEGRAM_API": api, "TELEGRAM_TOKEN": "1:token", "PATH": PATH}
        script = Path(__file__).with_name("telegram.sh")
        spawn(script, env={"ONEREPLY_ADDR": patient_sidecar.address, **settings})
        for id, text in [(1, "hi"), (2, "a table"), (3, AWKWARD), (4, None), (1, "hi")]:
            deliver(id, text)
        chat.flush()
        eventually(lambda: len(tries) == 2)
        deliver(2, "a table")
        chat.assert_finished()
    # The same reply, refused once and then accepted.
    assert tries == [{"chat_id": "7", "text": f"You said: A: hi / A: a table / A: {AWKWARD}"}] * 2
