"""Addresses, credentials, outages and bounds."""

import asyncio
import gc
import signal
import socket
import tempfile
import threading
import uuid
import weakref

import pytest
import trustme
from sidecar import LONG, eventually

import onereply
from onereply import Code
from onereply._link import FOREVER, MAX_UNANSWERED
from onereply.v1 import coordinator_pb2 as pb

TOKEN = "a-long-enough-test-token"


def echo_bot(address=None, **options):
    bot, sent = onereply.Bot("test", address, **options), asyncio.Queue()
    bot.reply(lambda turn: turn.text)
    bot.send(sent.put)
    return bot, sent


async def assert_answers(address=None, **options):
    bot, sent = echo_bot(address, **options)
    async with bot:
        await bot.arrive("c", uuid.uuid4().hex, "hi", debounce=0)
        assert (await asyncio.wait_for(sent.get(), LONG)).text == "hi"


async def refusal(call):
    with pytest.raises(onereply.Error) as caught:
        await call
    return caught.value


@pytest.fixture
def certificates(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca")
    for name, identity in (("server", "127.0.0.1"), ("client", "bot.test")):
        issued = authority.issue_cert(identity)
        issued.cert_chain_pems[0].write_to_path(tmp_path / f"{name}.crt")
        issued.private_key_pem.write_to_path(tmp_path / f"{name}.key")
    return ["--tls-cert", tmp_path / "server.crt", "--tls-key", tmp_path / "server.key"]


async def test_unix_socket(start_sidecar):
    with tempfile.TemporaryDirectory() as short:
        start_sidecar(listen=f"unix:{short}/socket")
        await assert_answers(f"unix:{short}/socket", token=TOKEN)


async def test_token_from_the_environment_or_a_file(start_sidecar, tmp_path, monkeypatch):
    monkeypatch.setenv("ONEREPLY_ADDR", start_sidecar("--token", TOKEN).address)
    (tmp_path / "token").write_text(TOKEN + "\n")
    monkeypatch.setenv("ONEREPLY_TOKEN", "outranked by an option")
    await assert_answers(token_file=tmp_path / "token")
    monkeypatch.setenv("ONEREPLY_TOKEN", TOKEN)
    await assert_answers()


@pytest.mark.parametrize("token", [None, "not-the-right-token"])
async def test_a_bad_token_is_fatal(start_sidecar, token):
    bot, _ = echo_bot(start_sidecar("--token", TOKEN).address, token=token)
    for call in (bot.arrive("c", 1, "hi"), bot.run(), bot.start()):
        error = await refusal(call)
        assert error.code is Code.UNAUTHENTICATED
        assert "not-the-right-token" not in str(error)


async def test_tls(start_sidecar, certificates, tmp_path):
    address = start_sidecar("--token", TOKEN, *certificates).address.removeprefix("https://")
    await assert_answers(address, token=TOKEN, tls_ca=tmp_path / "ca")
    error = await refusal(echo_bot(f"https://{address}", token=TOKEN)[0].run())
    assert error.code is Code.UNAUTHENTICATED
    assert "ONEREPLY_TLS_CA" in str(error)


async def test_client_certificate(start_sidecar, certificates, tmp_path):
    address = start_sidecar("--tls-client-ca", tmp_path / "ca", *certificates).address
    identity = {"client_cert": tmp_path / "client.crt", "client_key": tmp_path / "client.key"}
    await assert_answers(address, tls_ca=tmp_path / "ca", **identity)
    error = await refusal(echo_bot(address, tls_ca=tmp_path / "ca")[0].run())
    assert error.code is Code.UNAUTHENTICATED
    assert "ONEREPLY_CLIENT_CERT" in str(error)


@pytest.mark.parametrize(
    ("address", "options", "problem"),
    [
        ("sidecar.invalid:7375", {"token": TOKEN}, "unencrypted"),
        ("localhost", {}, "not a sidecar's address"),
        ("localhost:port", {}, "not a sidecar's address"),
        ("ftp://localhost:7375", {}, "not a sidecar's address"),
        (None, {"token": "two\nlines"}, "printable ASCII"),
        (None, {"client_cert": "cert"}, "together"),
        (None, {"tls_ca": "missing.pem"}, "missing.pem"),
        (None, {"concurrency": 0}, "concurrency"),
        (None, {"ttl": 0.5}, "ttl"),
    ],
)
def test_bad_settings_are_refused_before_connecting(address, options, problem):
    with pytest.raises(ValueError, match=problem):
        onereply.Bot("test", address, **options)


def test_a_mesh_may_do_the_encrypting(monkeypatch):
    monkeypatch.setenv("ONEREPLY_ENCRYPTED_ELSEWHERE", "true")
    assert onereply.Bot("test", "sidecar.invalid:7375", token=TOKEN).name == "test"


async def test_no_sidecar_gives_the_address_and_the_command():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        bot, _ = echo_bot(address)
        errors = await asyncio.gather(refusal(bot.arrive("c", 1, "hi")), refusal(bot.run()))
    for error in errors:
        assert error.code is Code.UNAVAILABLE
        assert f"`onereply serve --listen {address}`" in str(error)


async def test_calls_made_during_an_outage_keep_their_order(patient_sidecar):
    bot, sent = echo_bot(patient_sidecar.address)
    async with bot:
        patient_sidecar.kill()
        arrivals = asyncio.gather(*(bot.arrive("c", n, str(n)) for n in range(20)))
        await asyncio.to_thread(patient_sidecar.start)
        await arrivals
        await bot.flush("c")
        assert (await asyncio.wait_for(sent.get(), LONG)).text.split() == list(map(str, range(20)))


async def test_calls_that_expire_during_an_outage_are_forgotten(sidecar):
    sidecar.kill()
    calls = onereply.Coordinator(sidecar.address)
    link = calls._link()
    patient = link.call("try_acquire", pb.TryAcquireRequest(), FOREVER)
    expiring = [link.call("arrive", pb.ArriveRequest(), patience=0) for _ in range(100)]
    await asyncio.gather(*(refusal(call.future) for call in expiring))
    expired = weakref.ref(expiring[50])
    del expiring
    # The sweep holds the calls it has just failed until it runs again.
    await asyncio.to_thread(eventually, lambda: expired() is None)

    await asyncio.to_thread(sidecar.start)
    assert (await patient.future).try_acquire.outcome == pb.ACQUIRE_OUTCOME_IDLE
    calls.close()


async def test_a_silent_stream_is_replaced_and_waiting_calls_are_bounded(sidecar, caplog):
    bot, sent = echo_bot(sidecar.address, concurrency=1)
    async with bot:
        sidecar.process.send_signal(signal.SIGSTOP)
        calls = [bot.typing(n) for n in range(MAX_UNANSWERED + 1)]
        errors = await asyncio.gather(*calls, return_exceptions=True)
        sidecar.process.send_signal(signal.SIGCONT)
        assert (errors[0].code, errors[-1].code) == (Code.UNAVAILABLE, Code.RESOURCE_EXHAUSTED)
        assert "stopped answering" in caplog.text
        await bot.arrive("c", 1, "hi")
        assert (await asyncio.wait_for(sent.get(), LONG)).text == "hi"


async def test_large_calls_share_the_stream_and_an_oversized_one_fails_alone(sidecar, caplog):
    bot = onereply.Bot("test", sidecar.address)
    large = [bot.arrive(n, 1, "x" * 200_000) for n in range(25)]
    error, *arrivals = await asyncio.gather(refusal(bot.arrive("c", 1, "x" * 5_000_000)), *large)
    assert error.code is Code.INVALID_ARGUMENT
    assert all(arrival.accepted for arrival in arrivals)
    assert not caplog.text


async def test_close_fails_a_waiting_call(sidecar):
    calls = onereply.Coordinator(sidecar.address)
    waiting = asyncio.create_task(calls.try_acquire(pb.TryAcquireRequest(wait={"seconds": 300})))
    await calls.control(pb.ControlRequest(conversation="c", typing={}))
    calls.close()
    assert (await refusal(waiting)).code is Code.CANCELLED


def test_a_forgotten_bot_takes_its_thread_with_it(sidecar):
    before = set(threading.enumerate())
    bot = onereply.SyncBot("test", sidecar.address)
    bot.typing("c")
    started = set(threading.enumerate()) - before
    assert started
    del bot
    eventually(lambda: gc.collect() >= 0 and not any(thread.is_alive() for thread in started))
