"""What is shipped: fresh stubs, and a wheel that works away from the checkout."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sidecar import LONG

ROOT = Path(__file__).resolve().parents[1]


def run(*command, cwd=ROOT):
    subprocess.run(list(map(str, command)), cwd=cwd, check=True)


@pytest.mark.parametrize("stub", ["coordinator_pb2.py", "coordinator_pb2.pyi"])
def test_stubs_are_up_to_date(tmp_path, stub):
    run("make", "--assume-old=build", "stubs", f"STUBS={tmp_path}")
    fresh, committed = (base / "onereply/v1" / stub for base in (tmp_path, ROOT / "src"))
    assert committed.read_text() == fresh.read_text(), "run `make -C clients/python stubs`"


def test_the_wheel_runs_the_quickstart_elsewhere(start_sidecar, spawn, tmp_path):
    run("make", "--assume-old=build", "wheel", f"DIST={tmp_path}")
    uv, python = ROOT / ".venv/bin/uv", tmp_path / "venv/bin/python"
    run(uv, "venv", "--quiet", "--python", sys.executable, "venv", cwd=tmp_path)
    run(uv, "pip", "install", "--quiet", "--python", python, *tmp_path.glob("*.whl"), cwd=tmp_path)
    assert list(tmp_path.glob("venv/lib/*/site-packages/onereply/py.typed"))
    shutil.copy(ROOT / "examples/quickstart.py", tmp_path)

    sidecar = start_sidecar("--debounce", "2s")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = {"ONEREPLY_ADDR": sidecar.address}
    bot = spawn(python, "-I", "quickstart.py", env=env, cwd=tmp_path, **pipes)
    bot.stdin.write("hi\na table for two\nno, three\n")
    bot.stdin.flush()
    reply = next(line for line in bot.stdout if line.startswith("bot:"))
    assert reply == "bot: You said: hi / a table for two / no, three\n"
    bot.send_signal(signal.SIGTERM)
    assert bot.wait(LONG) == 0
    assert "bot:" not in bot.stdout.read()
