import json
import os
import pty
import re
import select
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.support.providers import Anthropic, Gemini, Ollama, Responses, capable
from tests.support.scripted_model import Reply, ScriptedModel
from tools.errors import LegajoError
from ui.cli.main import legajo as command

PHRASE = {"LEGAJO_SECRET_KEY": "a long random phrase"}


@pytest.fixture
def setup(services):
    def setup(*arguments, typed=None, **environment):
        given = ["setup", *arguments, "--workspace", str(services.workspace.folder)]
        return CliRunner(env=environment).invoke(command, given, input=typed)

    return setup


def findings(run):
    return {one["subject"]: (one["verdict"], one["detail"]) for one in json.loads(run.stdout)["findings"]}


@pytest.mark.parametrize(
    ("kind", "name", "context"),
    [
        (Anthropic, "claude-haiku-4-5", 200_000),
        (Gemini, "gemini-3.8-flash", 200_000),
        (ScriptedModel, "scripted", 32_768),
    ],
)
def test_a_script_sets_a_model_up_with_its_key(setup, process, kind, name, context):
    with kind(otherwise=capable) as server:
        provider = ["--provider", getattr(kind, "provider", "other"), "--base-url", server.url]
        run = setup(*provider, "--model", name, "--key-stdin", "--json", typed="sk-typed\n", **PHRASE)
        listed = setup(*provider, "--list", "--json", **PHRASE)
        model = process(secret_key=PHRASE["LEGAJO_SECRET_KEY"]).open_model()
        model.write("a", "b")

    assert {verdict for verdict, _ in findings(run).values()} == {"good"}
    assert (model.calls_tools, model.takes_pictures, model.whole_context) == (True, True, context)
    assert "sk-typed" in str(server.requests[-1].headers)
    assert "sk-typed" not in run.output
    assert json.loads(listed.stdout) == [name]


def test_openai_lists_only_what_can_chat_with_the_newest_first(setup):
    with Responses() as server:
        run = setup("--provider", "openai", "--base-url", server.url, "--list")

    assert run.stdout.split() == ["gpt-6-sol", "gpt-4o"]


def test_azure_takes_the_portals_address_and_learns_the_model_behind_a_deployment(setup, services):
    with ScriptedModel(otherwise=capable) as server:
        root = server.url.removesuffix("/v1")
        copied = f"{root}/openai/deployments/d/chat/completions?api-version=2025-01-01"
        given = ["--provider", "azure", "--base-url", copied, "--model", "gpt-4.1-2025-04-14"]
        setup(*given, AZURE_OPENAI_API_KEY="z", OPENAI_API_KEY="o")

    model = services.open_model()
    assert (model.choice.url, model.whole_context) == (f"{root}/openai/v1", 200_000)
    assert server.requests[0].headers["authorization"] == "Bearer z"


def test_a_failed_test_saves_nothing(setup, legajo, memory_keyring):
    with ScriptedModel(otherwise=Reply(status=401)) as server:
        run = setup("--base-url", server.url, "--model", "m", "--key-stdin", "--json", typed="wrong")

    assert run.exit_code == 1
    assert "refused the key" in findings(run)["connection"][1]
    assert legajo.configuration.needs_setup()
    assert memory_keyring.passwords == {}


def test_with_nowhere_to_keep_a_key_it_is_not_even_sent(setup):
    with ScriptedModel() as server:
        run = setup("--base-url", server.url, "--model", "m", "--key-stdin", typed="sk-typed")

    assert "LEGAJO_SECRET_KEY" in str(run.exception)
    assert server.calls == 0


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            '<tool_call>{"name": "find_hearing", "arguments": {"client": "Ortega"}}</tool_call>',
            "looks like a call",
        ),
        ("The hearing is on Monday.", "does not call"),
        (Reply(calls=[("find_hearing", "{client")]), "does not call"),
        (Reply("tools is not supported", status=400), "does not call"),
    ],
)
def test_a_model_that_makes_no_real_call_is_used_without_tools(setup, legajo, services, line, said):
    with ScriptedModel(otherwise=lambda request: line if request.tools else "A cat.") as server:
        run = setup("--base-url", server.url, "--model", "m", "--json")

    assert said in findings(run)["tools"][1]
    assert not services.open_model().calls_tools
    assert not services.open_model().takes_pictures
    legajo.configuration.change("model.name", "another")
    assert services.open_model().calls_tools


