import datetime as dt
import json

import pytest
from click.testing import CliRunner

from legajo import Legajo
from legajo.demo.current_work import FIRST_DAY
from legajo.demo.firm import EXAMPLES, is_demo, open_demo
from tools.errors import LegajoError
from tools.settings import Settings
from ui.cli.main import legajo as cli

NOW = dt.datetime(2026, 7, 1, 10)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A user's workspace with one file in it."""
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("user") / "workspace"))
    legajo.sources.upload("mine.txt", b"My own note about the Dover warehouse.")
    return legajo


@pytest.fixture(scope="module")
def firm(own):
    servers = {"database_url": "postgresql://own", "chroma_url": "own"}
    return open_demo(Settings(workspace=own.services.workspace.folder, **servers), in_place=True)


def test_the_demo_stays_out_of_the_users_workspace_and_servers(own, firm):
    assert (is_demo(firm), is_demo(own)) == (True, False)
    assert [source.title for source in own.sources.list()] == ["mine.txt"]
    assert firm.services.workspace.engine.name == "sqlite"
    assert len(firm.sources.list()) == 55


def test_opening_it_again_on_a_later_day_adds_nothing(own, firm, monkeypatch):
    before, later = firm.sources.list(), firm.local_time() + dt.timedelta(9)
    monkeypatch.setattr(Legajo, "local_time", lambda _: later)

    assert open_demo(own.services.settings).sources.list() == before


def test_the_matters_in_hand_are_dated_by_the_day_that_it_was_first_opened(firm):
    today = dt.date.fromisoformat((firm.folder / FIRST_DAY).read_text().strip())

    def ages(collection):
        return sorted((today - source.date).days for source in firm.sources.list(collection))

    assert ages("kestrel") == [1, 2, 4, 6, 10, 12, 16, 70, 120]
    assert ages("miralbueno") == [30, 80, 90, 100, 110]
    assert [(today - item.due).days for item in firm.agenda.list() if item.edited_by] == [2]


def test_it_has_a_draft_that_warns_of_an_internal_figure_and_a_table_to_fill(firm):
    (draft,), (table,) = firm.drafts.list(), firm.reviews.list()

    assert ["£62,000" in warning.text for warning in firm.drafts.get(draft.id).warnings] == [True]
    assert firm.reviews.cost(table.id).cells == 15


def test_an_amendment_is_read_only_with_its_own_suppliers_contract(firm):
    table = firm.reviews.fill(firm.reviews.create(["Plazo de preaviso"], "miralbueno"))

    assert [row.title for row in table.rows if row.read_with] == ["Contrato de lavandería"]
    assert "30 días" in next(row for row in table.rows if "jardinería" in row.title).cells[0].answer
    firm.reviews.delete(table.id)


def test_a_matter_with_no_brief_is_summarised_from_its_own_sources(firm):
    assert {piece.collection for piece in firm.chat.ask("Summarise kestrel").evidence} == {"kestrel"}


def test_it_never_takes_over_a_folder_that_holds_other_files(tmp_path):
    (tmp_path / "workspace-demo").mkdir()
    (tmp_path / "workspace-demo/notes.txt").write_text("mine")

    with pytest.raises(LegajoError, match="holds other files"):
        open_demo(Settings(workspace=tmp_path / "workspace"))


FACTS = {
    "en": ["6,300", "almond biscuits", "31 March 2026", "personal diary"],
    "es": ["4.650", "412/2025", "tacógrafo", "18 de noviembre"],
}


@pytest.mark.parametrize(
    ("question", "fact"),
    [pair for language in FACTS for pair in zip(EXAMPLES[language], FACTS[language], strict=True)],
)
def test_every_example_question_is_answered(firm, question, fact):
    result = firm.chat.ask(question, now=NOW)

    assert fact in result.answer
    assert result.evidence


@pytest.mark.parametrize(
    ("question", "standings"),
    [
        ("¿Cuál es la renta de la nave de Bodegas Valdeluz?", [("current", "4.650"), ("earlier", "4.200")]),
        ("What is the rent of the Valdeluz warehouse?", [("current", "4.650"), ("earlier", "4.200")]),
        ("What was Valdeluz's rent as of March 2024?", [("current", "4.200"), ("later", "4.650")]),
    ],
)
def test_the_rent_in_force_leads(firm, question, standings):
    evidence = firm.chat.ask(question, now=NOW).evidence

    for piece, (standing, rent) in zip(evidence[:2], standings, strict=True):
        assert (piece.standing, rent in piece.text) == (standing, True)


def test_a_contract_s_story_runs_from_its_signing_to_the_lawsuit(firm):
    answer = firm.chat.ask("¿Qué pasó con el contrato CT-2024-031?", now=NOW).answer

    assert answer.index("se obliga a llevar") < answer.index("Emitida por") < answer.index("no ha abonado")
    assert "a través de F-2024-118" in answer


def test_the_command_prints_answers_in_both_languages(firm):
    arguments = ["demo", f"--workspace={firm.services.workspace.folder}"]

    printed = json.loads(CliRunner().invoke(cli, [*arguments, "--no-ui", "--json"]).stdout)

    assert {result["language"] for result in printed if result["evidence"]} == {"en", "es"}
    assert any("4.650" in result["answer"] for result in printed)
