"""The benchmarks still run. How fast is for them to say."""

import json
import subprocess
import sys
from pathlib import Path

from sidecar import environment

TESTS = Path(__file__).parent


def bench(sidecar, script, *arguments):
    return subprocess.check_output(
        [sys.executable, TESTS.parent / "bench" / script, *arguments],
        env=environment(ONEREPLY_ADDR=sidecar.address, PYTHONPATH=TESTS),
        text=True,
    )


def test_throughput(sidecar):
    output = bench(sidecar, "throughput.py", "--in-flight=4", "--seconds=3", "--warm-up=0")
    assert json.loads(output)["turns_per_second"] > 0


def test_overhead(sidecar):
    rows = bench(sidecar, "overhead.py", "--turns=2").strip().splitlines()[2:]
    assert [row.split("|")[1].strip() for row in rows] == ["by hand", "Bot", "SyncBot"]
