"""Where the sidecar is, and how to prove who is calling."""

import os
import ssl
from ipaddress import ip_address
from pathlib import Path
from typing import TypedDict
from urllib.parse import urlsplit

from grpclib.client import Channel
from grpclib.encoding.base import CodecBase

DEFAULT_ADDRESS = "127.0.0.1:7375"


class Connection(TypedDict, total=False):
    """Each option defaults to the environment variable ONEREPLY_<OPTION>."""

    token: str | None
    token_file: str | os.PathLike[str] | None
    tls_ca: str | os.PathLike[str] | None
    client_cert: str | os.PathLike[str] | None
    client_key: str | os.PathLike[str] | None
    encrypted_elsewhere: bool | None


class Target:
    def __init__(self, address: str | None, options: Connection) -> None:
        if unknown := options.keys() - Connection.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}")

        def setting(name: str) -> str | None:
            value = options.get(name)
            return (
                str(os.getenv(f"ONEREPLY_{name.upper()}", "") if value is None else value) or None
            )

        self.address = address or os.getenv("ONEREPLY_ADDR") or DEFAULT_ADDRESS
        self._token_file = setting("token_file")
        self._token = options.get("token") if options.get("token_file") else setting("token")
        self._ca = setting("tls_ca")
        self._cert, self._key = setting("client_cert"), setting("client_key")
        self._host: str | None = None
        self._port: int | None = None
        self._path: str | None = None
        self._tls = False
        if self.address.startswith("unix:"):
            self._path = self.address.removeprefix("unix:").removeprefix("//")
        else:
            self._parse_network_address()

        if bool(self._cert) != bool(self._key):
            raise ValueError("a client certificate and its key must be given together")
        elsewhere = (setting("encrypted_elsewhere") or "").lower() in ("1", "true", "yes", "on")
        private = self._path or self._tls or elsewhere or _is_loopback(self._host or "")
        if self.metadata() and not private:
            raise ValueError(
                f"the token would reach {self.address} unencrypted: use an https:// address, or "
                "set ONEREPLY_ENCRYPTED_ELSEWHERE=true if something else encrypts the traffic"
            )
        self._tls_context()  # An unusable file is reported now, not at the first call.

    def _parse_network_address(self) -> None:
        problem = ValueError(
            f"{self.address!r} is not a sidecar's address: "
            "use host:port, https://host:port or unix:/path"
        )
        try:
            url = urlsplit(self.address if "://" in self.address else f"//{self.address}")
            self._host = url.hostname
            self._port = url.port or (443 if url.scheme == "https" else None)
        except ValueError:
            raise problem from None
        if not self._host or not self._port or url.scheme not in ("", "http", "https"):
            raise problem
        if url.scheme == "http" and self._ca:
            raise ValueError(
                f"{self.address} is not encrypted, yet ONEREPLY_TLS_CA is set: "
                "use an https:// address"
            )
        self._tls = url.scheme == "https" or bool(self._ca)

    def metadata(self) -> dict[str, str]:
        """Reads the token file each time, so that a new connection finds a rotated token."""
        token = self._token or (self._token_file and Path(self._token_file).read_text())
        if not token:
            return {}
        token = token.strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token must be printable ASCII")
        return {"authorization": f"Bearer {token}"}

    def channel(self, codec: CodecBase, tls_object: type[ssl.SSLObject]) -> Channel:
        if tls := self._tls_context():
            tls.sslobject_class = tls_object
        return Channel(self._host, self._port, path=self._path, ssl=tls, codec=codec)

    def _tls_context(self) -> ssl.SSLContext | None:
        if not self._tls:
            return None
        try:
            context = ssl.create_default_context(cafile=self._ca)
            if self._cert:
                context.load_cert_chain(self._cert, self._key)
        except OSError as cause:
            files = ", ".join(filter(None, (self._ca, self._cert, self._key)))
            raise ValueError(f"the TLS files ({files}) are not usable: {cause}") from None
        context.set_alpn_protocols(["h2"])
        return context

    def advice(self) -> str:
        """What to do when nothing answers."""
        listen = self.address.split("://")[-1] if self._path is None else self.address
        flag = "" if listen == DEFAULT_ADDRESS else f" --listen {listen}"
        return f"Start one with `onereply serve{flag}`, or set ONEREPLY_ADDR."


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
