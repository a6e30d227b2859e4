import json
import os
import select
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from legajo import Legajo
from tests.support.scripted_model import Reply, ScriptedModel
from tools.errors import LegajoError, NotAllowed
from tools.scope import Scope
from tools.storage.preferences import Region
from ui.cli.main import legajo as command


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **environment):
        return CliRunner(env=environment).invoke(command, [*arguments, "--workspace", str(tmp_path / "own")])

    return run


def test_a_setting_is_kept_beside_the_others_until_it_is_reset(run):
    run("config", "model.name", "llama3")
    run("config", "model.seconds", "30")
    run("config", "model.name", "--reset")

    values = json.loads(run("config", "model", "--json").stdout)

    assert (values["model.name"], values["model.seconds"]) == (None, 30)


@pytest.mark.parametrize("typed", ["a.example, b.example:143", '["a.example", "b.example:143"]'])
def test_a_list_is_typed_with_commas_or_as_it_is_shown(run, typed):
    values = json.loads(run("config", "web.allowed_hosts", typed, "--json").stdout)

    assert values["web.allowed_hosts"] == ["a.example", "b.example:143"]


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("region.time_zone", "Mars/Olympus", "not a time zone"),
        ("model.seconds", "-3", "greater than 0"),
        ("model.base_url", "localhost:11434", "not an address"),
        ("graph.alpha", "much", "valid number"),
        ("graph.tau", "7", "dictionary"),
        ("time_zone", "UTC", "Did you mean region.time_zone?"),
    ],
)
def test_a_bad_setting_changes_nothing_and_says_why(legajo, key, value, said):
    before = legajo.configuration.values()

    with pytest.raises(LegajoError) as refusal:
        legajo.configuration.change(key, value)

    assert said in str(refusal.value)
    assert legajo.configuration.values() == before


def test_the_environment_is_said_to_override_a_setting(run):
    assert "LEGAJO_MODEL" in run("config", "model.name", "one", LEGAJO_MODEL="other").stderr


def test_only_an_administrator_changes_settings_or_sees_the_servers(services, monkeypatch):
    monkeypatch.setattr(services.workspace, "scope", lambda user: Scope(user, frozenset(), frozenset()))
    configuration = Legajo(services, "ana").configuration

    assert configuration.get(Region).time_zone == "UTC"
    assert "model.base_url" not in configuration.values()
    for forbidden in (
        lambda: configuration.update(Region, day_first=False),
        lambda: configuration.propose_model("openai", "any"),
        configuration.doctor,
        configuration.model,
        configuration.use_no_model,
    ):
        with pytest.raises(NotAllowed):
            forbidden()


def test_the_connection_is_not_fine_with_no_model_named(legajo):
    probe = legajo.configuration.probe(legajo.configuration.propose_model("ollama"))
    probe.run()

    assert not legajo.configuration.test_model().ok
    assert [(finding.verdict, finding.detail) for finding in probe.findings] == [
        ("failed", "No model is named.")
    ]


def test_a_key_alone_sends_nothing_and_says_how_to_name_a_model(run):
    with ScriptedModel() as server:
        keys = {"OPENAI_API_KEY": "sk-test", "OPENAI_BASE_URL": server.url}
        asked, examined = run("ask", "¿Cuál es la renta?", **keys), run("doctor", **keys)

    assert server.calls == 0
    assert "LEGAJO_MODEL" in asked.stderr
    assert "LEGAJO_MODEL" in examined.stdout


def test_doctor_names_what_fails_and_still_checks_the_rest(run):
    with ScriptedModel(otherwise=Reply(status=401)) as server:
        examined = run("doctor", "--json", **server.environment)

    checks = {check["name"]: check for check in json.loads(examined.stdout)}
    assert examined.exit_code == 1
    assert not checks["Language model"]["ok"]
    assert {"Workspace", "Embedder", "OCR", "Workspace search"} <= checks.keys()
    assert checks["LangSmith"]["sends"] is None


def test_a_langsmith_key_alone_sends_no_trace(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as langsmith:
        address = f"http://127.0.0.1:{langsmith.getsockname()[1]}"
        environment = os.environ | {"LANGSMITH_API_KEY": "key", "LANGSMITH_ENDPOINT": address}
        program = [sys.executable, "-c", "from ui.cli.main import main; main()"]
        subprocess.run(
            [*program, "ask", "Rent?", "--agent", "rag", "--workspace", tmp_path], env=environment, check=True
        )

        assert select.select([langsmith], [], [], 0)[0] == []
