import socket
import subprocess
import sys

import pytest
import requests

from ontoshelf.errors import InputError
from ontoshelf.service import server


def test_serve_answers_on_loopback(demo_folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "ontoshelf", "-w", demo_folder, "serve", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert any(f"Serving http://127.0.0.1:{port}/" in line for line in process.stderr)
            found = requests.get(f"http://127.0.0.1:{port}/api/recommend", {"q": "储能技术"})
            assert found.json()["results"]
            proxied = requests.get(found.url, headers={"X-Forwarded-For": "192.0.2.7"})
            assert proxied.status_code == 401
        finally:
            process.terminate()


def test_it_will_not_be_reached_from_elsewhere_without_an_account(cli, workspace):
    (workspace.folder / "ontoshelf.toml").write_text('[service]\nhosts = ["books.example.edu"]')
    refused = cli("serve")
    assert refused.returncode == 1
    assert "ontoshelf accounts add" in refused.stderr


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--port", taken.getsockname()[1])
    assert refused.returncode == 1
    assert "Change --host or --port" in refused.stderr


def test_it_will_not_listen_elsewhere_without_an_account(workspace, monkeypatch):
    monkeypatch.setattr(server, "create_server", lambda *_, **__: pytest.fail("It listens."))
    with pytest.raises(InputError, match="has no account"):
        server.serve(workspace, "0.0.0.0")
