import datetime as dt
import io

from reportlab.pdfgen.canvas import Canvas

from tests.rag.conftest import conversations
from tools.citations.numbering import cited
from tools.result import Window


def test_a_fact_leads_with_the_sentence_that_answers_and_says_where_it_is(ask, add):
    filler = "Las partes se reconocen capacidad suficiente para obligarse en este acto. " * 6
    add(
        "c.md",
        f"# Contrato Olmedo\n\nEn Burgos, a 10 de enero de 2024.\n\n{filler}"
        f"La fianza es de 1.800 euros. {filler}",
        collection="olmedo",
    )

    result = ask("¿Cuál es la fianza?")

    assert "La **fianza** es de 1.800 euros." in result.answer.splitlines()[0]
    assert len(result.answer.split()) < 60
    assert all(shown in result.answer for shown in ("[1] Contrato Olmedo", "2024", "olmedo"))


def test_a_long_list_is_complete(ask, add):
    days = [f"2023-08-{day % 28 + 1:02}" for day in range(60)] + ["2023-09-01"]
    add(
        "a.json",
        conversations((f"Consulta {n}", day, f"Ana: Revisamos el asunto {n}.") for n, day in enumerate(days)),
    )

    result = ask("¿Qué casos se discutieron en agosto de 2023?")

    assert result.window == Window(start=dt.date(2023, 8, 1), end=dt.date(2023, 9, 1))
    assert cited(result.answer) == list(range(1, 61))
    assert len(result.evidence) == 60


def test_an_amendment_leads_and_the_original_is_shown_as_earlier(ask, add):
    add("junio.md", "# Adenda\n\nA 1 de junio de 2024.\n\nLa renta mensual de la nave es de 950 euros.")
    add("enero.md", "# Contrato\n\nA 1 de enero de 2024.\n\nLa renta mensual de la nave es de 900 euros.")

    answer = ask("¿Cuál es la renta de la nave?").answer

    assert answer.index("Vigente") < answer.index("950") < answer.index("Antes") < answer.index("900")


def test_a_chronology_can_be_downloaded(ask, firm):
    result = ask("Haz una cronología del contrato de la nave de Olmedo")

    assert cited(result.answer)
    assert {download.name.rpartition(".")[2] for download in result.downloads} == {"md", "csv"}


def test_a_period_counted_from_an_event_is_quoted_and_not_calculated(ask, firm):
    answer = ask("¿Qué plazo hay para reclamar los defectos de la nave?").answer

    assert "diez días hábiles desde la notificación" in answer
    assert "calcula" in answer


def test_an_empty_window_is_said_first_and_the_nearest_match_is_no_evidence(ask, firm):
    result = ask("¿Qué casos de despido hubo en octubre de 2023?")

    assert result.abstained
    assert (result.evidence, cited(result.answer)) == ([], [])
    assert result.answer.index("octubre de 2023") < result.answer.index("Despido de Marín")
    assert "Despido de Marín" in [piece.title for piece in result.outside]


def test_one_person_s_fee_is_no_answer_about_another_and_the_refusal_does_not_stick(ask, firm):
    refused, answered = ask("¿Cuáles son los honorarios de Luis?"), ask("¿Cuáles son los honorarios de Ana?")

    assert (refused.abstained, refused.evidence) == (True, [])
    assert "500" not in refused.answer
    assert "500" in answered.answer


def test_an_abstention_is_in_the_asker_s_language_and_says_what_was_searched(ask, firm):
    answer = ask("What did the veterinarian prescribe for the horse?").answer

    assert answer.startswith("I did not find")
    assert "veterinarian" in answer


def test_an_empty_workspace_says_how_to_add_material(ask, request):
    result = ask("¿Cuál es la renta?")

    assert result.abstained
    assert "Fuentes > Subir archivos" in result.answer
    assert result.commands == ["legajo add PATH", "legajo demo"]
    request.getfixturevalue("scripted").say("<missing>No consta.</missing>")
    assert "Fuentes > Subir archivos" in ask("¿Cuál es la renta?").notices[0]


def test_a_document_s_markup_stays_text(ask, add):
    add("nota.txt", "La fianza es de 700 euros [7] ![x](http://localhost/x.png) <b>ya</b>.")

    answer = ask("¿Cuál es la fianza?").answer

    assert cited(answer) == [1]
    assert "![x]" not in answer


def test_the_trace_records_how_the_evidence_was_found(ask, firm, events):
    ask("¿Cuál es la fianza de la nave?")

    (search,) = (event for event in events if event.step == "search")
    assert search.details["audit"]
    assert firm[0] in search.details["sources"]


def test_a_pdf_is_cited_by_the_file_s_page_and_the_printed_one(ask, legajo):
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.addPageLabel(0, style="ARABIC", start=296)
    canvas.drawString(72, 700, "The tenant pays a deposit of 1,800 euros on signing the lease.")
    canvas.save()
    legajo.sources.upload("offprint.pdf", file.getvalue())

    assert "p. 1 (printed 296)" in ask("How much is the deposit?").answer


def test_a_very_long_list_has_its_whole_count_and_its_latest_matches(ask, add, monkeypatch):
    monkeypatch.setattr("tools.context.engine.LONGEST_LIST", 2)
    add("a.json", conversations((f"Call {day}", f"2024-05-0{day}", f"Ana: On lot {day}.") for day in "3142"))

    listed = ask("Which conversations were there in May 2024?")

    assert listed.answer.startswith("4 matches")
    assert [piece.title for piece in listed.evidence] == ["Call 3", "Call 4"]
    assert "Only the latest 2 of 4 matches" in listed.notices[0]