def test_a_busy_server_is_not_taken_for_one_without_tools(setup, services):
    with ScriptedModel(otherwise=lambda request: Reply(status=429) if request.tools else "Ready.") as server:
        run = setup("--base-url", server.url, "--model", "m", "--json")

    assert "could not be tested" in findings(run)["tools"][1]
    assert services.open_model().calls_tools


def test_a_context_that_is_not_declared_is_measured(setup, services):
    def small(request):
        too_long = len(request.prompt.split()) > 9000
        return Reply(status=400, error={"code": "context_length_exceeded"}) if too_long else capable(request)

    with ScriptedModel(otherwise=small) as server:
        setup("--base-url", server.url, "--model", "m")

    assert services.open_model().whole_context == 8192


def test_a_model_is_pulled_and_then_given_the_context_that_was_tested(setup, services):
    with Ollama(otherwise=capable) as server:
        at = ["--provider", "ollama", "--base-url", f"{server.url}/v1", "--pull"]
        unknown, run = setup(*at, "--model", "qwn"), setup(*at, "--model", "qwen3:8b")
        services.open_model().write("a", "b")

    assert "has no model qwn" in str(unknown.exception)
    assert "16,384 tokens, of a possible 131,072" in run.stdout
    assert {request.body["options"]["num_ctx"] for request in server.requests} == {16_384}
    assert "temperature" not in server.requests[-1].body["options"]


def test_the_environments_model_is_tested_without_becoming_a_setting(setup, legajo, process):
    with ScriptedModel(otherwise="Ready.") as server:
        assert setup(**server.environment).exit_code == 0

    assert not process(model="scripted", openai_base_url=server.url).open_model().calls_tools
    assert legajo.configuration.model() is None


def test_it_says_what_will_leave_the_machine(setup):
    hosted = setup("--provider", "anthropic", "--model", "any", "--no-test").stdout
    local, relayed = (
        json.loads(setup("--provider", "ollama", "--model", name, "--no-test", "--json").stdout)["sends"]
        for name in ("qwen3", "gpt-oss:120b-cloud")
    )

    for said in ("api.anthropic.com", "whole matters", "the thread", "notes", "pictures", "--no-rows"):
        assert said in hosted
    assert local is None
    assert "ollama.com" in relayed


def test_none_is_a_choice(setup, legajo):
    assert json.loads(setup("--provider", "none", "--json").stdout)["provider"] == "none"
    assert not legajo.configuration.needs_setup()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give --provider"),
        (["--provider", "azure", "--model", "m"], "Give --base-url"),
        (["--provider", "openai"], "Give --model"),
        (["--provider", "openai", "--model", "m"], "needs a key"),
        (["--provider", "openai", "--model", "m", "--key-stdin"], "no key on standard input"),
        (["--provider", "openai", "--model", "m", "--pull"], "only for Ollama"),
        (["--base-url", "nowhere", "--model", "m"], "not an address"),
    ],
)
def test_what_is_missing_is_named(setup, legajo, arguments, said):
    run = setup(*arguments)

    assert isinstance(run.exception, SystemExit | LegajoError)
    assert said in run.output + str(run.exception)
    assert legajo.configuration.needs_setup()


def test_in_a_terminal_it_asks_and_never_shows_the_key(legajo):
    program = [sys.executable, "-c", "from ui.cli.main import main; main()"]
    ours, theirs = pty.openpty()
    with ScriptedModel(otherwise=capable) as server:
        child = subprocess.Popen(
            [*program, "setup", "--workspace", legajo.services.workspace.folder],
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            env=os.environ | PHRASE,
            start_new_session=True,
        )
        screen = ""
        try:
            answers = {
                "Number": "6",
                "Address": server.url,
                "Key": "sk-typed",
                "Model .number": "1",
                "Saved": "",
            }
            for prompt, answer in answers.items():
                while not re.search(f"{prompt}.*: ", screen):
                    assert select.select([ours], [], [], 120)[0], screen
                    screen += os.read(ours, 4096).decode()
                os.write(ours, f"{answer}\n".encode())
            assert child.wait(120) == 0
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)

    assert "sk-typed" not in screen
    assert server.requests[0].headers["authorization"] == "Bearer sk-typed"
    assert legajo.configuration.model_name() == "scripted"
