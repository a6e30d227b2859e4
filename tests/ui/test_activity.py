import json

import pytest
from playwright.sync_api import expect

from legajo import Legajo
from tests.support.browser import Visitor, running_app
from tools.settings import Settings

TURNS = 210
SEAT = {"title": "Book a seat", "required": ["row"], "properties": {"row": {"type": "integer"}}}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """The oldest turn has the only answer about the dock, and the next one was erased."""
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("activity") / "workspace"))
    legajo.configuration.change("region.language", "en")
    legajo.configuration.use_no_model()
    legajo.sources.upload("dock.md", "# Dock lease\n\nThe dock costs 410 euros, paid to Núñez.".encode())
    legajo.sources.upload("merger.md", b"# Merger plan\n\nThe merger with Quillon closes in May.")
    legajo.chat.ask("What does the dock cost?", agent="rag")
    legajo.chat.ask("When does the merger close?", agent="rag")
    legajo.sources.remove(["Merger plan"])
    legajo.forms.upload("seat.json", json.dumps(SEAT).encode())
    for message in ("Row: 14", "yes"):
        legajo.chat.ask(message, thread="seat", agent="form")
    legajo.forms.remove("seat")
    for _ in range(TURNS - 4):
        legajo.chat.ask("hello", thread="greetings")
    yield legajo
    legajo.services.close()


@pytest.fixture(scope="module")
def app(office):
    with running_app(office.services.workspace.folder) as url:
        yield url


@pytest.fixture
def visitor(browser, app):
    visitor = Visitor(browser, app).open("activity")
    yield visitor
    visitor.page.close()


@pytest.mark.full
def test_the_last_page_has_the_oldest_turn_and_explains_an_erased_one(visitor):
    expect(visitor.main).to_contain_text(f"1–25 of {TURNS}")

    visitor.main.get_by_role("button", name="Page 9").click()

    rows = visitor.main.get_by_role("row")
    expect(rows.last).to_contain_text("What does the dock cost?")
    expect(rows.nth(-2)).to_contain_text("This turn is not shown: it used something that was removed")
    expect(visitor.page.locator(".threads")).to_contain_text("First message withheld")


def test_a_search_finds_an_answer_whose_citation_opens_and_nothing_that_was_erased(visitor):
    visitor.fill("Search", "NUNEZ dock")
    expect(visitor.main.get_by_role("row")).to_have_count(2)
    visitor.main.locator("summary").filter(has_text="410 euros").click()
    visitor.press("Citation 1")
    expect(visitor.panel).to_contain_text("Dock lease")
    visitor.close_panel()

    visitor.fill("Search", "merger")

    expect(visitor.main).to_contain_text("No answer matches")


def test_a_removed_forms_submissions_are_downloaded(visitor):
    visitor.tab("Submissions")
    expect(visitor.main.get_by_role("row").last).to_contain_text("seat (no longer available)")
    assert visitor.settled().download("CSV").decode().rstrip().endswith(",14")

    visitor.go("Settings", "Forms").unfold("seat (no longer available)")
    assert visitor.download("Submissions in Excel").startswith(b"PK")
