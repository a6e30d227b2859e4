"""The databases' screen: what it says is what was done, and nothing typed is lost."""

import pytest
from playwright.sync_api import expect

from tests.sql.firm import execute

VANS = """CREATE TABLE vans (plate TEXT, driver TEXT, pin TEXT);
INSERT INTO vans VALUES ('1234 ABC', 'local', '9'), ('5678 DEF', 'ana', '7')"""
OWN_ROWS = "Each user's own rows"


@pytest.fixture
def url(firm, tmp_path):
    execute(url := f"sqlite:///{tmp_path}/fleet.sqlite", VANS)
    yield url
    if "fleet" in [database.name for database in firm.databases.list()]:
        firm.databases.disconnect("fleet")


@pytest.fixture
def screen(visitor):
    """With no draft left by another test."""
    return visitor.open().go("Settings", "Databases")


@pytest.fixture
def fleet(firm, url, request):
    firm.databases.connect("fleet", url, "firm", send_rows=False, hidden=["vans.pin"])
    return request.getfixturevalue("screen")


def section(screen, title):
    found = screen.main.get_by_test_id("stExpander").filter(has=screen.page.get_by_text(title, exact=True))
    if not screen.settled().page.evaluate(
        "(one) => one.open", found.locator("details").first.element_handle()
    ):
        screen.unfold(title)
    return found


def open_tab(screen, name):
    found = section(screen, "fleet")
    found.get_by_role("tab", name=name).click()
    expect(found.get_by_role("tabpanel", name=name).get_by_role("button", name="Save").first).to_be_visible()
    return found


def leave_and_return(screen):
    screen.tab("Memory")
    screen.settled().tab("Databases")


def box(screen, label):
    return screen.page.get_by_label(label, exact=True).locator("visible=true").last


@pytest.mark.full
def test_limits_hold_from_the_start_and_the_draft_outlasts_a_refusal_and_a_tab(screen, firm, url):
    section(screen, "Connect a database")
    screen.fill("Name", "fleet")
    screen.fill("Address", url)
    screen.choose("Collection", "firm")
    screen.press("Set limits first")
    screen.choose("Hidden tables and columns", "vans.pin")
    screen.page.keyboard.press("Escape")
    screen.fill(OWN_ROWS, "vans")
    screen.press("Connect")
    expect(screen.main).to_contain_text("The line “vans” is incomplete")
    assert "fleet" not in [database.name for database in firm.databases.list()]

    leave_and_return(screen)
    expect(box(screen, OWN_ROWS)).to_have_value("vans")
    screen.fill(OWN_ROWS, "vans: driver")
    screen.press("Connect")

    expect(screen.page.get_by_text("Connected, in firm.")).to_be_visible()
    assert firm.databases.run("fleet", "SELECT * FROM vans").rows == [["1234 ABC", "local"]]
    section(screen, "Connect a database")
    expect(box(screen, "Address")).to_have_value("")


def test_connecting_again_moves_nothing_and_replaces_no_other_database(fleet, firm, url, tmp_path):
    before = firm.databases.get("fleet")
    execute(other := f"sqlite:///{tmp_path}/other.sqlite", VANS)
    section(fleet, "Connect a database")
    fleet.fill("Name", "fleet")
    expect(fleet.main).to_contain_text("It stays in firm, with its limits")
    fleet.fill("Address", other)
    fleet.press("Connect")
    expect(fleet.main).to_contain_text("That name belongs to another database")

    fleet.fill("Address", url)
    fleet.press("Connect")

    expect(fleet.page.get_by_text("Connected, in firm.")).to_be_visible()
    assert firm.databases.get("fleet") == before


def test_the_address_is_changed_on_the_database_itself(fleet, firm, url, tmp_path):
    execute(other := f"sqlite:///{tmp_path}/other.sqlite", VANS)
    found = open_tab(fleet, "Connection")
    expect(box(fleet, "Address")).to_have_value(url)
    fleet.fill("Address", "postgresql://reader:hunter2@127.0.0.1:1/fleet")
    fleet.press("Save", found)
    expect(found).to_contain_text("The password cannot be saved")

    fleet.fill("Address", other)
    fleet.press("Save", found)

    expect(fleet.page.get_by_text("Saved.")).to_be_visible()
    now = firm.databases.get("fleet")
    assert (now.url, now.collection, now.limits.hidden) == (other, "firm", ["vans.pin"])


def test_saved_is_said_only_when_it_was_and_undoes_nobody_elses_limit(fleet, firm):
    found = open_tab(fleet, "Limits")
    fleet.fill(OWN_ROWS, "vans:")
    fleet.press("Save", found)
    expect(found).to_contain_text("is incomplete")

    fleet.fill(OWN_ROWS, "vans: driver")
    fleet.settled()
    firm.databases.limit("fleet", hidden=["vans.pin", "vans.plate"], own_rows={"vans": "1 = 0"})
    fleet.press("Save", found)
    expect(found).to_contain_text("someone else has just changed “Each user's own rows”")
    assert fleet.page.get_by_text("Saved.", exact=True).count() == 0

    fleet.press("Save", found)
    expect(fleet.page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert firm.databases.run("fleet", "SELECT * FROM vans").rows == [["local"]]


def test_a_query_being_typed_outlasts_a_refusal_and_a_tab(fleet, firm):
    found = open_tab(fleet, "Saved queries")
    fleet.fill("A question that keeps coming up", "How many vans are there?")
    fleet.fill("The SQL that answers it", "SELECT COUNT(*) FROM van")
    fleet.press("Save the query", found)
    expect(found).to_contain_text("no table van")

    box(fleet, "The SQL that answers it").fill("SELECT COUNT(*) FROM vans")
    leave_and_return(fleet)
    fleet.press("Save the query", open_tab(fleet, "Saved queries"))

    expect(fleet.page.get_by_text("Saved.", exact=True)).to_be_visible()
    expect(box(fleet, "The SQL that answers it")).to_have_value("")
    assert [query.template.sql for query in firm.databases.queries("fleet")] == ["SELECT COUNT(*) FROM vans"]
