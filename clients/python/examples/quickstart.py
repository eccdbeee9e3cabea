"""A bot in a terminal. Start `onereply serve`, run this, and type a few quick lines."""

import asyncio
import contextlib
import threading
import uuid

import onereply

bot = onereply.Bot("support")  # address= or ONEREPLY_ADDR; default 127.0.0.1:7375


async def on_message(chat_id, message_id, text):  # your existing webhook handler
    await bot.arrive(chat_id, message_id, text)


@bot.reply  # cancelled the moment the user says more
async def reply(turn):
    return await llm([m.text for m in turn.messages])


@bot.send  # only ever sees committed replies
async def send(part):
    print(f"bot: {part.text}", flush=True)


async def main():
    threading.Thread(target=read_terminal, args=[asyncio.get_running_loop()], daemon=True).start()
    await bot.run()


async def llm(texts):
    """Stands in for your model."""
    print("(thinking)", flush=True)
    await asyncio.sleep(2)
    return "You said: " + " / ".join(texts)


def read_terminal(loop):
    """Stands in for your platform."""
    print("Type a few quick lines, and more while the bot thinks. Ctrl-C quits.", flush=True)
    with open(0, closefd=False) as terminal:
        for line in terminal:
            message = on_message("terminal", uuid.uuid4().hex, line.strip())
            asyncio.run_coroutine_threadsafe(message, loop).result()


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main())
