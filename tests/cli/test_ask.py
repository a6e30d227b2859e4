import json
import shlex
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from tests.support.office import RENT, TAKE_LEAVE, add_documents, add_forms
from tools.errors import LegajoError
from ui.cli.main import legajo as program


@pytest.fixture
def run(legajo, settings):
    add_documents(legajo)
    add_forms(legajo)
    runner = CliRunner(env={"LEGAJO_WORKSPACE": str(settings.workspace)})
    return lambda *arguments, **options: runner.invoke(program, arguments, **options)


def test_an_answer_names_its_source_once(run):
    done = run("ask", RENT)

    assert "900 euros" in done.stdout
    assert done.stdout.count("Lease of the Olmedo warehouse ·") == 1


def test_json_is_alone_on_standard_output_and_not_found_is_a_success(run):
    done = run("ask", "What is the fee of Bartholomew?", "--json", "--trace")

    assert (done.exit_code, json.loads(done.stdout)["abstained"]) == (0, True)
    assert "Route: Documents" in done.stderr


def test_now_sets_the_day_from_which_dates_count(run):
    done = run("ask", "¿Qué casos tratamos el mes pasado?", "--now", "2023-09-10", "--json")

    assert [piece["title"] for piece in json.loads(done.stdout)["evidence"]] == ["Despido de Marín"]


def test_a_pending_form_says_how_to_go_on_in_the_same_workspace(run, settings):
    hint = run("ask", TAKE_LEAVE, "--workspace", str(settings.workspace)).stderr.strip().splitlines()[-1]

    done = CliRunner().invoke(program, [*shlex.split(hint.replace('"..."', "yes"))[1:], "--json"])

    assert json.loads(done.stdout)["form"]["status"] == "submitted"


def test_a_batch_answers_in_order_and_a_bad_line_does_not_stop_the_rest(run):
    lines = [
        json.dumps({"id": 1, "question": "¿Qué casos de despido hubo en 2023?", "thread": "a", "gold": []}),
        "{broken",
        "",
        json.dumps({"id": "x", "question": "hello", "agent": "oracle"}),
        json.dumps({"id": "y"}),
        json.dumps({"id": 2, "question": "¿y en 2024?", "thread": "a"}, ensure_ascii=False),
    ]

    done = run("ask", "--batch", "-", input="\r\n".join(lines).encode("utf-16"))

    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(one["id"], "error" in one) for one in results] == [
        (1, False), (None, True), ("x", True), ("y", True), (2, False),
    ]  # fmt: skip
    assert results[-1]["evidence"][0]["title"] == "Despido de Soto"
    assert isinstance(done.exception, LegajoError)


@pytest.mark.parametrize(
    "arguments", [["ask"], ["ask", "hi", "--agent", "oracle"], ["memory", "erase"], ["feedback"]]
)
def test_wrong_usage_exits_with_2(arguments):
    assert CliRunner().invoke(program, arguments).exit_code == 2


def test_an_attached_file_is_what_this_contract_means(run, tmp_path):
    (tmp_path / "loan.md").write_text("# Loan to Brisa\n\nBrisa repays 7,000 euros within two years.")

    assert "7,000" in run("ask", "Summarise this contract", "--attach", str(tmp_path / "loan.md")).stdout


def test_what_an_attachment_leaves_unread_is_named(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "loan.zip", "w") as archive:
        archive.writestr("loan.md", "# Loan to Brisa\n\nBrisa repays 7,000 euros within two years.")
        archive.writestr("plan.dwg", b"\0\1")

    done = run("ask", "How much does Brisa repay?", "--attach", str(tmp_path / "loan.zip"))

    assert ("7,000" in done.stdout, "dwg" in done.stderr) == (True, True)


def test_the_chat_keeps_its_thread_and_survives_a_bad_line(run):
    typed = ["¿Qué casos de despido hubo en 2023?", "/attach nowhere.pdf", "¿y en 2024?", "/good", "/quit"]

    done = run("chat", "--thread", "t", input="\n".join(typed))

    assert "Soto" in done.stdout
    assert "nowhere.pdf cannot be attached" in done.stderr
    assert json.loads(run("feedback", "--export").stdout)["question"] == "¿Qué casos de despido hubo en 2024?"


def test_threads_are_listed_shown_exported_and_deleted(run):
    run("ask", RENT, "--thread", "t")
    run("threads", "rename", "t", "Olmedo")

    assert [thread["title"] for thread in json.loads(run("threads", "--json").stdout)] == ["Olmedo"]
    assert "900" in run("threads", "show", "t").stdout
    assert run("threads", "export", "t").stdout.startswith("# Olmedo")
    run("threads", "delete", "t")
    assert "no threads" in run("threads", "list").stdout


def test_memory_is_listed_and_erased(run):
    run("ask", "Remember that I work in Burgos")
    [note] = json.loads(run("memory", "--json").stdout)

    run("memory", "erase", note["id"])

    assert "Nothing is remembered" in run("memory").stdout


def test_an_ordinary_question_loads_nothing_that_it_does_not_need(run, settings):
    run("ask", RENT)
    command = [sys.executable, "-X", "importtime", "-c", "from ui.cli.main import main; main()", "ask", RENT]

    done = subprocess.run(
        [*command, "--workspace", settings.workspace], capture_output=True, text=True, check=True
    )

    loaded = {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}
    assert "900" in done.stdout
    assert not loaded & {"sklearn", "torch", "openai", "duckdb", "sqlglot", "trafilatura", "agents.web.flow"}
