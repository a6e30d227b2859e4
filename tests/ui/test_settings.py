import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from evals.records import RunRecord, keep_record
from tools.context.question.glossary import Glossary


def test_a_database_is_connected_and_a_column_hidden(visitor, firm, tmp_path):
    with closing(sqlite3.connect(tmp_path / "fleet.sqlite")) as db:
        db.executescript(
            "CREATE TABLE vans(plate TEXT, pin TEXT); INSERT INTO vans VALUES ('1234 ABC', '9');"
        )
    visitor.go("Settings", "Databases").unfold("Connect a database")
    visitor.fill("Name", "fleet")
    visitor.fill("Address", f"sqlite:///{tmp_path}/fleet.sqlite")
    visitor.press("Connect")
    visitor.unfold("fleet")
    fleet = visitor.main.get_by_test_id("stExpander").filter(has_text="fleet.sqlite")
    fleet.get_by_role("tab", name="Limits").click()
    visitor.choose("Hidden tables and columns", "vans.pin")
    visitor.page.keyboard.press("Escape")
    visitor.press("Save", fleet)
    expect(visitor.page.get_by_text("Saved.")).to_be_visible()

    assert [column.name for column in firm.databases.get("fleet").tables[0].columns] == ["plate"]
    firm.databases.disconnect("fleet")


def test_a_form_is_uploaded_and_the_health_check_finds_it(visitor, firm):
    schema = b"title: Book a room\ntype: object\nproperties:\n  room: {type: string}\n"
    visitor.go("Settings", "Forms").unfold("Add a form")
    visitor.upload({"name": "room.yaml", "mimeType": "text/yaml", "buffer": schema})
    visitor.press("Add")
    expect(visitor.main).to_contain_text("Book a room")

    visitor.tab("Workspace")
    visitor.press("Check everything")

    expect(visitor.main.get_by_role("row", name="Form room")).to_contain_text("Fine")
    firm.forms.remove("room")


def test_the_glossary_and_memory_are_edited(visitor, firm):
    visitor.go("Settings", "Glossary").fill("Your own entries", "burofax, certified letter")
    visitor.press("Save")
    visitor.settled().tab("Memory")
    visitor.fill("Something to remember", "I sit in the Bilbao office")
    visitor.press("Remember")
    expect(visitor.main).to_contain_text("I sit in the Bilbao office")
    visitor.press("Forget")
    expect(visitor.main).to_contain_text("Nothing is remembered")

    assert firm.configuration.get(Glossary).own == ["burofax, certified letter"]
    firm.configuration.set(Glossary())


def test_what_is_saved_is_kept_however_soon_the_next_click_comes(visitor, firm):
    visitor.go("Settings", "Memory").fill("Something to remember", "I work mornings")

    with visitor.stalled():
        visitor.press("Remember")
        visitor.page.get_by_role("tab", name="Model").click()

    expect(visitor.page.get_by_text("No model is set")).to_be_visible()
    assert [note.text for note in firm.memory.list()] == ["I work mornings"]
    firm.memory.clear()


def test_an_evaluation_shows_in_activity(visitor, firm):
    record = RunRecord(kind="eval", suite="example", cases=3, systems={"legajo": {"recall": 0.75}})
    keep_record(record, firm.services.workspace.folder)

    expect(visitor.go("Activity", "Evaluations").main.get_by_role("row", name="recall")).to_contain_text(
        "0.750"
    )
