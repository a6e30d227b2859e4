import datetime as dt
import io
import re

from docx import Document
from playwright.sync_api import expect

from evals.loopback_web import Response
from tests.support.browser import Visitor
from tests.support.files import scan
from tests.support.scripted_model import Reply
from tools.context.settings import GraphSettings

PROFIT = "What was Northwind Marine's operating profit in 2025?"


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_citation_opens_its_passage_and_its_page(visitor, firm):
    answer = visitor.answer_to(lambda: visitor.press(PROFIT, visitor.main))
    expect(answer).to_contain_text("6,300")

    visitor.press("Citation 1")
    expect(visitor.panel.locator("mark")).to_contain_text("Operating profit")
    expect(visitor.panel.locator(".around").first).to_be_visible()
    expect(visitor.panel.get_by_role("img", name="Page 2")).to_be_visible()
    visitor.close_panel()

    visitor.press("Helpful")
    expect(visitor.page.locator("[aria-pressed=true].thumb")).to_have_count(1)
    assert firm.threads.activity(1)[0].feedback.helpful

    visitor.press("Why this answer")
    expect(visitor.panel.locator(".tree")).to_contain_text("Direct match")
    expect(visitor.panel.locator(".timeline")).to_contain_text("Northwind Marine Annual Report")
    expect(visitor.panel.locator(".steps")).to_contain_text("Route: Documents")


def test_an_upload_says_what_was_not_read_and_the_rest_answers_until_it_is_removed(visitor):
    visitor.go("Sources", "Upload files")
    kiosk = b"# Kiosk licence\n\nThe licence fee for the Zubiri kiosk is 730 euros a year."
    visitor.upload(file("kiosk.md", kiosk), file("torn.pdf", b"%PDF-1.7 and no more"))
    visitor.press("Add")
    expect(visitor.main).to_contain_text("1 source added")
    expect(visitor.main).to_contain_text(re.compile("Not read: .*torn.pdf"))
    visitor.press("Dismiss")

    expect(visitor.go("Chat").ask("What is the licence fee for the Zubiri kiosk?")).to_contain_text("730")

    visitor.press("Citation 1")
    visitor.press("See the source")
    visitor.tab("Correct")
    visitor.fill("Title", "Zubiri licence")
    visitor.press("Save", visitor.panel)
    expect(visitor.panel.get_by_role("heading", name="Zubiri licence")).to_be_visible()
    assert visitor.download("Download the original") == kiosk
    visitor.press("Remove")
    visitor.press("Yes, go ahead")
    expect(visitor.panel).to_have_count(0)
    expect(visitor.main).not_to_contain_text("730")


def test_a_pasted_conversation_can_be_searched(visitor, firm):
    visitor.go("Sources", "Write a conversation")
    visitor.fill("Title", "Call about the lift")
    visitor.fill("What was said, one speaker a line", "Ana: The lift is stuck.\nLuis: I will call Otxoa.")
    visitor.press("Add")
    # An earlier upload's report may still be showing, so the emptied form is the sign that this one is in.
    expect(visitor.page.get_by_label("Title", exact=True).locator("visible=true").last).to_have_value("")
    expect(visitor.main).to_contain_text("1 source added")
    assert firm.sources.get("Call about the lift").messages == 2

    visitor.tab("Library")
    visitor.fill("Search", "Otxoa")
    expect(visitor.page.locator(".passage").first).to_contain_text("I will call Otxoa")


def test_a_picture_attached_in_the_chat_is_read_and_stays_private(visitor, firm):
    visitor.upload(file("receipt.png", scan("The deposit for the marquee is 915 euros.")))

    expect(visitor.ask("How much is the deposit for the marquee?")).to_contain_text("915")

    expect(visitor.page.locator(".asked")).to_contain_text("receipt.png")
    assert [one.collection for one in firm.sources.list() if one.file == "receipt.png"] == ["~local"]


def test_a_sql_answer_has_its_table_chart_and_downloads_and_its_query_is_saved(visitor, firm):
    answer = visitor.ask("How many findings are there by severity?")

    expect(answer.get_by_role("cell", name="major")).to_be_visible()
    expect(answer.locator("pre")).to_contain_text("GROUP BY severity")
    expect(visitor.main.locator("canvas").first).to_be_visible()
    assert "severity,findings" in visitor.download("CSV").decode()
    assert visitor.download("Excel").startswith(b"PK")

    visitor.press("Save this query")
    visitor.fill("The question it answers", "How grave are our findings?")
    visitor.press("Save")
    expect(visitor.page.get_by_label("The question it answers")).to_have_count(0)
    assert "How grave are our findings?" in [query.template.question for query in firm.databases.queries()]


