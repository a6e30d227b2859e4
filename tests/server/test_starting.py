"""Starting a server: what is refused before it listens, and what it allows with no users."""

import json
import socket
import subprocess
import sys
from pathlib import Path, PurePath, PureWindowsPath

import httpx
import pytest
import yaml
from langgraph_sdk import get_sync_client

from evals.cluster.processes import Server
from legajo import Legajo
from tests.support.office import files_holding
from tools.errors import LegajoError, NotAllowed
from tools.settings import Settings
from ui.server import launch

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "localhost.example"])
def test_with_no_users_it_refuses_to_listen_beyond_loopback(legajo, host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It was about to listen."))

    with pytest.raises(NotAllowed, match="legajo users add"):
        launch.check(legajo, host, 2024)


def test_a_port_in_use_is_named_not_swapped_for_another(legajo):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(LegajoError, match="already in use"):
        launch.check(legajo, "127.0.0.1", taken.getsockname()[1])


def test_without_the_extra_it_says_how_to_install_it(legajo, monkeypatch):
    monkeypatch.setitem(sys.modules, "langgraph_api", None)

    with pytest.raises(LegajoError, match=r"pip install '\.\[server\]'"):
        launch.check(legajo, "127.0.0.1", 2024)


def test_workers_must_share_their_data(tmp_path):
    alone = Legajo.open(Settings(workspace=tmp_path, redis_url="redis://127.0.0.1"))

    with pytest.raises(LegajoError, match="LEGAJO_DATABASE_URL"):
        launch.check(alone, "127.0.0.1", 2024)


def test_langgraph_json_says_what_legajo_serve_runs():
    written = json.loads((CHECKOUT / "langgraph.json").read_text())

    assert written == launch.configuration(PurePath("ui/server/entry.py"))


@pytest.mark.parametrize(
    ("path", "named"),
    [
        (r"C:\Apps\legajo\entry.py", "C:/Apps/legajo/entry.py"),
        (r"\\host\apps\entry.py", "//host/apps/entry.py"),
    ],
)
def test_a_windows_path_is_given_to_the_server_with_forward_slashes(path, named):
    assert launch.configuration(PureWindowsPath(path))["graphs"]["legajo"]["path"] == f"{named}:graph"


def test_a_langsmith_key_alone_turns_nothing_on():
    read = "from langgraph_api import config; assert not config.TRACING"
    given = {"LANGSMITH_API_KEY": "made-up", "DATABASE_URI": ":memory:", "REDIS_URI": "fake"}

    assert subprocess.run([sys.executable, "-c", read], env=given | launch.QUIET).returncode == 0
    assert (
        b"AssertionError"
        in subprocess.run([sys.executable, "-c", read], env=given, capture_output=True).stderr
    )


def test_compose_publishes_only_on_loopback_and_names_real_settings():
    services = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"]

    published = [port for service in services.values() for port in service.get("ports", [])]
    assert published
    assert all(port.startswith("127.0.0.1:") for port in published)
    named = {name for name in services["worker"]["environment"] if name.startswith("LEGAJO_")}
    assert named <= {f"LEGAJO_{field.upper()}" for field in Settings.model_fields}


@pytest.mark.full
def test_langgraph_dev_serves_this_machine_alone_until_there_are_users(legajo, settings, tmp_path):
    (tmp_path / "ui").symlink_to(CHECKOUT / "ui")
    (tmp_path / "langgraph.json").symlink_to(CHECKOUT / "langgraph.json")
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    quiet = {"LEGAJO_WORKSPACE": str(settings.workspace), **launch.QUIET}

    with Server(command, tmp_path, quiet) as server:
        client = get_sync_client(url=server.ready().url, api_key=None, timeout=240)
        output = client.runs.wait(None, "legajo", input={"messages": ["Remember that I sit in Burgos"]})
        thread = client.threads.create()["thread_id"]
        client.runs.wait(thread, "legajo", input={"messages": ["Hello, zanzibar"]})

        assert output["result"]["route"] == ["chat"]
        assert [note.text for note in legajo.memory.list()] == ["I sit in Burgos"]
        sources = f"{server.url}/sources"
        assert httpx.get(sources).json() == []
        for stranger in ({"Host": "other.example"}, {"X-Forwarded-For": "192.0.2.7"}):
            assert httpx.get(sources, headers=stranger).status_code == 403
        legajo.accounts.add_user("ana")
        assert httpx.get(sources).status_code == 401

    assert files_holding(tmp_path / ".langgraph_api", "zanzibar") == []
