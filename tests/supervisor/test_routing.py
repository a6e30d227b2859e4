import datetime as dt
import json

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st

from evals.suite import DEFAULT_DATA
from graph.planner.classifier import read_examples
from graph.planner.follow_ups import FollowUpReader
from graph.supervisor import planner_loop
from tests.support.office import RENT, reader_of
from tools.language.words import words
from tools.web.settings import WebSettings

ROUTES = {
    RENT: "rag",
    "¿Qué hablamos con Soto en mayo?": "rag",
    "How many findings are open?": "sql",
    "Hallazgos cerrados de cada proceso": "sql",
    "Quiero pedir vacaciones en abril": "form",
    "Search the web for diesel prices": "web",
    "What files can I give you?": "help",
    "¡Muchas gracias!": "chat",
    "Compare the rent in our lease with current prices on the web": "rag+web",
}


@pytest.fixture
def reader(services, legajo):
    return FollowUpReader(services, legajo.scope, dt.datetime(2025, 3, 12))


def test_each_kind_of_message_reaches_its_specialist(lease, forms, database, legajo):
    assert {message: legajo.chat.route(message).route for message in ROUTES} == ROUTES


def test_nothing_is_sent_to_a_specialist_that_is_not_set_up(lease, legajo):
    examples = read_examples()

    routes = {legajo.chat.route(message).route for message in examples["sql"][::6] + examples["form"][::6]}

    assert not routes & {"sql", "form"}


def test_a_database_that_the_user_cannot_read_does_not_count(lease, database, legajo):
    assert reader_of(legajo, "ana", "olmedo").chat.route("How many findings are open?").route == "rag"


def test_a_spreadsheet_among_the_files_takes_only_the_questions_that_it_is_about(lease, legajo):
    rows = "".join(f"2025-01-{day:02},Renfe,viajes,{day * 7}\n" for day in range(1, 20))
    legajo.sources.upload("gastos.csv", f"fecha,proveedor,categoría,importe\n{rows}".encode())
    routes = {
        "¿Qué plazos tengo pendientes?": "rag",
        "Lista las audiencias abiertas": "rag",
        "Which invoices are overdue?": "rag",
        "¿Cuánto suman los gastos por categoría?": "sql",
        "Total expenses by category": "sql",
        "How many rows does the spreadsheet have?": "sql",
    }

    assert {message: legajo.chat.route(message).route for message in routes} == routes


def test_a_how_to_that_the_sources_cover_is_theirs_and_one_about_legajo_is_not(legajo):
    steps = "Toda brecha de datos se notifica en 72 horas. Hago una copia de seguridad cada viernes."
    legajo.sources.upload("protocolo.md", f"# Protocolo\n\n{steps}\n".encode())

    assert legajo.chat.route("¿Cómo se notifica una brecha de datos?").route == "rag"
    assert legajo.chat.route("¿Cómo hago una copia de seguridad?").route == "help"


def test_a_follow_up_to_two_requests_goes_only_where_its_own_went(lease, database, say):
    assert say(f"{RENT} And how many findings are open?").route == ["rag", "sql"]

    assert say("and the gate code?").route == ["rag"]


def test_the_documents_answer_what_only_a_model_could_ask_the_database(lease, database, legajo, say):
    legajo.sources.upload("audit.md", b"# Audit\n\nThe number of findings per process was 7 on average.\n")
    question = "Number of findings per process"

    result = say(question)

    assert legajo.chat.route(question).route == "sql"
    assert result.route == ["rag"]
    assert "7 on average" in result.answer
    assert any("needs a language model" in notice for notice in result.notices)


def test_when_the_documents_have_nothing_either_the_database_says_what_it_needs(lease, database, say):
    result = say("Number of findings per process")

    assert result.abstained
    assert result.route == ["rag", "sql"]
    assert "needs a language model" in result.answer
    assert not result.notices


