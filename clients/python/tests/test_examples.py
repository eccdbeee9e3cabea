"""Each example, on its real framework, against a fake of its platform's API."""

import asyncio
import hmac
import json
import runpy
import signal
import sys
import time
from pathlib import Path

import httpx
import pytest
from sidecar import LONG, eventually
from slack_sdk.signature import SignatureVerifier
from support import Chat, fake_api, free_port

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SECRET = "secret"


@pytest.fixture
def serve(patient_sidecar, spawn, tmp_path):
    """Runs an example, and returns a client of its web server."""
    port = free_port()

    def start(name, **settings):
        env = {"ONEREPLY_ADDR": patient_sidecar.address, "HOST": "127.0.0.1", "PORT": port}
        process = spawn(sys.executable, EXAMPLES / name, env=env | settings, cwd=tmp_path)

        def listening():
            assert process.poll() is None
            try:
                return client.get("/")
            except httpx.ConnectError:
                return None

        eventually(listening)
        return client, process

    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=LONG) as client:
        yield start


def test_telegram(serve, patient_sidecar):
    tries, chat = [], Chat(patient_sidecar, "telegram", "-7")
    group = {"id": -7, "type": "group"}

    def telegram(path, fields, headers):
        result = True
        if path == "/bot1:token/getFile":
            result = {"file_id": fields["file_id"], "file_unique_id": "u", "file_path": "note.oga"}
        elif path == "/bot1:token/sendMessage":
            tries.append((fields["chat_id"], fields["text"]))
            if len(tries) == 1:
                return 429, {"ok": False, "description": "slow", "parameters": {"retry_after": 1}}
            result = {"message_id": 99, "date": 1, "chat": group}
        return 200, {"ok": True, "result": result}

    def deliver(id, author, kind="message", secret=SECRET, **fields):
        sender = {"id": 1, "is_bot": False, "first_name": author}
        message = {"message_id": id, "date": 1, "chat": group, "from": sender, **fields}
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
        update = {"update_id": id, kind: message}
        return web.post("/telegram", json=update, headers=headers).status_code

    with fake_api(telegram) as api:
        web, process = serve(
            "telegram_aiogram.py",
            TELEGRAM_API=api,
            TELEGRAM_TOKEN="1:token",
            WEBHOOK_URL="https://bot.invalid/telegram",
            WEBHOOK_SECRET=SECRET,
        )
        assert deliver(1, "A", secret="wrong", text="forged") == 401
        deliver(1, "A", text="never mind")
        deliver(2, "A", text="/stop")
        deliver(3, "A", text="hi")
        deliver(5, "B", voice={"file_id": "f", "file_unique_id": "u", "duration": 1})
        deliver(4, "A", text="for two")
        deliver(4, "A", "edited_message", text="for three", edit_date=2)
        deliver(3, "A", text="hi")
        deliver(2, "A", text="/stop")
        chat.flush()
        eventually(lambda: len(tries) == 2)
        assert deliver(3, "A", text="hi") == 200
        chat.assert_finished()
        process.send_signal(signal.SIGTERM)
        assert process.wait(LONG) == 0
    # The same reply, refused once and then accepted.
    assert tries == [("-7", "You said: A: hi / A: for three / B: (a voice note, note.oga)")] * 2


def test_slack(serve, patient_sidecar):
    tries, chat = [], Chat(patient_sidecar, "slack", "C1/1.000000")

    def slack(path, fields, headers):
        if path == "/chat.postMessage":
            tries.append((fields["channel"], fields["thread_ts"], fields["text"]))
            if len(tries) == 1:
                return 429, {"ok": False, "error": "ratelimited"}
        return 200, {"ok": True, "user_id": "UBOT", "bot_id": "B1", "team_id": "T1"}

    def said(second, text, user="U1"):
        return {"ts": f"{second}.000000", "thread_ts": "1.000000", "user": user, "text": text}

    def deliver(**event):
        event = {"type": "message", "channel": "C1", **event}
        body = json.dumps({"type": "event_callback", "team_id": "T1", "event": event})
        now = str(int(time.time()))
        headers = {
            "Content-Type": "application/json",
            "X-Slack-Request-Timestamp": now,
            "X-Slack-Signature": SignatureVerifier(SECRET).generate_signature(
                timestamp=now, body=body
            ),
        }
        web.post("/slack/events", content=body, headers=headers).raise_for_status()

    def change(before, after):
        deliver(subtype="message_changed", ts="9.000000", previous_message=before, message=after)

    with fake_api(slack) as api:
        web, process = serve(
            "slack_bolt_sync.py",
            SLACK_API=f"{api}/",
            SLACK_BOT_TOKEN="xoxb-test",
            SLACK_SIGNING_SECRET=SECRET,
        )
        deliver(**said(2, "hi"))
        deliver(**said(3, "for two"))
        deliver(**said(4, "tonight", "U2"))
        deliver(**said(5, "oops"))
        deliver(**said(6, "from another bot"), bot_id="B2")
        deliver(subtype="message_deleted", deleted_ts="5.000000", previous_message=said(5, "oops"))
        change(said(3, "for two"), said(3, "for three"))
        change(said(7, "an old link"), said(7, "an old link"))
        deliver(**said(2, "hi"))
        chat.flush()
        eventually(lambda: len(tries) == 2)
        deliver(**said(2, "hi"))
        chat.assert_finished()
        process.send_signal(signal.SIGTERM)
        assert process.wait(LONG) == 0
    assert tries == [("C1", "1.000000", "You said: U1: hi / U1: for three / U2: tonight")] * 2


