# Built from the repository's root.
FROM python:3.13-slim
COPY clients/python /client
RUN pip install --no-cache-dir /client 'aiohttp>=3.9,<4'
COPY docs/deploy/bot.py /bot.py
USER 65532:65532
ENV BOT_HOST=0.0.0.0 BOT_PORT=8080
CMD ["python", "/bot.py"]
