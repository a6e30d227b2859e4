"""The chat's box, its choices, and what is left of a turn that did not end."""

import threading

import pytest
from playwright.sync_api import expect

from legajo import Legajo
from tests.support.browser import Visitor, running_app
from tests.support.scripted_model import Reply, ScriptedModel, name_model
from tools.settings import Settings

PROFIT = "What was Northwind Marine's operating profit in 2025?"


def box(visitor):
    return visitor.page.get_by_test_id("stChatInputTextArea")


def filters_button(visitor, count):
    return visitor.page.get_by_role("button", name=f"Filters ({count})")


def limit_to(visitor, collection):
    visitor.press("Filters")
    visitor.choose("Collections", collection)
    expect(filters_button(visitor, 1)).to_be_visible()
    visitor.main.get_by_role("heading").click()
    return visitor.settled()


def test_what_is_typed_in_the_box_outlasts_another_screen_until_it_is_sent(visitor):
    box(visitor).fill("What can you do?")

    expect(box(visitor.go("Sources").go("Chat"))).to_have_value("What can you do?")
    visitor.answer_to(lambda: box(visitor).press("Enter"))

    expect(box(visitor.go("Sources").go("Chat"))).to_have_value("")


def test_a_refused_message_goes_back_into_the_box_once(visitor):
    visitor.upload({"name": "torn.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7 and no more"})
    visitor.say("Who signed this, and when?")

    expect(visitor.main.locator(".notice.bad")).to_contain_text("torn.pdf")
    expect(box(visitor)).to_have_value("Who signed this, and when?")

    box(visitor).fill("")
    visitor.go("Sources").page.go_back()
    expect(visitor.main.locator(".notice.bad")).to_be_visible()
    expect(box(visitor.settled())).to_have_value("")


def test_filters_are_named_on_the_answer_and_belong_to_their_thread(visitor):
    limit_to(visitor, "valdeluz").ask("What is the rent of the warehouse?")
    expect(visitor.main).to_contain_text("Filters: collection valdeluz")
    visitor.press("Options")
    assert "Filters: collection valdeluz" in visitor.download("Download").decode()
    visitor.page.keyboard.press("Escape")

    visitor.press("New")
    expect(filters_button(visitor, 1)).to_have_count(0)
    expect(visitor.settled().ask(PROFIT)).to_contain_text("6,300")
    expect(visitor.main).not_to_contain_text("Filters:")

    visitor.press("What is the rent of the warehouse?", visitor.page.locator(".threads"), first=True)
    expect(filters_button(visitor, 1)).to_be_visible()


def test_new_clears_filters_that_were_never_used(visitor):
    limit_to(visitor, "valdeluz").press("New")

    expect(filters_button(visitor, 1)).to_have_count(0)


def test_filters_spare_an_attachment_and_are_blamed_for_hiding_the_databases(visitor, firm):
    limit_to(visitor, "valdeluz")
    note = b"# Marquee\n\nThe marquee must be taken down by 18:45."
    visitor.upload({"name": "marquee.md", "mimeType": "text/markdown", "buffer": note})
    expect(visitor.ask("By when must the marquee be taken down?")).to_contain_text("18:45")

    visitor.choose("Agent", "Databases")
    answer = visitor.settled().ask("How many findings are there by severity?")

    expect(answer).to_contain_text("Your filters leave out every database")
    firm.sources.remove(["Marquee"])


def test_a_stopped_report_is_resumed_from_under_it_and_its_outline_is_used_once(
    visitor, firm, web, monkeypatch
):
    web.publish("History of Altamar", "Altamar was founded in 1962 by the shipwright Iria Souto, in Vigo.")
    firm.reports.save_outline("Roots", "History: when it was founded")
    searching, let_go = threading.Event(), threading.Event()

    def hang(query):
        searching.set()
        let_go.wait(60)

    monkeypatch.setattr(web, "refusal", hang)
    visitor.choose("Agent", "Web")
    visitor.choose("Outline", "Roots")
    visitor.settled().say("Altamar")
    assert searching.wait(60)

    expect(visitor.answer_to(lambda: visitor.press("Stop"))).to_contain_text("Stopped")
    let_go.set()
    expect(visitor.answer_to(lambda: visitor.press("Resume"))).to_contain_text("1962")

    expect(visitor.main.get_by_role("button", name="Resume")).to_have_count(0)
    reports = firm.reports.list()
    visitor.ask("What can you do?")
    assert firm.threads.activity(1)[0].result.route == ["help"]
    assert firm.reports.list() == reports
    firm.reports.delete(reports[0].id)
    firm.reports.delete_outline("Roots")


@pytest.mark.full
def test_a_question_outlives_a_restart_and_is_sent_again(browser, tmp_path):
    legajo = Legajo.open(Settings(workspace=tmp_path / "workspace"))
    legajo.configuration.change("region.language", "en")
    legajo.sources.upload("dock.md", b"# Dock lease\n\nThe dock costs 410 euros a month.")
    with ScriptedModel() as model:
        name_model(legajo.services, model)
        model.otherwise = Reply("The dock costs as follows. " * 200, drip=0.1)
        with running_app(tmp_path / "workspace") as url:
            visitor = Visitor(browser, url).open()
            visitor.say("What does the dock cost?")
            expect(visitor.page.locator(".draft")).to_be_visible()

        model.otherwise = Reply("It costs 410 euros a month [1].")
        with running_app(tmp_path / "workspace") as url:
            visitor = Visitor(browser, url).open()
            visitor.press("What does the dock cost?")
            expect(visitor.main).to_contain_text("Legajo was stopped before it answered")
            expect(visitor.answer_to(lambda: visitor.press("Send it again"))).to_contain_text("410")
            expect(visitor.page.locator(".asked")).to_have_text(["What does the dock cost?"])
    legajo.services.close()
