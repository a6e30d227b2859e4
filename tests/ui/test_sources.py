"""The Sources screens: versions, corrections, searching, and text that is being typed."""

import datetime as dt
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.files import email
from tests.support.mail import Mail

SAID = "What was said, one speaker a line"
SUPPLY = b"# Gravel supply\n\nThe price of gravel is 5 euros a tonne."


@pytest.fixture(autouse=True)
def tidied(firm):
    before = {one.id for one in firm.sources.list()}
    yield
    firm.sources.remove([one.id for one in firm.sources.list() if one.id not in before])


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def box(visitor, label):
    return visitor.settled().page.get_by_label(label, exact=True).locator("visible=true").last


def open_source(visitor, title, tab=None):
    visitor.go("Sources", "Library").fill("Search", title)
    expect(visitor.main.locator("tbody tr")).to_have_count(1)
    visitor.settled().press(title, visitor.main.get_by_role("table"))
    expect(visitor.panel.get_by_role("heading", name=title)).to_be_visible()
    if tab:
        visitor.settled().tab(tab)
    return visitor.settled()


def type_collection(visitor, name):
    chooser = visitor.settled().page.get_by_role("combobox", name="Collection").last
    chooser.click()
    chooser.fill(name)
    visitor.page.get_by_role("option", name=f"Add: {name}").click()
    visitor.settled()


def test_a_new_version_goes_to_its_own_source_and_the_earlier_one_is_read_and_restored(visitor, firm):
    (first,) = firm.sources.upload("contract.md", b"# Yard lease\n\nThe rent is 900 euros.").sources
    visitor.go("Sources", "Upload files").upload(file("contract.md", SUPPLY))
    visitor.press("Add")
    expect(visitor.main).to_contain_text('It is unchanged, and the new one is "contract (2).md"')
    visitor.press("Dismiss")

    open_source(visitor, "Gravel supply", "Versions").upload(file("contract.md", SUPPLY.replace(b"5", b"6")))
    visitor.press("Upload this version")

    expect(visitor.page.get_by_text('"Gravel supply", in General, was replaced')).to_be_visible()
    expect(visitor.panel.get_by_role("row", name="Version 2")).to_contain_text("Current")
    assert "900" in firm.sources.read(first)[0].text
    visitor.settled().press("Version 1")
    expect(visitor.panel).to_contain_text("5 euros a tonne")
    assert visitor.settled().download("Download the original") == SUPPLY
    visitor.press("Restore this version")
    expect(visitor.page.get_by_text("Version 1 is restored")).to_be_visible()
    assert firm.sources.original(firm.sources.get("Gravel supply").id)[1] == SUPPLY


@pytest.mark.full
def test_a_refused_save_stores_nothing_and_keeps_what_was_typed(visitor, firm):
    (source,) = firm.sources.upload("supply.md", SUPPLY).sources
    open_source(visitor, "Gravel supply", "Correct").fill("Title", " ")
    visitor.fill("Period that it covers", "Q2 2024")

    visitor.press("Save", visitor.panel)

    expect(visitor.panel.get_by_role("alert")).to_contain_text("cannot be empty")
    assert firm.sources.get(source).period is None
    visitor.fill("Title", "Gravel")
    visitor.tab("Text")
    visitor.settled().tab("Correct")
    expect(visitor.panel).to_contain_text("Not saved yet")
    visitor.settled().press("Save", visitor.panel)
    expect(visitor.panel.get_by_role("heading", name="Gravel", exact=True)).to_be_visible()
    assert firm.sources.get(source).period.start == dt.date(2024, 4, 1)
    expect(visitor.panel).not_to_contain_text("Not saved yet")


@pytest.mark.full
def test_attaching_and_moving_in_one_save_does_both_or_neither(visitor, firm):
    (source,) = firm.sources.upload("supply.md", SUPPLY, "Quarry").sources
    firm.sources.write_conversation("Call at the quarry", dt.date(2025, 1, 7), "Ana: Hello.", "Quarry")
    (call,) = firm.sources.write_conversation(
        "Call to Norvík", dt.date(2025, 1, 8), "Eva: Hi.", "Norvík"
    ).sources
    open_source(visitor, "Gravel supply", "Correct").choose(
        "Attached to the conversation", "Call at the quarry"
    )
    type_collection(visitor, "norvik")

    visitor.press("Save", visitor.panel)

    expect(visitor.panel.get_by_role("alert")).to_contain_text("Nothing was saved")
    assert (firm.sources.get(source).collection, firm.sources.get(source).attached_to) == ("Quarry", None)
    visitor.choose("Attached to the conversation", "Call to Norvík")
    visitor.press("Save", visitor.panel)
    expect(visitor.panel).to_contain_text("Attached to Call to Norvík")
    assert (firm.sources.get(source).collection, firm.sources.get(source).attached_to) == ("Norvík", call)


