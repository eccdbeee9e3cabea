"""One Batch stream, from connecting until it breaks."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from typing import Any

from grpclib.client import Channel, Stream
from grpclib.const import Cardinality
from grpclib.encoding.base import CodecBase
from grpclib.exceptions import GRPCError

from ._errors import Code, Error
from ._target import Target
from .v1 import coordinator_pb2 as pb

METHOD = "/onereply.v1.CoordinatorService/Batch"
CONNECT_TIMEOUT = 3.0
REFUSALS = (Code.UNAUTHENTICATED, Code.PERMISSION_DENIED, Code.UNIMPLEMENTED)
REJECTIONS = ("CERTIFICATE", "UNKNOWN_CA", "DECRYPT_ERROR")


class _Frames(CodecBase):
    """Calls arrive already encoded, so that a bad one fails in its caller, alone."""

    __content_subtype__ = "proto"

    def encode(self, message: bytes, message_type: Any) -> bytes:
        return message

    def decode(self, data: bytes, message_type: Any) -> pb.BatchResponse:
        return pb.BatchResponse.FromString(data)


async def converse(
    target: Target,
    next_frame: Callable[[], Awaitable[bytes]],
    receive: Callable[[pb.BatchResponse], None],
) -> Error:
    """Returns why the stream ended: UNAVAILABLE if another try may go better."""
    alerts: list[str] = []

    class NotingAlerts(ssl.SSLObject):
        """TLS 1.3 rejects a client after the handshake, and grpclib forgets the reason."""

        def read(self, len: int = 1024, buffer: Any = None) -> bytes:
            try:
                return super().read(len, buffer)
            except ssl.SSLError as error:
                if any(word in (getattr(error, "reason", "") or "") for word in REJECTIONS):
                    alerts.append(error.reason)
                raise

    try:
        async with target.channel(_Frames(), NotingAlerts) as channel:
            await _exchange(channel, target.metadata(), next_frame, receive)
        reason = "it closed the stream"
    except ssl.SSLCertVerificationError as error:
        return Error(
            Code.UNAUTHENTICATED,
            f"the certificate of the sidecar at {target.address} is not trusted: "
            f"{error.verify_message}. Set ONEREPLY_TLS_CA to the authority that signed it.",
        )
    except GRPCError as error:
        reason = error.message or error.status.name
        if error.status in REFUSALS:
            return Error(error.status, f"the sidecar at {target.address} refused us: {reason}")
    except Exception as error:  # Sockets, TLS and HTTP/2 each have their own kinds.
        reason = str(error) or type(error).__name__
    if alerts:
        return Error(
            Code.UNAUTHENTICATED,
            f"the sidecar at {target.address} wants a client certificate that it trusts "
            f"({alerts[0]}). Set ONEREPLY_CLIENT_CERT and ONEREPLY_CLIENT_KEY.",
        )
    return Error(Code.UNAVAILABLE, reason)


async def _exchange(
    channel: Channel,
    metadata: dict[str, str],
    next_frame: Callable[[], Awaitable[bytes]],
    receive: Callable[[pb.BatchResponse], None],
) -> None:
    async def write(stream: Stream[bytes, pb.BatchResponse]) -> None:
        while True:
            await stream.send_message(await next_frame())

    async with channel.request(
        METHOD, Cardinality.STREAM_STREAM, bytes, pb.BatchResponse, metadata=metadata
    ) as stream:
        async with asyncio.timeout(CONNECT_TIMEOUT):
            await stream.send_request()
        writer = asyncio.create_task(write(stream))
        try:
            async for frame in stream:
                receive(frame)
        finally:
            # Whatever stopped the writer stops the reader too, and with a better reason.
            writer.cancel()
            await asyncio.gather(writer, return_exceptions=True)
        await stream.end()
