"""A Telegram bot on aiogram, with edits, voice notes, group chats and /stop.

Needs TELEGRAM_TOKEN, WEBHOOK_URL (a public address that leads to this port's /telegram)
and WEBHOOK_SECRET (any letters and digits).
"""

import asyncio
import os

import aiogram
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.exceptions import TelegramForbiddenError, TelegramRetryAfter
from aiogram.filters import Command
from aiogram.types import Message
from aiogram.webhook.aiohttp_server import SimpleRequestHandler
from aiohttp import web
from cachetools import LRUCache

import onereply

api = TelegramAPIServer.from_base(os.getenv("TELEGRAM_API", "https://api.telegram.org"))
telegram = aiogram.Bot(os.environ["TELEGRAM_TOKEN"], session=AiohttpSession(api=api))
dispatcher = aiogram.Dispatcher()
bot = onereply.Bot("telegram")
recent_texts = LRUCache(10_000)


@dispatcher.message(Command("stop"))
async def on_stop(message: Message):
    await bot.discard(message.chat.id, request_id=f"stop:{message.message_id}")


@dispatcher.message(aiogram.F.text | aiogram.F.voice)
@dispatcher.edited_message(aiogram.F.text)
async def on_message(message: Message):
    key = (message.chat.id, message.message_id)
    if message.edit_date and recent_texts.get(key) == message.text:
        return  # An edit event that changed no text, such as a link preview.
    await bot.arrive(
        message.chat.id,
        message.message_id,
        message.text,
        # Only the file's id: downloading first would let the timer fire without this message.
        data={"author": message.from_user.first_name, "voice": voice_id(message)},
        order=message.message_id,
        edit=message.edit_date or 0,
    )
    recent_texts[key] = message.text


@bot.reply
async def reply(turn):
    lines = []
    for message in turn.messages:
        text = message.text or await transcribe(message.data["voice"])
        lines.append(f"{message.data['author']}: {text}")
    return onereply.split(await llm(lines), 4096)


@bot.send
async def send(part):
    try:
        await telegram.send_message(part.conversation, part.text)
    except TelegramRetryAfter as error:
        raise onereply.RetryAfter(error.retry_after) from error
    except TelegramForbiddenError as error:
        raise onereply.Permanent(error.message) from error


def voice_id(message: Message):
    return message.voice.file_id if message.voice else None


async def transcribe(file_id):
    """Stands in for your speech model."""
    file = await telegram.get_file(file_id)
    return f"(a voice note, {file.file_path})"


async def llm(lines):
    """Stands in for your model."""
    await asyncio.sleep(1)
    return "You said: " + " / ".join(lines)


async def lifespan(app):
    async with telegram, bot:
        await telegram.set_webhook(os.environ["WEBHOOK_URL"], secret_token=secret)
        yield


secret = os.environ["WEBHOOK_SECRET"]
# By default aiogram answers Telegram first, and a crash would then lose the message.
webhook = SimpleRequestHandler(
    dispatcher, telegram, handle_in_background=False, secret_token=secret
)
app = web.Application()
app.router.add_post("/telegram", webhook.handle)
app.cleanup_ctx.append(lifespan)

if __name__ == "__main__":
    web.run_app(app, host=os.getenv("HOST", "127.0.0.1"), port=int(os.getenv("PORT", "8080")))