def test_a_mail_is_downloaded_and_its_corrected_date_is_the_one_cited(visitor, firm):
    sent = email("The gazebo is insured.", subject="Gazebo", date="Sun, 10 Mar 2024 10:00:00 +0100")
    firm.sources.upload("gazebo.eml", sent)
    assert open_source(visitor, "Gazebo", "Correct").download("Download the original") == sent

    visitor.panel.get_by_role("spinbutton", name="month").click()
    visitor.page.keyboard.type("05")
    visitor.panel.get_by_role("heading", name="Gazebo").click()
    visitor.press("Save", visitor.panel)

    expect(visitor.panel).to_contain_text("10 May 2024")
    visitor.close_panel()
    expect(visitor.page.locator(".passage").first).to_contain_text("10 May 2024")


def test_a_pasted_conversation_outlasts_tabs_and_a_refusal_and_is_then_edited(visitor, firm):
    pasted = "[09:15, 20/1/2025] Ana: The hoist is stuck.\n[09:16, 20/1/2025] Luis: I will call Otxoa."
    visitor.go("Sources", "Write a conversation")
    type_collection(visitor, "Hoists")
    with visitor.stalled():
        box(visitor, SAID).fill(pasted)
        visitor.page.get_by_role("tab", name="Library").click()
    expect(visitor.page.get_by_label("Search", exact=True)).to_be_visible()
    visitor.go("Activity").go("Sources", "Write a conversation").press("Add")
    expect(visitor.main.get_by_role("alert")).to_contain_text("needs a title")
    expect(box(visitor, SAID)).to_have_value(pasted)

    box(visitor, "Title").fill("The hoist")
    visitor.press("Add")

    expect(box(visitor, SAID)).to_have_value("")
    source = firm.sources.get("The hoist")
    assert (source.messages, source.date, source.collection) == (2, dt.date(2025, 1, 20), "Hoists")
    open_source(visitor, "The hoist", "Edit").fill(SAID, pasted.replace("Otxoa", "Zubiri"))
    visitor.close_panel()
    open_source(visitor, "The hoist", "Edit").press("Save", visitor.panel)
    expect(visitor.page.get_by_text("kept as version 1")).to_be_visible()
    assert "Zubiri" in firm.sources.read(source.id)[0].text


def test_a_search_says_when_nothing_matches(visitor):
    visitor.go("Sources", "Library").fill("Search", "xylophone")
    expect(visitor.main).to_contain_text("Nothing matches your search")
    assert visitor.page.locator(".passage").count() == 0

    visitor.tab("Upload files")
    visitor.settled().tab("Library")
    expect(box(visitor, "Search")).to_have_value("xylophone")
    visitor.fill("Search", "")
    expect(visitor.main.get_by_role("table")).to_be_visible()


@pytest.mark.full
def test_a_thread_shows_each_mails_day_and_says_who_quotes_it_before_it_is_removed(visitor, firm):
    first = Mail(
        "1", "Irene Salas", dt.datetime(2025, 2, 17, 9, tzinfo=dt.UTC), "Son 5 euros.", subject="Grava"
    )
    reply = replace(first, id="2", time=first.time.replace(day=19), said="Vale.", answers=first)
    for mail in (first, reply, replace(reply, id="3", said="Míralo.", subject="Aviso")):
        firm.sources.upload(f"{mail.id}.eml", mail.eml())

    open_source(visitor, "Grava")
    expect(visitor.panel.get_by_role("heading", level=4)).to_have_text(["17 Feb 2025", "19 Feb 2025"])
    visitor.press("Remove", visitor.panel)

    expect(visitor.page.get_by_text("is still quoted in Aviso (3.eml)")).to_be_visible()
    visitor.page.reload()
    visitor.go("Chat")
