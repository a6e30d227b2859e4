import datetime as dt
import io
import json
import re
import threading

import pytest
from click.testing import CliRunner
from docx import Document
from sqlalchemy import insert

from evals.loopback_web import Response
from legajo import Legajo
from legajo.process import Process
from tests.support.scripted_model import Reply
from tools.errors import NotFound
from tools.storage.tables.access import users
from tools.web.word import to_docx
from ui.cli.main import legajo as cli

OUTLINE = ["History: when it was founded", "Business: products and revenue", "People: chief executive"]
FACTS = {"History": "Marta Quiroga", "Business": "wind turbines", "People": "Ines Barreiro"}


def section_of(request):
    return re.search(r"^Section: (\w+)", request.prompt, re.MULTILINE)[1]


def number_of(request, words):
    return next(
        number
        for number, text in re.findall(r"<passage (\[\d+\])>(.*?)</passage>", request.prompt, re.S)
        if words in text
    )


def analyst(request):
    """One query for a section, then its fact, citing the passage that has it."""
    section = section_of(request)
    if "<passage" not in request.prompt:
        return {"queries": [f"Norvento {section}"]}
    return {"text": f"Know of {FACTS[section]} {number_of(request, FACTS[section])}."}


def sections(result):
    return dict(part.split("\n\n", 1) for part in result.answer.split("\n## ")[1:])


@pytest.fixture
def report(ask, legajo, norvento):
    ask("Norvento", outline=OUTLINE)
    return legajo.reports.list()[0].id


def test_with_no_model_a_screening_is_a_digest_that_names_its_gaps(ask, norvento):
    result = ask("Write a company screening of Norvento")

    written = sections(result)
    assert list(written) == ["History", "Business", "Market", "People", "Capital allocation"]
    for heading, fact in FACTS.items():
        assert fact in written[heading]
        assert result.answer.count(fact) == 1
    assert "Not filled" in written["Capital allocation"]
    assert result.notices[0] == "Sections not filled: Market, Capital allocation."


def test_sections_run_side_by_side_and_come_out_in_order_under_one_numbering(ask, norvento, writer, events):
    together = threading.Barrier(3, timeout=60)

    def last_first(request):
        together.wait()
        return Reply(
            json.dumps(analyst(request)),
            delay={"History": 0.2, "Business": 0.1, "People": 0}[section_of(request)],
        )

    writer.otherwise = last_first

    result = ask("Norvento", outline=OUTLINE)

    assert [text.strip() for text in sections(result).values()] == [
        f"Know of {fact} [{number}]." for number, fact in enumerate(FACTS.values(), 1)
    ]
    assert [piece.url for piece in result.evidence] == list(norvento.values())
    assert writer.calls == 6
    assert {event.details["section"] for event in events if event.step == "section"} == set(FACTS)


def test_a_section_searches_once_more_for_what_it_lacks(ask, web, norvento, writer):
    web.publish(
        "Listing", "The shares of the Lugo turbine maker were floated on the Madrid exchange in 2003."
    )
    writer.say(
        {"queries": ["Norvento history"]},
        {"text": "It is from Lugo [1].", "missing": "Its flotation", "queries": ["shares floated"]},
        lambda request: {
            "text": f"It was floated in 2003 {number_of(request, 'floated')}.",
            "missing": "Renamings",
            "queries": ["more"],
        },
    )

    result = ask("Norvento", outline=["History"])

    assert web.queries == ["Norvento history", "shares floated"]
    assert sections(result)["History"] == "It was floated in 2003 [1].\n\n*Not found: Renamings*"


def test_a_rate_limit_on_one_section_leaves_two_written_and_can_be_made_up(
    ask, legajo, web, norvento, writer
):
    writer.otherwise = analyst
    web.refusal = lambda query: Response(status=429) if "Business" in query else None

    result = ask("Norvento", outline=OUTLINE)

    assert [("Know of" in text, "HTTP 429" in text) for text in sections(result).values()] == [
        (True, False),
        (False, True),
        (True, False),
    ]
    assert result.notices[0] == "Sections not filled: Business."

    web.refusal, web.queries = lambda query: None, []
    result = legajo.reports.resume(legajo.reports.list()[0].id)

    assert (web.queries, result.notices) == (["Norvento Business"], [])
    assert "wind turbines" in sections(result)["Business"]


def test_with_nothing_found_there_is_no_report_whatever_the_model_would_say(ask, legajo, writer):
    writer.otherwise = {"queries": ["Norvento"], "text": "It is big, see https://invented.test [1]."}

    result = ask("Norvento", outline=OUTLINE)

    assert result.answer == "There is no report on Norvento. The search found nothing."
    assert (result.abstained, result.downloads, legajo.reports.list()) == (True, [], [])


