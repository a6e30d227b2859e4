"""`add`, `sources`, `search`, `correct`, `versions`, `remove` and `reindex`, and how every command fails."""

import json
import sys

import pytest
from click.testing import CliRunner

from tests.support.workspaces import conversation, conversations, ended, refusal, run, start, write
from ui.cli.main import legajo as commands

LEASE = "# Contrato de alquiler\n\nEl preaviso es de 30 días."
LOADED = """import atexit, sys
first = set(sys.modules)
atexit.register(lambda: print(*sys.modules.keys() - first, file=sys.stderr))"""


@pytest.fixture
def cli(settings):
    def invoke(*arguments, **options):
        typed = [*map(str, arguments), "--workspace", str(settings.workspace)]
        return CliRunner().invoke(commands, typed, catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "files" / "lease.md", LEASE)
    call = conversation(
        "Llamada [red]", "2024-03-10", "Ana: El tejado tiene goteras.", "Luis: Aviso al seguro."
    )
    return write(tmp_path / "files" / "calls.json", conversations(call)).parent


def test_a_source_is_added_listed_found_corrected_and_removed(cli, folder):
    assert "no sources yet" in cli("sources").stdout
    assert "2 added, 0 updated, 0 unchanged" in cli("add", folder, "--collection", "Ruiz").stdout
    table = cli("sources").stdout
    assert all(cell in table for cell in ("Llamada [red]", "2024-03-10", "undated", "Ruiz"))
    assert cli("search", "preaviso").stdout.startswith("1. Contrato de alquiler · undated · Ruiz\n")

    corrected = cli("correct", "lease.md", "--title", "Nave", "--date", "5 de enero de 2023")
    assert corrected.stdout == "Nave (2023-01-05, in Ruiz).\n"
    assert cli("reindex").exit_code == 0
    assert cli("remove", "nave").stdout == "Removed Nave.\n"
    assert "preaviso" not in cli("search", "preaviso").stdout


def test_json_is_alone_on_standard_output_and_a_bad_file_makes_the_status_1(cli, folder):
    broken = write(folder / "broken.json", "{")

    added = cli("add", folder, "--json")

    report = json.loads(added.stdout)
    assert (added.exit_code, report["added"], report["fragments"]) == (1, 2, 2)
    assert report["failed"] == [{"path": str(broken), "reason": added.stderr.strip()}]
    call, _ = json.loads(cli("sources", "--json").stdout)
    wanted = {
        "kind": "conversation",
        "collection": "default",
        "date": "2024-03-10",
        "messages": 2,
        "pages": 0,
    }
    assert wanted.items() <= call.items()
    batch = cli("search", "--batch", "-", input='{"id": 1, "question": "goteras"}\n')
    assert json.loads(batch.stdout)["evidence"][0]["source"] == call["id"]


def test_a_long_list_has_a_line_for_each_source(cli, legajo, tmp_path):
    calls = [conversation(f"Llamada {number}", "2024-03-10", f"Ana: {number}") for number in range(301)]
    legajo.services.library.upload(
        "calls.json", conversations(*calls), legajo.scope, "default", replace=False
    )

    lines = cli("sources").stdout.splitlines()

    assert (len(lines), lines[-1].split()[1:4]) == (302, ["Llamada", "300", "default"])


@pytest.mark.parametrize(
    "arguments", [["add"], ["search"], ["correct", "a"], ["search", "a", "--now", "soon"]]
)
def test_wrong_usage_is_status_2(cli, arguments):
    assert cli(*arguments).exit_code == 2


@pytest.mark.parametrize(
    "group", ["threads", "memory", "databases", "queries", "forms", "reports", "outlines", "users", "tokens"]
)
def test_a_group_lists_what_it_holds_wherever_the_options_are_typed(cli, settings, group):
    first = CliRunner().invoke(commands, ["--workspace", str(settings.workspace), group, "--json", "list"])

    assert settings.workspace.exists()
    assert json.loads(first.stdout) == json.loads(cli(group, "--json").stdout)
    assert cli(group).stdout == cli(group, "list").stdout != ""


def test_help_imports_click_and_no_other_library(tmp_path):
    done = run(tmp_path / "unused", "--help", before=LOADED)

    libraries = {name.partition(".")[0] for name in done.stderr.split()} - sys.stdlib_module_names
    assert libraries - {"tools", "ui", "graph", "legajo", "evals"} == {"click"}
    assert not (tmp_path / "unused").exists()


def test_ordinary_commands_import_only_what_they_need(services, folder):
    # The export, which needs torch, happens once and in a process of its own.
    workspace, _ = services.workspace.folder, services.embedder

    added = run(workspace, "add", folder, before=LOADED)
    found = run(workspace, "search", "preaviso", before=LOADED)

    assert "30 días" in found.stdout
    assert "torch" not in added.stderr.split()
    for done in (found, run(workspace, "threads", "list", before=LOADED)):
        assert not {"torch", "chromadb", "alembic", "langgraph"} & {*done.stderr.split()}


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"LEGAJO_DATABASE_URL": "mysql:/oops"}, "LEGAJO_DATABASE_URL"),
        ({"LEGAJO_ENVIRONMENT": "1"}, "LEGAJO_ENVIRONMENT"),
    ],
)
def test_a_bad_variable_is_named_in_one_line(tmp_path, variables, named):
    assert named in refusal(run(tmp_path, "sources", **variables))


def test_a_file_that_cannot_be_written_is_named_in_one_line(tmp_path):
    (tmp_path / "format.lock").mkdir()

    assert "format.lock" in refusal(run(tmp_path, "sources"))
    assert "cannot be a workspace" in refusal(run(write(tmp_path / "file", ""), "sources"))


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    process = start(tmp_path, "sources")
    process.stdout.close()
    process.stdout = None

    assert ended(process).stderr == ""


def test_a_version_is_added_listed_shown_saved_and_restored(cli, folder, tmp_path):
    cli("add", folder)
    signed, saved = write(tmp_path / "signed.md", LEASE.replace("30", "45")), tmp_path / "old.md"

    added = cli("versions", "add", "lease.md", signed).stdout

    assert added.startswith("Replaced Contrato de alquiler (lease.md), in default. What it held is kept as")
    assert "2 (current)" in cli("versions", "list", "signed.md").stdout
    assert "30 días" in cli("versions", "show", "signed.md", 1).stdout
    cli("versions", "show", "signed.md", 1, "--output", saved)
    assert saved.read_text() == LEASE
    assert json.loads(cli("versions", "restore", "signed.md", 1, "--json").stdout)["number"] == 3
    assert "30 días" in cli("search", "preaviso").stdout


def test_add_names_what_it_replaces_and_prunes_an_empty_folder_only_by_force(cli, folder):
    cli("add", folder)
    write(folder / "lease.md", LEASE.replace("30", "45"))
    assert cli("add", folder).stderr.startswith("Replaced Contrato de alquiler (lease.md)")
    for file in list(folder.iterdir()):
        file.unlink()

    spared = cli("add", folder, "--prune")

    assert (spared.exit_code, "0 removed" in spared.stdout, "--force" in spared.stderr) == (1, True, True)
    assert "Removed Contrato de alquiler" in cli("add", folder, "--prune", "--force").stderr


def test_search_says_when_nothing_matches(cli, folder):
    cli("add", folder)

    assert "Nothing matches" in cli("search", "xylophone").stderr
    assert cli("search", "goteras").stderr == ""
