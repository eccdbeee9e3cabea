"""The deployment files' commands and settings, run as plain processes.

Only what a container engine would supply is replaced: hosts, ports and mounted paths.
"""

import json
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import trustme
import yaml

from processes import BINARY, PATIENCE, REPO, eventually, free_address, run

DEPLOY = REPO / "docs/deploy"
http = build_opener(ProxyHandler({})).open


@pytest.fixture(scope="session")
def example_bot(new_python):
    return [new_python(REPO / "clients/python", "aiohttp>=3.9,<4"), DEPLOY / "bot.py"]


def localised(env, replacements):
    text = json.dumps(env)
    for theirs, ours in replacements.items():
        text = text.replace(theirs, str(ours))
    return json.loads(text)


def start_etcd(spawn, env):
    peer = f"http://{free_address()}"
    peers = ["--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer]
    return spawn("etcd", *peers, "--initial-cluster", f"default={peer}", env=env)


def assert_answers_a_burst_and_drains(spawn, example_bot, env, sidecar):
    webhook = free_address()
    host, port = webhook.split(":")
    bot = spawn(*example_bot, env=env | {"BOT_HOST": host, "BOT_PORT": port})

    def post(number, text):
        body = json.dumps({"chat": "c", "id": number, "text": text}).encode()
        return http(Request(f"http://{webhook}/", body), timeout=PATIENCE).status == 204

    eventually("the webhook", lambda: post(1, "hi"))
    assert post(2, "a table for two")
    assert post(2, "a table for two")
    bot.says("a table for two'")
    assert bot.log.read_text().count("a table for two") == 1

    # The order in which both Compose and Kubernetes stop them.
    bot.stops_cleanly()
    sidecar.stops_cleanly()


def test_compose(spawn, example_bot, tmp_path):
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    etcd_address = free_address()
    local = {
        "0.0.0.0:2379": etcd_address,
        "etcd:2379": etcd_address,
        "/var/lib/etcd": tmp_path,
        "/run/onereply": tmp_path,
    }
    env = {name: localised(service["environment"], local) for name, service in services.items()}
    # The sidecar first: Compose does not wait for etcd to be ready.
    sidecar = spawn(BINARY, "serve", env=env["onereply"])
    _, _, *check = services["onereply"]["healthcheck"]["test"]
    sidecar.says("serving")

    def healthy():
        return spawn(BINARY, *check, env=env["onereply"]).wait(PATIENCE) == 0

    assert not healthy()
    start_etcd(spawn, env["etcd"])
    eventually("the health check", healthy)
    assert_answers_a_burst_and_drains(spawn, example_bot, env["bot"], sidecar)


def test_kubernetes_schemas():
    validate = Path(sys.executable).with_name("kubernetes-validate")
    run(validate, "--strict", DEPLOY / "kubernetes.yaml")


def test_kubernetes(spawn, example_bot, tmp_path):
    deployment, *_ = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
    [container] = deployment["spec"]["template"]["spec"]["initContainers"]
    ca = trustme.CA()
    identity = ca.issue_cert("127.0.0.1")
    ca.cert_pem.write_to_path(tmp_path / "ca.crt")
    identity.cert_chain_pems[0].write_to_path(tmp_path / "tls.crt")
    identity.private_key_pem.write_to_path(tmp_path / "tls.key")

    api, metrics, etcd_address = free_address(), free_address(), free_address()
    local = {
        "etcd:2379": etcd_address,
        f"0.0.0.0:{container['ports'][0]['containerPort']}": metrics,
        container["volumeMounts"][0]["mountPath"]: tmp_path,
    }
    env = localised({entry["name"]: entry["value"] for entry in container["env"]}, local)
    env |= {"ONEREPLY_LISTEN": api, "KUBERNETES_SERVICE_HOST": "127.0.0.1"}
    sidecar = spawn(BINARY, *container["args"], env=env)

    def probe(name):
        path = container[name]["httpGet"]["path"]
        return http(f"http://{metrics}{path}", timeout=PATIENCE).status == 200

    eventually("the start-up probe", lambda: probe("startupProbe"))
    assert probe("livenessProbe")
    with pytest.raises(OSError, match="503"):
        probe("readinessProbe")

    etcd_env = {
        "ETCD_DATA_DIR": str(tmp_path / "etcd"),
        "ETCD_LISTEN_CLIENT_URLS": env["ONEREPLY_ETCD"],
        "ETCD_ADVERTISE_CLIENT_URLS": env["ONEREPLY_ETCD"],
        "ETCD_CERT_FILE": env["ONEREPLY_ETCD_CERT"],
        "ETCD_KEY_FILE": env["ONEREPLY_ETCD_KEY"],
        "ETCD_TRUSTED_CA_FILE": env["ONEREPLY_ETCD_CA"],
        "ETCD_CLIENT_CERT_AUTH": "true",
    }
    start_etcd(spawn, etcd_env)
    eventually("the readiness probe", lambda: probe("readinessProbe"))
    assert_answers_a_burst_and_drains(spawn, example_bot, {"ONEREPLY_ADDR": api}, sidecar)
