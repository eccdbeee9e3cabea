"""A bot that needs no platform account: POST it messages, and read its replies in the log."""

import asyncio
import os

import onereply
from aiohttp import web

bot = onereply.Bot("example")


async def webhook(request):
    message = await request.json()
    await bot.arrive(message["chat"], message["id"], message["text"])
    return web.Response(status=204)


@bot.reply
async def reply(turn):
    await asyncio.sleep(1)  # stands for the model
    return f"You said: {turn.text!r}"


@bot.send
async def send(part):
    print(f"to {part.conversation!r}: {part.text}", flush=True)


async def main():
    app = web.Application()
    app.router.add_post("/", webhook)
    server = web.AppRunner(app)
    await server.setup()
    await web.TCPSite(server, os.environ["BOT_HOST"], int(os.environ["BOT_PORT"])).start()
    try:
        await bot.run()  # on SIGTERM, returns once running turns have finished
    finally:
        await server.cleanup()


asyncio.run(main())
