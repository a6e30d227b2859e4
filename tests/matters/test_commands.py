"""`legajo brief` and `legajo agenda`, and what `doctor` and `audit` say of them."""

import json

import pytest
from click.testing import CliRunner
from docx import Document

from tests.support.matters import MATTER, add, is_a_revision, reader
from tests.support.scripted_model import Reply
from tools.errors import LegajoError
from tools.matters.health import check_matters
from tools.models.choice import ModelSettings
from tools.settings import Settings
from ui.cli.main import legajo as commands

NOW = "--now=2025-03-12T09:00"


@pytest.fixture
def settings(tmp_path):
    return Settings(workspace=tmp_path / "workspace")


@pytest.fixture
def cli(legajo, settings):
    def invoke(*arguments):
        return CliRunner().invoke(commands, [*map(str, arguments), "--workspace", str(settings.workspace)])

    return invoke


@pytest.fixture
def agenda(cli):
    return lambda *arguments: json.loads(cli("agenda", *arguments, NOW, "--json").stdout)


def test_a_brief_is_refreshed_and_exported_and_outlives_a_failing_model(legajo, model, cli, tmp_path):
    add(legajo, "lease.md")
    first = cli("brief", MATTER, "--refresh")
    assert first.stderr.startswith("Each source of this matter is sent whole")
    assert "Reading: 1 of 1." in first.stderr
    assert all(
        words in first.stdout for words in ("Written on", "900 euros [1]", "- [1] Lease of the Ferrer")
    )

    add(legajo, "rent.eml")
    model.otherwise = lambda request: Reply("No", status=400) if is_a_revision(request) else reader(request)
    failed = cli("brief", MATTER, "--refresh")
    assert failed.exit_code == 1
    assert all(words in failed.stdout for words in ("Written on", "900 euros", "yet: 1", "update failed"))

    model.otherwise = reader
    page = json.loads(cli("brief", MATTER, "--refresh", "--json", "--output", tmp_path / "brief.docx").stdout)
    written = "\n".join(paragraph.text for paragraph in Document(tmp_path / "brief.docx").paragraphs)
    assert ("950 euros" in page["answer"], page["unread"], len(page["evidence"])) == (True, 0, 2)
    assert all(words in written for words in ("Brief: ferrer", "950 euros", "] Rent", "] Lease of the"))


def test_the_switch_says_what_is_sent_and_the_doctor_and_the_log_show_it(legajo, services, model, cli):
    add(legajo, "lease.md")

    assert "is sent whole" in cli("brief", MATTER, "--keep-current").stderr
    assert cli("brief", MATTER, "--refresh", "--output", "brief.pdf").exit_code == 2
    assert model.calls == 0
    (check,) = check_matters(services.workspace, services.models.chosen())
    assert (MATTER in check.detail, check.sends) == (True, None)

    cli("brief", MATTER, "--no-keep-current")
    assert list(check_matters(services.workspace, services.models.chosen())) == []
    assert "stop keeping current" in cli("audit").stdout


def test_with_no_model_a_matter_has_its_timeline_people_and_latest_activity(legajo, cli):
    add(legajo, "survey.eml", "lease.md", "hearing.eml")

    shown = cli("brief", MATTER, "--refresh")

    assert (shown.exit_code, "nothing is sent" in shown.stderr) == (0, True)
    in_order = ["No model has written", "3 February 2025**: Lease", "3 March 2025**: Hearing [2]"]
    in_order += ["Nadia Roca (messages: 2)", "Here is the survey that I promised. [3]", "- [3] Survey"]
    assert sorted(in_order, key=shown.stdout.index) == in_order


def test_a_stored_brief_cannot_be_refreshed_with_no_model(legajo, arrive, cli):
    arrive("lease.md")
    legajo.configuration.set(ModelSettings())

    stale = cli("brief", MATTER, "--refresh")

    assert (stale.exit_code, "900 euros" in stale.stdout) == (1, True)


def test_items_are_listed_confirmed_closed_and_proposals_settled(arrive, cli, agenda, tmp_path):
    arrive("hearing.eml")
    survey, hearing = agenda()
    assert survey.keys() >= {"id", "what", "who", "due", "status", "collection", "evidence"}
    assert (survey["due"], survey["evidence"][0]["file"]) == ("2025-03-14", "hearing.eml")
    for item in (survey, hearing):
        agenda("confirm", item["id"])

    arrive("postponed.eml", "survey.eml")
    assert "proposed: Wed 2025-04-02" in cli("agenda", NOW).stdout
    assert agenda("accept", hearing["id"])["due"] == "2025-04-02"
    assert agenda("decline", survey["id"])["status"] == "open"
    assert "Nothing is proposed" in str(cli("agenda", "decline", survey["id"]).exception)

    agenda("done", survey["id"])
    agenda("dismiss", hearing["id"])
    assert agenda("--collection", MATTER, "--ics", tmp_path / "agenda.ics") == []
    assert [item["status"] for item in agenda("--all")] == ["done", "moved", "cancelled"]
    assert b"STATUS:CANCELLED" in (tmp_path / "agenda.ics").read_bytes()


def test_a_day_is_typed_in_words_or_counted_from_another(legajo, cli, agenda):
    legajo.accounts.add_collection(MATTER)
    item = agenda("add", "File the reply", "--collection", MATTER, "--due", "el lunes", "--time", "9:30")
    assert (item["due"], item["time"]) == ("2025-03-17", "09:30")

    counted = cli("agenda", "edit", item["id"], "--period", 10, "workdays", "--from", "Monday", NOW).stdout
    assert "Mon 2025-03-24" in counted
    assert "without any court's own rules: Monday 24 March 2025 = 10 March 2025 + 10 working days" in counted
    before = agenda(
        "add", "Brief counsel", "--collection", MATTER, "--period", 1, "weeks", "--before", "2 April"
    )
    assert (before["due"], bool(before["working"])) == ("2025-03-26", True)
    assert agenda("edit", before["id"], "--due", "3 March")["due"] == "2026-03-03"

    kept = agenda()
    for wrong in (
        ["--due", "some day"],
        ["--due", "next month"],
        ["--due", "10 working days after Monday"],
        ["--time", "25:00"],
        ["--what", " "],
        ["--period", 0, "days"],
        ["--period", 5, "years", "--from", "9999-01-01"],
        ["--from", "today"],
        [],
    ):
        refused = cli("agenda", "edit", item["id"], *wrong, NOW)
        assert refused.exit_code == 2 or isinstance(refused.exception, LegajoError), wrong
    assert agenda() == kept