@pytest.fixture
def whatsapp():
    """The example's settings, and the messages that reach the platform."""
    sent = []

    def graph(path, fields, headers):
        assert (path, headers["Authorization"]) == ("/10/messages", "Bearer token")
        sent.append((fields["to"], fields["text"]["body"]))
        return 200, {"messages": [{"id": "wamid.out"}]}

    with fake_api(graph) as api:
        settings = {"API": api, "TOKEN": "token", "APP_SECRET": SECRET, "VERIFY_TOKEN": "verify"}
        yield {f"WHATSAPP_{name}": value for name, value in settings.items()}, sent


def whatsapp_change(id, text, field="messages"):
    party = "from" if field == "messages" else "to"
    message = {party: "555", "id": id, "timestamp": "1", "type": "text", "text": {"body": text}}
    return {"metadata": {"phone_number_id": "10"}, field: [message]}


def test_whatsapp(serve, patient_sidecar, whatsapp):
    (settings, sent), chat = whatsapp, Chat(patient_sidecar, "whatsapp", "10/555")
    web, _ = serve("whatsapp_langgraph.py", **settings)

    def deliver(*change, secret=SECRET):
        body = json.dumps({"entry": [{"changes": [{"value": whatsapp_change(*change)}]}]}).encode()
        signature = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
        headers = {"X-Hub-Signature-256": signature}
        return web.post("/whatsapp", content=body, headers=headers).status_code

    challenge = {"hub.verify_token": "verify", "hub.challenge": "42"}
    assert web.get("/whatsapp", params=challenge).text == "42"
    assert deliver("0", "forged", secret="wrong") == 403
    for id, text in [("1", "hi"), ("2", "a table"), ("3", "for two"), ("1", "hi")]:
        assert deliver(id, text) == 200
    chat.flush()
    eventually(lambda: sent)
    deliver("2", "a table")
    chat.assert_finished()
    assert sent == [("555", "You said: hi / a table / for two")]

    deliver("4", "a person, please")
    deliver("staff-1", "How can I help?", "message_echoes")
    deliver("5", "thanks")
    chat.flush()
    assert chat.state() == "PAUSED"
    chat.bot.resume(chat.conversation)
    deliver("staff-1", "How can I help?", "message_echoes")
    chat.flush()
    eventually(lambda: len(sent) == 2)
    chat.assert_finished()
    assert sent[1:] == [("555", "You said: hi / a table / for two / thanks")]


async def test_langgraph_history_has_no_dropped_draft(sidecar, whatsapp, monkeypatch, tmp_path):
    settings, sent = whatsapp
    monkeypatch.chdir(tmp_path)
    for name, value in (settings | {"ONEREPLY_ADDR": sidecar.address}).items():
        monkeypatch.setenv(name, value)
    example = runpy.run_path(str(EXAMPLES / "whatsapp_langgraph.py"))["agent"].__globals__
    prompts = asyncio.Queue()

    async def llm(messages):
        prompts.put_nowait([message.content for message in messages])
        if messages[-1].content.startswith("slow"):
            await asyncio.Event().wait()
        return "answer"

    async def say(text):
        await example["on_change"](whatsapp_change(text, text))
        return await asyncio.wait_for(prompts.get(), LONG)

    example["llm"] = llm
    async with example["lifespan"](example["app"]):
        await say("slow 1")
        assert await say("2") == ["slow 1", "2"]
        await asyncio.to_thread(eventually, lambda: sent)
        await say("slow 3")
        assert await say("4") == ["slow 1", "2", "answer", "slow 3", "4"]