def test_with_every_search_blocked_the_report_fails_as_blocked(ask, web):
    web.refusal = lambda query: Response(status=429)

    result = ask("Norvento", outline=OUTLINE)

    assert result.failed
    assert "blocked" in result.answer


@pytest.mark.parametrize(
    "again", [{"message": "Norvento", "outline": OUTLINE}, {"message": "Continue the report"}]
)
def test_after_a_restart_a_report_repeats_no_finished_step(legajo, services, web, norvento, writer, again):
    def crash(self, *arguments):
        raise KeyboardInterrupt

    writer.otherwise = analyst
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("agents.web.sections.SectionWork.documents", crash)
        legajo.chat.ask("Norvento", agent="web", outline=OUTLINE)
    restarted = Legajo(Process(services.settings, services.workspace.clock), "local")
    assert not restarted.reports.list()[0].finished

    result = restarted.chat.ask(agent="web", **again)

    assert all(fact in result.answer for fact in FACTS.values())
    assert (writer.calls, len(web.queries)) == (6, 3)
    assert [one.finished for one in restarted.reports.list()] == [True]


def test_a_report_exports_with_its_sources(legajo, report, norvento):
    name, markdown = legajo.reports.export(report)
    word = Document(io.BytesIO(legajo.reports.export(report, "docx")[1]))

    assert name == "2025-03-12-report-norvento.md"
    assert all(f"<{url}>" in markdown.decode() for url in norvento.values())
    assert [line.text for line in word.paragraphs if line.style.name == "Heading 1"] == [*FACTS, "Sources"]
    assert [link.url for line in word.paragraphs for link in line.hyperlinks] == list(norvento.values())


def test_word_gets_real_tables_and_text_stays_text():
    markdown = "| Year | Revenue |\n|---|---|\n| 2024 | **48** [1] |\n\n- <b>R&D</b> \\*5\x0b"

    word = Document(io.BytesIO(to_docx(markdown, "Title")))

    assert [cell.text for cell in word.tables[0].rows[1].cells] == ["2024", "48 [1]"]
    assert (word.paragraphs[0].text, word.paragraphs[0].style.name) == ("<b>R&D</b> *5", "List Bullet")


def test_a_saved_report_is_a_dated_source(legajo, report):
    legajo.reports.save(report)
    legajo.reports.save(report)

    [source] = legajo.sources.list()
    assert (source.title, source.date) == ("Report: Norvento", dt.date(2025, 3, 12))
    assert "Barreiro" in " ".join(piece.text for piece in legajo.sources.search("chief executive").evidence)


def test_a_saved_reports_headings_do_not_hold_up_the_next_report(ask, legajo, report):
    legajo.reports.save(report)

    assert ask("Altamar", outline=OUTLINE).pending is None
    assert set(ask("Norvento", outline=OUTLINE).pending.details["private"]) == {"Norvento"}


def test_a_report_is_private_to_its_user(legajo, services, report):
    with services.workspace.write() as db:
        db.execute(insert(users), {"name": "ana", "admin": True})
    ana = legajo.as_user("ana").reports

    assert ana.list() == []
    for action in (ana.get, ana.export, ana.resume, ana.save, ana.delete):
        with pytest.raises(NotFound):
            action(report)


def test_a_report_that_quotes_a_document_stays_with_it_and_goes_with_it(ask, legajo, norvento):
    note = b"# Visit\n\nAt Norvento we heard that its chief executive will step down from the board in June."
    [source] = legajo.sources.upload("visit.md", note, "energy").sources
    asked = ask("Write a report on Norvento using our documents", outline=OUTLINE)

    result = ask("yes", thread=asked.thread)

    assert "step down" in sections(result)["People"]
    legajo.reports.save(legajo.reports.list()[0].id)
    assert {source.collection for source in legajo.sources.list()} == {"energy"}
    legajo.sources.remove([source])
    assert legajo.reports.list() == []


def test_the_command_line_keeps_outlines_and_exports_reports(settings, report, tmp_path):
    def run(*arguments, input=None):
        return CliRunner().invoke(cli, [*arguments, "--workspace", str(settings.workspace)], input=input)

    run("outlines", "add", "Revisión", "-", input="Solvencia: deudas\nSanción".encode("cp1252"))
    assert "Solvencia, Sanción" in run("outlines").output
    assert [one["id"] for one in json.loads(run("reports", "--json").output)] == [report]
    assert "Marta Quiroga" in run("reports", "show", report).output

    file = tmp_path / "norvento.docx"
    assert run("reports", "export", report, str(file)).exit_code == 0
    assert Document(file).paragraphs[0].text == "Report: Norvento"
    assert "--force" in str(run("reports", "export", report, str(file)).exception)

    run("reports", "remove", report)
    assert "no reports" in run("reports").output
