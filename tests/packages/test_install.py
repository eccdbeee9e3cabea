"""Every way to install ends with a committed reply. The git routes see only what is committed."""

import os
import shlex
import shutil
from pathlib import Path

import pytest

from processes import BINARY, REPO, free_address, run

GIT_URL = REPO.as_uri()
CLIENTS = REPO / "clients"
# Cargo's dev profile, with CARGO_TARGET_DIR set, makes a second run quick.
CARGO_INSTALL_FLAGS = os.getenv("CARGO_INSTALL_FLAGS", "").split()


@pytest.fixture(scope="session")
def python_bot(new_python, tmp_path_factory):
    out = tmp_path_factory.mktemp("wheel")
    run("make", "wheel", f"DIST={out}", cwd=CLIENTS / "python")
    script = shutil.copy(CLIENTS / "python/examples/quickstart.py", out)
    return [new_python(*out.glob("*.whl")), script]


@pytest.fixture
def assert_replies(spawn, tmp_path):
    def assert_replies(bot, serve=(BINARY, "serve"), env=None):
        address = free_address()
        env = {"XDG_DATA_HOME": str(tmp_path / "state"), **(env or {})}
        sidecar = spawn(*serve, env=env | {"ONEREPLY_LISTEN": address})
        sidecar.says("serving")
        bot = spawn(*bot, env={"ONEREPLY_ADDR": address})
        bot.stdin.write(b"make that three\n")
        bot.stdin.flush()
        bot.says("You said: ")
        bot.says("make that three")
        bot.stops_cleanly()
        sidecar.stops_cleanly()

    return assert_replies


def assert_documented(prefix, zsh_dir):
    share = prefix / "share"
    assert list(share.glob("man/man1/onereply-serve.1*"))
    for name in (
        "bash-completion/completions/onereply",
        "fish/vendor_completions.d/onereply.fish",
        f"zsh/{zsh_dir}/_onereply",
    ):
        assert "debounce" in (share / name).read_text()


def test_cargo_install_from_git(tmp_path, assert_replies, python_bot):
    install = ["cargo", "install", "--locked", "--git", GIT_URL, "onereply"]
    run(*install, "--root", tmp_path, *CARGO_INSTALL_FLAGS, cwd=tmp_path)
    assert_replies(python_bot, [tmp_path / "bin/onereply", "serve"])


def test_tarball(dist, tmp_path, assert_replies, python_bot):
    run("tar", "-xzf", *dist.glob("*.tar.gz"), "--strip-components=1", "-C", tmp_path)
    assert_documented(tmp_path, "site-functions")
    assert_replies(python_bot, [tmp_path / "bin/onereply", "serve"], {"PATH": ""})


def test_deb_runs_its_units_command(dist, tmp_path, assert_replies, python_bot):
    [deb], root = dist.glob("*.deb"), tmp_path / "root"
    run("dpkg-deb", "--extract", deb, root)
    assert_documented(root / "usr", "vendor-completions")
    depends = run("dpkg-deb", "--field", deb, "Depends").split(", ")
    assert {entry.split()[0] for entry in depends} <= {"libc6", "libgcc-s1"}

    [unit] = root.glob("**/onereply.service")
    lines = unit.read_text().replace("%S", f"{root}/var/lib").splitlines()
    settings = dict(line.split("=", 1) for line in lines if "=" in line)
    assert (root / settings["EnvironmentFile"].lstrip("-/")).exists()
    program, *args = shlex.split(settings["ExecStart"])
    name, value = settings["Environment"].split("=")
    assert_replies(python_bot, [f"{root}{program}", *args], {name: value, "PATH": ""})
    assert list((root / "var/lib" / settings["StateDirectory"]).iterdir())


def test_image_as_its_user_with_nothing_but_its_files(tmp_path, assert_replies, python_bot):
    assert os.geteuid() == 0, "only root can lay out the image and enter it"
    root = tmp_path / "root"
    run(REPO / "server/packaging/rootfs.sh", BINARY, root)
    lines = (REPO / "Dockerfile").read_text().splitlines()
    image = dict(line.split(" ", 1) for line in lines if line[:1].isupper())
    command = [word.strip('[]"') for word in (image["ENTRYPOINT"], image["CMD"])]
    serve = ["chroot", "--userspec", image["USER"], root, *command]
    assert_replies(python_bot, serve, dict([image["ENV"].split("=")]))
    assert list((root / "var/lib/onereply").iterdir())


def test_wheel(assert_replies, python_bot):
    python, _ = python_bot
    assert list(python.parents[1].glob("lib/*/site-packages/onereply/py.typed"))
    assert_replies(python_bot)


def test_python_client_from_git(new_python, assert_replies, python_bot):
    python = new_python(f"git+{GIT_URL}#subdirectory=clients/python")
    assert_replies([python, python_bot[1]])


def test_npm_tarball(tmp_path, assert_replies):
    run("make", "build", cwd=CLIENTS / "typescript")
    run("npm", "pack", "--pack-destination", tmp_path, cwd=CLIENTS / "typescript")
    run("npm", "init", "--yes", cwd=tmp_path)
    run("npm", "install", *tmp_path.glob("*.tgz"), cwd=tmp_path)
    assert (tmp_path / "node_modules/onereply/dist/index.d.ts").exists()
    for name in ("quickstart.mjs", "model.mjs"):
        shutil.copy(CLIENTS / "typescript/examples" / name, tmp_path)
    assert_replies(["node", tmp_path / "quickstart.mjs"])


def test_rust_client_from_git_without_protoc(tmp_path, assert_replies):
    crate = tmp_path / "newcomer"
    run("cargo", "new", "--vcs=none", crate, cwd=tmp_path)
    run("cargo", "add", "onereply-client", "--git", GIT_URL, cwd=crate)
    run("cargo", "add", "tokio", "--features", "macros,rt-multi-thread", cwd=crate)
    run("cargo", "add", "tracing-subscriber", cwd=crate)
    shutil.copy(CLIENTS / "rust/examples/quickstart.rs", crate / "src/main.rs")
    run("cargo", "build", cwd=crate, env={"PROTOC": str(tmp_path / "absent")})
    assert_replies([Path(os.getenv("CARGO_TARGET_DIR", crate / "target"), "debug/newcomer")])