def test_a_form_begun_elsewhere_is_filled_corrected_and_confirmed_across_a_refresh(visitor, firm):
    year = dt.date.today().year + 1
    begun, earlier = firm.chat.ask("I'd like to request leave"), firm.forms.submissions()
    visitor.open(f"?thread={begun.thread}")
    visitor.ask(f"from 1 March {year} to 5 March {year}")

    visitor.choose("Type", "Personal")
    visitor.answer_to(lambda: visitor.press("Confirm"))
    assert firm.forms.submissions() == earlier, "a changed form is shown again before it is sent"

    visitor.page.reload()
    expect(visitor.page.get_by_role("combobox", name="Type")).to_have_value("Personal")
    visitor.answer_to(lambda: visitor.press("Confirm"))

    sent, *others = firm.forms.submissions()
    assert others == earlier
    assert (sent.payload["kind"], sent.payload["end"]) == ("personal", f"{year}-03-05")
    expect(visitor.go("Activity", "Submissions").main).to_contain_text("Submitted")


def test_a_blocked_report_is_resumed_downloaded_and_saved(visitor, firm, web, monkeypatch):
    web.publish("Business of Norvento", "The business of Norvento is wind turbines, which it sells to farms.")
    monkeypatch.setattr(web, "refusal", lambda query: Response(status=429) if "Business" in query else None)
    web.publish(
        "History of Norvento",
        "Norvento was founded in 1987 by the engineer Quiroga, and took its present name in 1994.",
    )
    visitor.go("Settings", "Outlines")
    visitor.unfold("New outline")
    visitor.fill("Name", "origins")
    visitor.fill("Sections", "History: when it was founded\nBusiness: what it sells")
    visitor.press("Save")
    expect(visitor.main.get_by_text("origins").first).to_be_visible()

    visitor.go("Chat").choose("Agent", "Web")
    visitor.choose("Outline", "origins")
    answer = visitor.settled().ask("Norvento")

    expect(visitor.page.get_by_role("combobox", name="Agent")).to_have_value("Automatic agent")
    expect(answer).to_contain_text(re.compile("1987.*Not filled", re.DOTALL))

    monkeypatch.undo()
    expect(visitor.answer_to(lambda: visitor.press("Resume"))).to_contain_text("wind turbines")
    assert any("1987" in line.text for line in Document(io.BytesIO(visitor.download("Word"))).paragraphs)
    expect(visitor.go("Activity", "Reports").main).to_contain_text("Finished")

    title = firm.reports.list()[0].title
    visitor.press(title, visitor.main)
    visitor.press("Save as a source")
    expect(visitor.page.get_by_text("It is among your sources.")).to_be_visible()
    assert firm.sources.get(title).kind == "document"


def test_a_search_with_a_clients_name_leaves_only_as_it_was_approved(visitor, web):
    expect(visitor.ask("Search the web for news about Bodegas Valdeluz")).to_contain_text("may be private")
    sent = len(web.queries)

    visitor.fill("Search 1", "Rioja wineries")
    visitor.answer_to(lambda: visitor.press("Send the search"))

    assert web.queries[sent:] == ["Rioja wineries"]
    assert not any("Valdeluz" in query for query in web.queries)


def test_an_answer_streams_through_a_click_and_a_refresh_and_can_be_stopped(visitor, model):
    model.otherwise = Reply("The operating profit was as follows. " * 200, drip=0.1)
    draft = visitor.page.locator(".draft")

    visitor.say(PROFIT)
    expect(draft).to_contain_text("The operating profit was")
    expect(visitor.page.locator(".steps")).to_contain_text("The whole of northwind")
    visitor.go("Activity").press(PROFIT, visitor.page.locator(".threads"), first=True)
    expect(draft).to_be_visible()
    visitor.page.reload()
    expect(draft).to_be_visible()

    expect(visitor.answer_to(lambda: visitor.press("Stop"))).to_contain_text("Stopped")


def test_a_long_thread_opens_at_its_end_and_is_read_back_and_renamed(visitor, firm):
    for number in range(22):
        firm.chat.ask(f"What can you do? (x{number})", thread="long", agent="help")
    asked = visitor.open("?thread=long").page.locator(".asked")
    expect(asked).to_have_count(20)
    expect(asked.last).to_be_in_viewport()

    visitor.press("Show earlier messages (2)")
    expect(asked).to_have_count(22)
    expect(visitor.settled().page.get_by_text("What can you do? (x1)", exact=True)).to_be_in_viewport()

    visitor.press("Options")
    visitor.fill("Name", "Abilities")
    visitor.press("Rename")
    expect(visitor.page.locator(".threads .on")).to_have_text("Abilities")
    visitor.page.keyboard.press("Escape")


