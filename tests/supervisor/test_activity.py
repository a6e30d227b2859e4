"""Looking back over turns: the search, the titles, the filters and what was never answered."""

import shlex
from contextlib import nullcontext

import pytest
from click.testing import CliRunner
from sqlalchemy import update

from legajo import Legajo
from tests.support.office import reader_of
from tests.support.postgres import postgres_server
from tests.support.scripted_model import citing
from tools.settings import Settings
from tools.storage.tables.threads import threads
from tools.task import Filters
from ui.cli.main import legajo as command

DOCK = "# Dock lease\n\nThe dock costs 410 euros a month, with 5% for Núñez [sic].".encode()
MERGER = b"# Merger plan\n\nThe merger with Quillon closes in May."


@pytest.mark.parametrize("database", ["SQLite", pytest.param("PostgreSQL", marks=pytest.mark.full)])
def test_a_search_finds_only_what_its_reader_is_shown(tmp_path, database):
    with postgres_server() if database == "PostgreSQL" else nullcontext() as url:
        legajo = Legajo.open(Settings(workspace=tmp_path, database_url=url))
        legajo.sources.upload("dock.md", DOCK, "docks")
        legajo.sources.upload("merger.md", MERGER, "board")
        ana = reader_of(legajo, "ana", "docks", "board")
        dock = ana.chat.ask("What does the dock cost?", agent="rag")
        merger = ana.chat.ask("When does the merger close?", agent="rag")

        assert ana.threads.search("the") == [merger.turn, dock.turn]
        assert ana.threads.search("NUNEZ 5% [sic] what") == [dock.turn]
        assert ana.threads.search("dock Quillon") == legajo.threads.search("dock") == []

        reader_of(legajo, "ana", "docks")

        assert ana.threads.search("Quillon") == ana.threads.search("merger") == []
        assert ana.threads.search("t") == [dock.turn]
        assert [turn.id for turn in ana.threads.activity(1, start=1)] == [dock.turn]
        assert ana.threads.count_turns() == 2
        assert ana.threads.get(merger.thread).title == "(first message withheld)"
        legajo.services.close()


def test_a_search_misses_the_part_of_an_answer_that_is_withheld(legajo, scripted):
    legajo.sources.upload("dock.md", DOCK, "docks")
    legajo.sources.upload("merger.md", MERGER, "board")
    ana = reader_of(legajo, "ana", "docks", "board")
    scripted.otherwise = citing(
        "The dock costs 410 euros a month [The dock costs].\n\nMind the takeover too."
    )
    turn = ana.chat.ask("What does the dock cost, given the merger with Quillon?").turn
    assert ana.threads.search("takeover") == [turn]

    reader_of(legajo, "ana", "docks")

    assert (ana.threads.search("takeover"), ana.threads.search("410")) == ([], [turn])


def test_filters_are_exported_in_words_without_a_source_that_is_gone(legajo):
    chosen = [
        legajo.sources.upload(name, text).sources[0] for name, text in (("d.md", DOCK), ("m.md", MERGER))
    ]
    filters = Filters(collections=["default"], sources=chosen, title="dock", person="Ana", year=2025)
    legajo.chat.ask("What can you do?", thread="t", filters=filters)
    legajo.sources.remove(["Merger plan"])

    assert (
        "Filters: collection General; source “Dock lease”, one that is no longer available;"
        " title contains “dock”; person Ana; year 2025"
    ) in legajo.threads.export("t")


def test_the_command_that_is_shown_for_an_unanswered_message_sends_it(legajo, settings):
    message = "--what's $HOME?"
    legajo.threads.start(thread="my thread")
    with legajo.services.workspace.write() as db:
        db.execute(update(threads), {"asking": message})

    shown = CliRunner().invoke(command, ["threads", "show", "my thread", f"--workspace={settings.workspace}"])
    CliRunner().invoke(command, shlex.split(shown.stdout.splitlines()[-1])[1:], catch_exceptions=False)

    assert [turn.message for turn in legajo.threads.turns("my thread")] == [message]
    assert legajo.threads.get("my thread").unanswered is None
