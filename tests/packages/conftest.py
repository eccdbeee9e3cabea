import pytest

from processes import BINARY, REPO, Process, run


@pytest.fixture
def spawn(tmp_path):
    """Starts processes that end with the test. A failure shows their output."""
    started = []

    def spawn(*args, env):
        started.append(Process(args, env, tmp_path / f"process-{len(started)}.log"))
        return started[-1]

    yield spawn
    for process in reversed(started):
        with process:
            process.kill()
        print(process.args, process.log.read_text()[-2000:], sep="\n")


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    run("make", "dist", f"DIST={out}", f"DIST_BIN={BINARY}", cwd=REPO)
    return out


@pytest.fixture(scope="session")
def new_python(tmp_path_factory):
    """Makes an environment with nothing but the given requirements."""

    def new_python(*requirements):
        venv = tmp_path_factory.mktemp("venv")
        run("python3", "-m", "venv", venv)
        run(venv / "bin/pip", "install", *requirements, cwd=venv)
        return venv / "bin/python"

    return new_python