def test_sources_are_turned_a_page_at_a_time(visitor, firm):
    [first_of_second_page], total = firm.sources.page(25, 1)
    expect(visitor.go("Sources", "Library").main).to_contain_text(f"1–25 of {total}")

    visitor.press("Next page")

    expect(visitor.page.locator(".titled").first).to_contain_text(first_of_second_page.title)


def test_filters_limit_what_answers(visitor):
    visitor.press("Filters")
    visitor.choose("Collections", "valdeluz")
    expect(visitor.page.get_by_role("button", name="Filters (1)")).to_be_visible()
    visitor.main.get_by_role("heading").click()

    expect(visitor.settled().ask(PROFIT)).not_to_contain_text("6,300")

    visitor.press("Filters (1)")
    visitor.press("Clear the filters")
    expect(visitor.page.get_by_role("button", name="Filters (1)")).to_have_count(0)
    visitor.page.keyboard.press("Escape")
    expect(visitor.settled().ask(PROFIT)).to_contain_text("6,300")


def test_text_from_documents_and_models_stays_text(visitor, firm, web, model):
    picture = f"{web.url}/planted.png"
    planted = f"![a]({picture}) <img src='{picture}'> $1.000 y $2.000"
    fence = f'```mermaid\nflowchart LR\nA@{{ img: "{picture}" }}\n```'
    firm.sources.upload("pier.txt", f"The mooring fee at Quillon pier is {planted}\n\n{fence}".encode())
    firm.sources.correct_as_typed(firm.sources.list()[-1].id, title=f"Quillon {planted}")
    firm.reports.save_outline(f"![a]({picture})", "History")
    model.otherwise = Reply(f"The mooring fee at Quillon pier is {planted} [1].\n\n{fence}", drip=0.02)

    expect(visitor.ask("What is the mooring fee at Quillon pier?")).to_contain_text("$1.000 y $2.000")
    visitor.press("Citation 1")
    expect(visitor.panel).to_contain_text(planted)
    visitor.close_panel()
    visitor.press("Why this answer")
    expect(visitor.panel.locator(".timeline")).to_contain_text(planted)
    expect(visitor.panel.locator(".tree")).to_contain_text(planted)
    visitor.close_panel()
    expect(visitor.go("Sources", "Library").main).to_contain_text(planted)
    visitor.go("Settings", "Outlines")
    expect(visitor.main.get_by_text("planted.png").first).to_be_visible()

    assert visitor.page.locator(".katex, img[src*=planted]").count() == 0
    assert [url for url in web.fetched if "planted" in url] == []


def test_the_graph_opens_a_fragment_and_is_relinked(visitor, firm):
    firm.sources.upload("lone.md", b"# A lone note\n\nThe greenhouse key hangs by the door.", "lone")
    visitor.go("Graph", "All fragments").choose("Collections", "lone")
    visitor.page.keyboard.press("Escape")
    visitor.page.get_by_role("figure", name="Graph of 1 fragment").locator(".mark").click()
    expect(visitor.panel).to_contain_text("greenhouse key")
    visitor.close_panel()

    before = firm.context_graph.statistics().edges
    visitor.tab("Parameters")
    visitor.fill("Least weight of a link", "0.1")
    visitor.press("Save and relink")
    expect(visitor.main).not_to_contain_text(f"there are {before} links")
    assert firm.context_graph.statistics().edges > before
    firm.configuration.set(GraphSettings())


def test_the_demo_leads_to_an_empty_workspace_where_every_screen_opens_in_spanish(browser, app):
    visitor = Visitor(browser, app).open()
    visitor.page.get_by_text("ES", exact=True).click()
    visitor.press("Abrir mi propio espacio")
    expect(visitor.main).to_contain_text("Elige un modelo de lenguaje")
    visitor.main.get_by_text("Ninguno", exact=True).click()
    visitor.press("Seguir sin modelo")
    expect(visitor.main).to_contain_text("Aún no hay nada que consultar")
    try:
        for screen in ("Fuentes", "Grafo", "Actividad", "Ajustes", "Personas"):
            for tab in visitor.go(screen).page.get_by_role("tab").all_inner_texts():
                visitor.tab(tab)
                assert visitor.settled().page.get_by_role("alert").count() == 0, tab
        visitor.page.reload()
        expect(visitor.main).to_contain_text("Solo estás tú")
    finally:
        visitor.press("Volver a la demo")
        expect(visitor.page.get_by_text("firma inventada")).to_be_visible()
