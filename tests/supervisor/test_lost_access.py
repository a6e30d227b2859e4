"""An earlier answer is withheld whenever its reader loses what it showed, wherever it is kept."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import delete

from tests.support.office import RENT, files_holding, reader_of
from tests.support.scripted_model import calling, citing
from tools.storage.tables.threads import grounds

ROWS = "SELECT status, process FROM findings"
CHOOSING = {
    "title": "Book an audit",
    "required": ["process"],
    "properties": {
        "process": {
            "type": "string",
            "x-choices": {"database": "quality", "sql": "SELECT DISTINCT process FROM findings"},
        }
    },
}


@pytest.fixture
def ana(legajo, lease, database):
    legajo.accounts.add_collection("partners")
    return reader_of(legajo, "ana", "default", "olmedo")


def everything_kept(user):
    checkpoints = list(user.services.checkpoints.saver.list(None))
    exports = [user.threads.export("t", kind) for kind in ("markdown", "json")]
    return str([exports, user.threads.list(), user.threads.activity(), checkpoints])


def follow_ups(user):
    return str(
        [user.chat.ask(text, thread="t").answer for text in ("make it shorter", "save this query", "yes")]
    )


def test_moving_a_source_withholds_the_answers_from_it_and_moving_it_back_restores_them(legajo, lease, ana):
    ana.chat.ask(RENT, thread="t")
    ana.chat.ask("make it shorter", thread="t")

    legajo.sources.correct_as_typed(lease, collection="partners")
    assert "900 euros" not in everything_kept(ana) + follow_ups(ana)

    legajo.sources.correct_as_typed(lease, collection="olmedo")
    assert "900 euros" in everything_kept(ana)


def test_moving_a_spreadsheet_withholds_its_rows(legajo, ana):
    [sheet] = legajo.sources.upload("costs.csv", b"client,amount\nZubiri,110\n").sources
    assert ana.chat.ask("SELECT * FROM costs", thread="t").sql.rows

    legajo.sources.correct_as_typed(sheet, collection="partners")

    assert "Zubiri" not in everything_kept(ana) + follow_ups(ana)


LIMITS = [
    {"hidden": ["findings.process"]},
    {"hidden": ["findings"]},
    {"allowed": []},
    {"own_rows": {"findings": "status = :user"}},
]


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("stored_by_the_last_release", [False, True])
def test_a_later_limit_withholds_the_rows_that_it_covers(legajo, ana, limits, stored_by_the_last_release):
    assert ana.chat.ask(ROWS, thread="t").sql.rows
    if stored_by_the_last_release:
        with legajo.services.workspace.write() as db:
            db.execute(delete(grounds).where(grounds.c.kind == "table"))

    legajo.databases.limit("quality", **limits)

    assert "billing" not in everything_kept(ana) + follow_ups(ana)


def test_a_later_limit_withholds_rows_that_a_model_told(legajo, ana, scripted):
    scripted.say(
        calling("query_database", sql=ROWS), citing("It is billing [billing]."), "As I said, billing."
    )
    for message in ("Which process has findings?", "Say it again"):
        assert "billing" in ana.chat.ask(message, thread="t").answer
    scripted.otherwise = "Nothing."
    scripted.requests.clear()

    legajo.databases.limit("quality", hidden=["findings.process"])

    assert "billing" not in everything_kept(ana) + follow_ups(ana) + str(scripted.prompts)


def test_a_limit_on_something_else_withholds_nothing(legajo, ana):
    ana.chat.ask("SELECT status FROM findings", thread="t")

    legajo.databases.limit("quality", hidden=["findings.process"], seconds=5)

    assert ana.threads.turns("t")[0].result.sql.rows == [["open"], ["closed"]]


@pytest.mark.parametrize("loss", ["moved", "disconnected"])
def test_a_forms_choices_go_with_their_database(legajo, ana, tmp_path, loss):
    with closing(sqlite3.connect(tmp_path / "quality.sqlite")) as db, db:
        db.execute("INSERT INTO findings (status, process) VALUES ('open', 'payroll')")
    legajo.forms.upload("audit.json", json.dumps(CHOOSING).encode())
    assert "payroll" in ana.chat.ask("Book an audit", thread="t", agent="form").answer

    if loss == "moved":
        legajo.databases.connect("quality", f"sqlite:///{tmp_path / 'quality.sqlite'}", "partners")
    else:
        legajo.databases.disconnect("quality")

    assert "payroll" not in everything_kept(ana)


def test_moving_a_form_withholds_its_turns(legajo, ana):
    form = json.dumps(
        {
            "title": "Ask for a bonus",
            "required": ["amount"],
            "properties": {"amount": {"type": "number", "title": "Windfall"}},
        }
    )
    legajo.forms.upload("bonus.json", form.encode())
    assert "windfall" in ana.chat.ask("Ask for a bonus", thread="t", agent="form").answer.lower()

    legajo.forms.upload("bonus.json", form.encode(), collection="partners")

    assert "windfall" not in everything_kept(ana).lower()


def test_a_draft_loses_what_it_took_from_a_source_that_is_out_of_reach(legajo, lease, forms, ana, scripted):
    def fill(request):
        number = int(citing("[gate code]")(request).strip("[]"))
        value = {"field": "description", "value": "The gate code is zanzibar.", "passages": [number]}
        return calling("fill_form", form="finding", values=[value])

    scripted.say(fill, calling("resume_form"))
    assert "zanzibar" in ana.chat.ask("Report the Olmedo gate code as a finding", thread="t").answer

    legajo.sources.correct_as_typed(lease, collection="partners")

    assert "zanzibar" not in str([ana.forms.drafts(), ana.chat.ask("Continue my finding", thread="t")])


def test_help_keeps_no_name_of_an_erased_spreadsheet(legajo, settings):
    [sheet] = legajo.sources.upload("zubiri.csv", b"client,amount\nSoto,110\n").sources
    assert "zubiri" in legajo.chat.ask("Which databases are connected?", thread="t", agent="help").answer

    legajo.sources.remove([sheet])

    assert files_holding(settings.workspace, "zubiri") == []


@pytest.fixture
def report(ana, web):
    web.publish(
        "Storage",
        "Storage like the Olmedo warehouse is scarce, say the estate agents of Quintanilla this winter.",
    )
    asked = ana.chat.ask(
        "Write a report on the Olmedo warehouse, using our documents",
        thread="t",
        outline=["Storage", "Monthly rent"],
    )
    done = ana.chat.ask("yes", thread="t") if asked.pending else asked
    assert "Quintanilla" in done.answer
    return done


def test_a_deleted_report_leaves_its_thread(ana, report):
    ana.reports.delete(report.report)

    assert "Quintanilla" not in everything_kept(ana) + follow_ups(ana)


def test_a_report_is_withheld_when_a_source_of_it_is_moved(legajo, lease, ana, report):
    assert lease in {piece.source for piece in report.evidence}

    legajo.sources.correct_as_typed(lease, collection="partners")

    assert ana.reports.list() == []
    assert "900 euros" not in everything_kept(ana)
