"""A matter's page and the agenda, from the first brief to a question in the matter's chat."""

import pytest
from playwright.sync_api import expect

from legajo.agenda import ItemEdit
from tests.support.matters import MATTER, add, reader
from tests.support.scripted_model import Reply

HOSTILE = "Call <b>Ana</b> ![x](http://127.0.0.1:9/x.png)"


@pytest.fixture
def matter(firm, model):
    model.otherwise = reader
    add(firm, "lease.md", "hearing.eml")
    yield MATTER
    for thread in firm.threads.list():
        if thread.collection == MATTER:
            firm.threads.delete(thread.id)
    firm.sources.remove([source.id for source in firm.sources.list(MATTER)])
    firm.accounts.remove_collection(MATTER)


def test_a_matter_is_briefed_followed_and_asked_about(visitor, firm, model, matter):
    page, main = visitor.page, visitor.main
    visitor.go("Matters").press(matter)
    expect(main).to_contain_text("No brief yet")
    expect(main.get_by_role("row", name="Nadia Roca")).to_contain_text("3 Mar 2025")
    assert page.url.endswith(f"/matters?matter={matter}")
    assert model.calls == 0

    visitor.press("Update now")
    expect(page.locator(".brief")).to_contain_text("The rent is 900 euros")
    visitor.settled().press("All matters")
    expect(page.locator(".matters")).to_be_visible()
    hearing = next(item for item in firm.agenda.list(matter, everything=True) if "hearing" in item.what)
    firm.agenda.edit(hearing.id, ItemEdit(status="open"))
    add(firm, "rent.eml", "postponed.eml")
    firm.matters.refresh(matter)

    visitor.go("Chat")
    expect(page.locator(".today")).to_contain_text("2 new sources")
    visitor.press(matter, page.locator(".today"))
    expect(page.locator(".changes td")).to_contain_text(["Rent", "900", "950", "8 Mar 2025", "Rent"])
    visitor.press("Citation 1", page.locator(".brief"), first=True)
    expect(visitor.panel.locator("mark")).to_contain_text("the rent is 950")
    visitor.close_panel()
    expect(page.locator(".news")).to_contain_text("It said: The rent is 900 euros")

    visitor.tab("Agenda")
    visitor.press("Accept")
    expect(page.locator(".due-item", has_text="Attend the hearing").locator("time")).to_contain_text("2 Apr")
    survey = page.locator(".due-item", has_text="Send the survey")
    visitor.press("Edit", survey)
    visitor.fill("What is due", HOSTILE)
    visitor.fill("Time, if it has one", "noon")
    visitor.press("Save")
    expect(visitor.panel).to_contain_text("Write the time as 09:30")
    visitor.fill("Time, if it has one", "9:30")
    visitor.press("Save")
    expect(visitor.panel).to_have_count(0)
    visitor.press("Mark done", page.locator(".due-item", has_text=HOSTILE))
    expect(page.locator(".due-item")).to_have_count(1)
    [done] = [item for item in firm.agenda.list(matter, everything=True) if item.status == "done"]
    assert (done.what, done.time) == (HOSTILE, "09:30")

    model.otherwise = "NOTHING"
    visitor.tab("Chat")
    visitor.fill("Ask about this matter", "What is the rent?")
    visitor.answer_to(lambda: visitor.press("Ask"))
    thread = firm.threads.list(1)[0]
    assert (thread.title, thread.collection, thread.turns) == ("What is the rent?", matter, 1)


@pytest.mark.full
def test_an_update_can_be_stopped_and_a_failed_one_leaves_the_last_brief(visitor, firm, model, matter):
    firm.matters.refresh(matter)
    add(firm, "rent.eml")
    model.otherwise = Reply("Late.", delay=600)
    expect(visitor.open(f"matters?matter={matter}").main).to_contain_text("Behind by 1 source")

    visitor.press("Update now")
    visitor.press("Stop")
    expect(visitor.main).to_contain_text("Stopped. What was read is kept")

    model.otherwise = "Not what was asked for."
    visitor.press("Update now")
    expect(visitor.main).to_contain_text("This is the last good brief.")
    expect(visitor.page.locator(".brief")).to_contain_text("The rent is 900 euros")

    model.otherwise = reader
    visitor.main.get_by_text("Keep current", exact=True).click()
    expect(visitor.page.locator(".brief")).to_contain_text("The rent is 950 euros")
    expect(visitor.main).to_contain_text("Up to date")
