import datetime as dt
import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from agents.web.checks import checks
from agents.web.offers import offers
from evals.loopback_web import Response, article
from legajo.transcript import with_citations
from tests.support.scripted_model import Reply

QUESTION = "Who founded Norvento?"


def test_with_no_model_the_answer_quotes_the_page_and_cites_it(ask, norvento, events):
    result = ask(f"Search the web: {QUESTION}")

    assert "Marta Quiroga" in result.answer
    assert "Subscribe" not in result.answer
    first = result.evidence[0]
    assert (first.url, first.title, first.date) == (
        norvento["History"],
        "History of Norvento",
        dt.date(2025, 1, 15),
    )
    assert [event.details["query"] for event in events if event.step == "search"] == ["Who founded Norvento"]


def test_a_quoted_page_is_named_once_with_its_address(ask, norvento):
    printed = with_citations(ask(QUESTION))

    assert printed.count("History of Norvento") == 1
    assert f"[1] History of Norvento · 15 January 2025 · <{norvento['History']}>" in printed


def test_a_page_that_is_beside_the_point_is_not_passed_off_as_an_answer(ask, web):
    recipe = article("Lentil soup", "Soak the lentils overnight, then simmer them with onion and a bay leaf.")
    web.add("/soup", recipe, found_by=QUESTION)

    result = ask(QUESTION)

    assert result.abstained
    assert result.evidence == []


def test_a_written_answer_takes_one_call_and_streams(ask, norvento, writer, events):
    writer.say("Marta Quiroga founded it in 1987 [1].")

    result = ask(QUESTION)

    assert (result.answer, writer.calls) == ("Marta Quiroga founded it in 1987 [1].", 1)
    assert [piece.url for piece in result.evidence] == [norvento["History"]]
    assert "".join(event.text for event in events if event.kind == "token") == result.answer


def test_a_fact_that_depends_on_another_takes_a_second_hop(ask, web, norvento, writer, events):
    life = web.publish(
        "Marta Quiroga", "Marta Quiroga studied at the University of Vigo, and graduated in 1979."
    )
    writer.say("SEARCH: Marta Quiroga studied", "She studied at the University of Vigo [1].")

    result = ask("What was the alma mater of whoever founded Norvento?")

    assert web.queries[1:] == ["Marta Quiroga studied"]
    assert [piece.url for piece in result.evidence] == [life]
    assert "SEARCH" not in "".join(event.text for event in events if event.kind == "token")


def test_hops_end_at_their_budget(ask, web, norvento, writer):
    writer.otherwise = lambda request: f"SEARCH: Norvento founded {'again ' * writer.calls}"

    result = ask(QUESTION)

    assert (len(web.queries), writer.calls) == (3, 3)
    assert "Marta Quiroga" in result.answer
    assert any("without a whole answer" in notice for notice in result.notices)


def test_blocked_pages_are_named_and_never_cited(ask, web):
    check = article(
        "Just a moment...",
        "Norvento needs to verify you are human. Enable JavaScript and cookies to continue.",
    )
    blocked = {
        web.add("/forbidden", Response(status=403), QUESTION): "refused access",
        web.add("/empty", Response(b""), QUESTION): "no readable text",
        web.add("/check", check, QUESTION): "browser check",
        web.add("/photo", Response(b"\x89PNG", media_type="image/png"), QUESTION): "neither a page nor a PDF",
    }
    fifth = web.publish("Norvento", "Norvento was founded in 1987 in Lugo by the engineer Marta Quiroga.")

    result = ask(QUESTION)

    assert [piece.url for piece in result.evidence] == [fifth]
    for url, why in blocked.items():
        assert any(url in notice and why in notice for notice in result.notices)


def test_an_invented_link_and_citation_are_removed(ask, norvento, writer):
    writer.say("Marta Quiroga founded it [1][9], says [Forbes](https://invented.test/norvento).")

    result = ask(QUESTION)

    assert "invented.test" not in result.answer
    assert "[9]" not in result.answer
    assert any("were removed" in notice for notice in result.notices)