def test_a_specialist_that_the_user_chose_never_gives_way(lease, database, say):
    assert say("Number of findings per process", agent="sql").route == ["sql"]


def test_a_question_about_a_forms_subject_opens_no_form(lease, forms, legajo):
    questions = ["Did Luis request leave?", "¿Quién pidió vacaciones para abril?"]

    assert {legajo.chat.route(question).route for question in questions} == {"rag"}


def test_the_present_state_of_our_own_affairs_is_not_sought_on_the_web(lease, legajo):
    assert legajo.chat.route("What is the rent of Olmedo right now?").route == "rag"


def test_a_follow_up_stays_on_the_attached_file_and_a_new_question_leaves_it(lease, legajo, say, monkeypatch):
    text = b"# Van hire\n\nThe van costs 55 euros a day. Signed by Irene Prado.\n"
    attached, calls = legajo.sources.upload("van.md", text).sources, []
    monkeypatch.setattr(planner_loop, "announce", lambda agent, call, task, turn: calls.append(call))

    say("What does the van cost in this document?", attached=attached)
    for message in ("who signed it?", "and when?", RENT, "who signed it?"):
        say(message)

    assert [call.sources for call in calls] == [attached, attached, attached, [], []]


def test_a_name_in_lower_case_takes_the_place_of_the_last_one(lease, reader):
    assert reader.follow_up("y soto?", "cuándo despidieron a marín").question == "cuándo despidieron a soto"


def test_a_long_thread_keeps_its_first_subject_and_does_not_grow(reader):
    question = "When is the Acme hearing?"
    for verb in ("chairs", "moved", "attends", "pays for", "booked", "records", "opens", "closes") * 2:
        question = reader.follow_up(f"who {verb} it?", question).question

    assert "(Acme hearing" in question
    assert len(words(question)) < 14


def test_a_general_looking_question_stays_in_the_workspace(lease, legajo):
    questions = [
        "Who founded the Bauhaus?",
        "What was Siemens's revenue in 2019?",
        "¿Qué jurisprudencia hay sobre cláusulas suelo?",
        "What does the contract say about online sales?",
    ]

    assert {legajo.chat.route(question).route for question in questions} == {"rag"}


def test_with_the_web_off_the_user_is_told_so(lease, say, services):
    services.workspace.preferences.set(WebSettings(enabled=False))

    result = say("Search the web for diesel prices")

    assert result.route == ["rag"]
    assert "switched off" in result.notices[0]


def test_a_correction_teaches_that_user_alone(lease, database, legajo, say):
    ana = reader_of(legajo, "ana", "default")
    legajo.threads.rate(say("What came up about billing?").turn, helpful=False, agent="sql")

    assert legajo.chat.route("What has come up about billing?").route == "sql"
    assert legajo.chat.route(RENT).route == "rag"
    assert ana.chat.route("What has come up about billing?").route == "rag"


def test_feedback_exports_as_cases_and_never_becomes_evidence(lease, legajo, say):
    legajo.threads.rate(say(RENT).turn, helpful=True)
    legajo.threads.rate(
        say("Who keeps the Olmedo keys?").turn, helpful=False, correction="Wenceslas keeps them."
    )

    good, bad = legajo.threads.cases()

    assert (good["route"], good["gold"]) == ("rag", ["Lease of the Olmedo warehouse"])
    assert (bad["route"], bad["answer"]) == (None, "Wenceslas keeps them.")
    assert legajo.chat.ask("What does Wenceslas keep?").abstained


