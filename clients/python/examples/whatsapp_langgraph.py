"""A WhatsApp Cloud bot on FastAPI and LangGraph, which falls silent when a person answers.

Needs WHATSAPP_TOKEN, WHATSAPP_APP_SECRET and WHATSAPP_VERIFY_TOKEN. Point the webhook at this
port's /whatsapp, with the fields `messages` and `smb_message_echoes` (what staff write in the
WhatsApp Business app).
"""

import asyncio
import hmac
import os
from contextlib import asynccontextmanager
from datetime import timedelta

import aiosqlite
import httpx
import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import PlainTextResponse
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

import onereply

TAKEOVER = timedelta(minutes=30)
whatsapp = httpx.AsyncClient(
    base_url=os.getenv("WHATSAPP_API", "https://graph.facebook.com/v23.0"),
    headers={"Authorization": f"Bearer {os.environ['WHATSAPP_TOKEN']}"},
)
bot = onereply.Bot("whatsapp")


async def llm(messages):
    """Stands in for your model. To ask the user something, just return the question."""
    await asyncio.sleep(1)
    return "You said: " + " / ".join(m.content for m in messages if m.type == "human")


async def agent(state: MessagesState):
    return {"messages": [("ai", await llm(state["messages"]))]}


@asynccontextmanager
async def lifespan(app):
    async with aiosqlite.connect(os.getenv("HISTORY_DB", "history.db"), isolation_level=None) as db:
        await db.execute("CREATE TABLE IF NOT EXISTS heads (chat PRIMARY KEY, checkpoint, fence)")
        steps = StateGraph(MessagesState).add_node(agent).add_edge(START, "agent")
        app.state.db, app.state.graph = db, steps.compile(checkpointer=AsyncSqliteSaver(db))
        async with whatsapp, bot:
            yield


app = FastAPI(lifespan=lifespan)


@app.get("/whatsapp", response_class=PlainTextResponse)
async def verify(request: Request):
    require(request.query_params.get("hub.verify_token"), os.environ["WHATSAPP_VERIFY_TOKEN"])
    return request.query_params["hub.challenge"]


@app.post("/whatsapp")
async def webhook(request: Request):
    digest = hmac.digest(os.environ["WHATSAPP_APP_SECRET"].encode(), await request.body(), "sha256")
    require(request.headers.get("X-Hub-Signature-256"), f"sha256={digest.hex()}")
    for entry in (await request.json())["entry"]:
        for change in entry["changes"]:
            await on_change(change["value"])


async def on_change(value):
    for message in value.get("messages", []):
        if message["type"] == "text":
            chat = f"{value['metadata']['phone_number_id']}/{message['from']}"
            text, sent_at = message["text"]["body"], int(message["timestamp"])
            await bot.arrive(chat, message["id"], text, order=sent_at)
    for echo in value.get("message_echoes", []):
        # A person has answered what was pending, and has the conversation for a while.
        chat = f"{value['metadata']['phone_number_id']}/{echo['to']}"
        await bot.pause(chat, TAKEOVER, request_id=f"pause:{echo['id']}")
        await bot.discard(chat, request_id=f"discard:{echo['id']}")


@bot.reply
async def reply(turn):
    # LangGraph also saves drafts that are then dropped, so never go on from its newest checkpoint.
    start = {"thread_id": turn.conversation, "checkpoint_id": await committed_checkpoint(turn)}
    said = {"messages": [("human", message.text) for message in turn.messages]}
    steps = app.state.graph.astream(said, {"configurable": start}, stream_mode="checkpoints")
    last = [step async for step in steps][-1]
    checkpoint = last["config"]["configurable"]["checkpoint_id"]
    texts = onereply.split(last["values"]["messages"][-1].content, 4096)
    return [onereply.Content(text, data=checkpoint) for text in texts]


@bot.committed
async def committed(turn, parts):
    if parts:
        await save_checkpoint(turn, parts[0].data)


@bot.send
async def send(part):
    number, user = part.conversation.split("/")
    message = {"messaging_product": "whatsapp", "to": user, "text": {"body": part.text}}
    response = await whatsapp.post(f"/{number}/messages", json=message)
    response.raise_for_status()


async def committed_checkpoint(turn):
    query = "SELECT checkpoint FROM heads WHERE chat = ?"
    if rows := await app.state.db.execute_fetchall(query, [turn.conversation]):
        return rows[0][0]
    thread = {"configurable": {"thread_id": turn.conversation}}
    empty = await app.state.graph.aupdate_state(thread, {"messages": []}, as_node="agent")
    await save_checkpoint(turn, empty["configurable"]["checkpoint_id"])
    return empty["configurable"]["checkpoint_id"]


async def save_checkpoint(turn, checkpoint):
    """The fence keeps a worker that has lost its turn from undoing a later one."""
    await app.state.db.execute(
        "INSERT INTO heads VALUES (:chat, :checkpoint, :fence) ON CONFLICT DO UPDATE "
        "SET checkpoint = :checkpoint, fence = :fence WHERE fence <= :fence",
        {"chat": turn.conversation, "checkpoint": checkpoint, "fence": turn.fence},
    )


def require(given, expected):
    if not hmac.compare_digest((given or "").encode(), expected.encode()):
        raise HTTPException(403)


if __name__ == "__main__":
    uvicorn.run(app, host=os.getenv("HOST", "127.0.0.1"), port=int(os.getenv("PORT", "8080")))