def test_an_altered_figure_is_caught(ask, norvento, writer):
    writer.say("Norvento had revenue of 84 million euros [1].")

    result = ask("What revenue had the business of Norvento?")

    assert result.answer != "Norvento had revenue of 84 million euros [1]."
    assert result.notices


@pytest.mark.parametrize("reply", ["Someone or other, I believe.", Reply("Down", status=500)])
def test_a_model_that_fails_or_cites_nothing_leaves_the_digest(ask, norvento, writer, reply):
    writer.say(reply)

    result = ask(QUESTION)

    assert "Marta Quiroga" in result.answer
    assert result.notices


def test_finding_nothing_asks_no_model(ask, writer):
    result = ask(QUESTION)

    assert (result.abstained, result.failed, writer.calls) == (True, False, 0)
    assert "found nothing" in result.answer


def test_a_blocked_search_is_told_as_blocked(ask, web):
    web.refusal = lambda query: Response(status=429)

    result = ask("¿Quién fundó la empresa Norvento?")

    assert result.failed
    assert "SearXNG: bloqueó la petición" in result.answer


def test_a_pdf_is_read_and_cited_by_page(ask, web):
    file = io.BytesIO()
    pdf = Canvas(file)
    for line in (
        "These accounts are presented to the general meeting.",
        "Norvento was founded by Marta Quiroga in Lugo.",
    ):
        pdf.drawString(72, 700, line)
        pdf.showPage()
    pdf.save()
    url = web.add("/accounts", Response(file.getvalue(), media_type="application/octet-stream"), QUESTION)

    result = ask(QUESTION)

    assert (result.evidence[0].url, result.evidence[0].page) == (url, 2)


def test_an_address_in_the_message_is_read_with_no_search(ask, web, norvento):
    result = ask(f"Summarise {norvento['People']}.")

    assert "Ines Barreiro" in result.answer
    assert web.queries == []


def test_the_encoding_that_the_server_declares_is_used(legajo, web):
    text = "La compañía de Begoña Muñoz facturó 3 € más que el año anterior en Cádiz."
    page = article("Cuentas", text).body.decode().encode("iso-8859-15")
    url = web.add("/cuentas", Response(page, media_type="text/html; charset=ISO-8859-15"))

    assert text in [block.text for block in legajo.reports.read_page(url).blocks]


def test_a_page_is_fetched_again_only_when_it_is_stale(legajo, services, web, norvento):
    pages = [legajo.reports.read_page(norvento["History"]) for _ in range(2)]
    assert (pages[0], len(web.fetched)) == (pages[1], 1)

    later = services.workspace.clock() + dt.timedelta(hours=7)
    services.workspace.clock = lambda: later
    legajo.reports.read_page(norvento["History"])
    assert len(web.fetched) == 2


def test_switched_off_the_web_sends_nothing_and_is_not_offered(ask, legajo, services, web, norvento):
    assert offers(services, legajo.scope)
    web.allow(services, enabled=False)

    assert "web is switched off" in ask(f"{QUESTION} {norvento['History']}").answer
    assert offers(services, legajo.scope) == []
    assert checks(services, legajo.scope)[0].sends is None
    assert web.queries == web.fetched == []


def test_the_doctor_tries_the_search_service(legajo, services, web):
    assert checks(services, legajo.scope)[0].ok
    web.refusal = lambda query: Response(status=403)

    [check] = checks(services, legajo.scope)

    assert not check.ok
    assert "search.formats" in check.detail


@pytest.mark.parametrize("when", ["in 2023", "last year", "this week"])
def test_a_date_in_the_question_does_not_rule_out_a_page_published_at_another_time(ask, web, when):
    url = web.publish(
        "Deposit rate", "The central bank raised its deposit rate to four per cent.", date="2022-01-10"
    )

    result = ask(f"What was the central bank's deposit rate {when}?")

    assert [(piece.url, piece.date.year) for piece in result.evidence] == [(url, 2022)]