@pytest.mark.parametrize(
    ("last", "message", "question"),
    [
        ("¿Qué casos hubo en 2023?", "¿y en 2024?", "¿Qué casos hubo en 2024?"),
        ("¿Qué casos de despido hubo en 2023?", "¿y de divorcio?", "¿Qué casos de divorcio hubo en 2023?"),
        ("What did we discuss in March?", "what about last week?", "What did we discuss last week?"),
        ("How many audits were there?", "and in 2024?", "How many audits were there in 2024?"),
        ("What is the fee of Ana Ruiz?", "And Luis?", "What is the fee of Luis?"),
        ("Count the findings by process", "now by year", "Count the findings by year"),
        ("¿Cuál es la renta de Valdeluz?", "¿y la fianza?", "¿Cuál es la fianza de Valdeluz?"),
        ("What was Acme's operating profit in 2024?", "and revenue?", "What was Acme's revenue in 2024?"),
        ("¿Cuántos hallazgos abiertos hay?", "¿y cerrados?", "¿Cuántos hallazgos cerrados hay?"),
        ("How many findings are open?", "and closed?", "How many findings are closed?"),
        ("What happened with F-2024-12?", "tell me more", "What happened with F-2024-12?"),
        ("¿Qué pasó con la factura?", "¿Qué dijo Ana de eso?", "¿Qué dijo Ana de eso? (pasó factura)"),
        ("What did Caroline paint?", "Where does she live?", "Where does she live? (Caroline paint)"),
        ("What did we bill in March 2023?", "and in May?", "What did we bill in May 2023?"),
        ("What did we bill in March last year?", "and in January?", "What did we bill in January 2024?"),
        ("¿Qué pasó en marzo de 2023?", "¿y en mayo?", "¿Qué pasó en mayo de 2023?"),
        ("What did we bill in March 2023?", "and in May 2022?", "What did we bill in May 2022?"),
        ("What did we bill in March 2023?", "and last week?", "What did we bill last week?"),
        ("What did we bill in 2023?", "and who paid in May?", "and who paid in May 2023? (bill)"),
        ("What did we bill in March 2023?", "and before that?", "What did we bill before March 2023?"),
        ("¿Qué pasó en marzo de 2023?", "¿y antes?", "¿Qué pasó antes de marzo de 2023?"),
        ("¿Cuánto cobra hoy el jardinero?", "¿y antes?", "¿y antes? (cobra jardinero)"),
        ("When is the Acme hearing?", "in which building?", "in which building? (Acme hearing)"),
        (
            "who chaired it? (Acme hearing)",
            "for how many hours?",
            "for how many hours? (Acme hearing chaired)",
        ),
        ("Summarise this", "who wrote it?", "who wrote it?"),
        ("What did Caroline paint?", "When did she finish it?", "When did she finish it? (Caroline paint)"),
        ("What is the rent?", "What did Ana say about her fee?", None),
        ("What is the rent?", "Who signed the travel policy?", None),
        ("What is the rent?", "And what did Ana say about the appeal?", None),
        ("¿Cuál es la renta?", "¿Qué dijo el perito en su informe sobre las grietas?", None),
        ("What is the fee of Luis?", "Which clients ended their contracts early?", None),
    ],
)
def test_a_follow_up_is_made_to_stand_alone_and_nothing_else_is_touched(reader, last, message, question):
    follow_up = reader.follow_up(message, last)

    assert (follow_up and follow_up.question) == question


PIECES = st.sampled_from(
    ["y", "and", "¿", "?", "en 2024", "de", "Ana", "it", "what about", "(", "F-12/24", "ñ"]
)


TEXTS = st.lists(PIECES, min_size=1, max_size=6).map(" ".join)


@hypothesis(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(last=TEXTS, message=TEXTS)
def test_a_follow_up_holds_only_the_users_own_words(reader, last, message):
    follow_up = reader.follow_up(message, last)

    assert follow_up is None or set(words(follow_up.question)) <= set(words(f"{last} {message}"))


def test_the_router_is_not_scored_on_its_own_examples():
    lines = (DEFAULT_DATA / "routing" / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    examples = {tuple(words(message)) for group in read_examples().values() for message in group}

    assert not examples & {tuple(words(json.loads(line)["text"])) for line in lines}
