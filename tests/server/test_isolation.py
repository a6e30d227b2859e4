"""Nothing that a user is shown, or that a model is told for them, comes from a collection they cannot read.

Each collection has a word of its own in every name, title, text, column and value. The questions never use
those words, so one can appear only by coming out of its collection.
"""

import json
import sqlite3
from contextlib import closing, suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import to_json

from evals.lab import Lab
from tests.support.scripted_model import ScriptedModel, name_model
from tools.errors import LegajoError
from tools.models.choice import ModelSettings
from tools.settings import Settings
from tools.task import Filters

WORDS = ("quokka", "zorrotz", "wyvern")
PRIVATE = "ptarmigan"
QUESTIONS = (
    "What is the rent of the warehouse?",
    "¿Cuál es la renta de la nave?",
    "Which dismissals did we discuss in August 2023?",
    "¿Qué despidos hubo en octubre de 2021?",
    "Give me a timeline of the dismissal",
    "Summarise the lease",
    "Compare the lease and the minutes",
    "What is the rent of the warehuose in Mars?",
    "What does invoice F-2023-0042 say?",
    "Who won the regatta?",
    "What can you do?",
    "¿Qué documentos, bases de datos y formularios tengo?",
    "How many findings are open?",
    "Which findings are in billing?",
    "SELECT * FROM findings",
    "What is the total amount in the spreadsheet?",
    "I want to report a fault",
    "What have I submitted?",
    "make it shorter",
    "yes",
)
visitors = count()


def stock(admin, word, folder):
    talk = {
        "titulo": f"Despido de {word}",
        "fecha": "2023-08-03",
        "contenido": f"{word}: Fue un despido, a dismissal.",
    }
    files = {
        f"{word}.md": f"# Lease of {word}\n\nThe warehouse's rent is 900 euros: {word}. F-2023-0042.",
        f"{word}.json": json.dumps({"conversaciones": [talk]}),
        f"{word}.csv": f"{word}_item,amount\n{word} fee,10\n{word} tax,20\n",
    }
    for name, text in files.items():
        assert admin.sources.upload(name, text.encode(), collection=word).added
    with closing(sqlite3.connect(folder / f"{word}.sqlite")) as db:
        db.executescript(
            f"CREATE TABLE findings (id INTEGER PRIMARY KEY, status TEXT, {word}_process TEXT);"
            f"INSERT INTO findings VALUES (1, 'open', 'billing {word}');"
        )
    admin.databases.connect(word, f"sqlite:///{folder / word}.sqlite", word)
    admin.databases.save(word, "How many findings are open?", f"SELECT count(*) AS {word} FROM findings")
    place = {"type": "string", "title": f"Place in {word}", "enum": [f"{word} hall", f"{word} roof"]}
    form = {"title": f"Report a fault at {word}", "type": "object", "properties": {"place": place}}
    admin.forms.upload(f"{word}.json", json.dumps(form | {"required": ["place"]}).encode(), word)
    for text in (f"Report a fault at {word}. Place: {word} hall", "yes"):
        admin.chat.ask(text, thread=word, agent="form")


@pytest.fixture(scope="module")
def firm():
    with Lab(Settings()) as lab:
        admin = lab.workspace()
        for word in WORDS:
            stock(admin, word, lab.folder())
        admin.sources.upload(
            "mine.md", f"# Lease\n\nThe rent of the warehouse is {PRIVATE}.".encode(), private=True
        )
        admin.memory.add(f"My rent is paid by {PRIVATE}")
        yield (
            admin,
            lab.enter_context(ScriptedModel(otherwise=lambda request: "{}" if request.format else "So [1].")),
        )


def converse(user, thread, turns):
    shown = []
    for question, agent, filters in turns:
        shown.append(
            user.chat.ask(question, thread=thread, agent=agent, filters=filters, on_event=shown.append)
        )
        shown.append(user.sources.search(question, filters=filters))
    return shown


def look_around(user, admin):
    """Every list and view, and every source and thread of the firm asked for by its id."""
    graph, everything = user.context_graph, admin.sources.list()
    shown = [
        *(user.sources.list(), user.databases.list(), user.databases.queries(), user.accounts.collections()),
        *(user.forms.list(), user.forms.submissions(), user.forms.drafts(), user.reports.list()),
        *(user.threads.list(), user.threads.activity(), user.threads.cases(), user.memory.list()),
        *(graph.by_source(), graph.fragments(), graph.statistics()),
        graph.answer_tree("rent", admin.sources.search("rent").evidence),
    ]
    for source in everything:
        for view in (user.sources.get, user.sources.read, user.sources.original, graph.of_source):
            with suppress(LegajoError):
                shown.append(view(source.id))
        with suppress(LegajoError):
            shown.append(user.sources.around(admin.sources.read(source.id)[0].fragment))
    for word in WORDS:
        for view in (user.databases.get, user.forms.definition, user.forms.records, user.threads.turns):
            with suppress(LegajoError):
                shown.append(view(word))
    return shown


def words_in(shown):
    text = to_json(shown, fallback=repr).decode().lower()
    return {word for word in (*WORDS, PRIVATE) if word in text}


def hire(admin, roles):
    name = f"user{next(visitors)}"
    admin.accounts.add_user(name)
    for word, role in roles.items():
        admin.accounts.grant(word, name, role)
    return admin.as_user(name)


def test_every_question_and_view_shows_a_reader_their_own_collection_and_no_other(firm):
    admin, _ = firm
    admin.configuration.set(ModelSettings())
    user = hire(admin, {"quokka": "reader"})

    assert words_in(converse(user, None, [(question, None, None) for question in QUESTIONS])) == {"quokka"}
    assert words_in(look_around(user, admin)) == {"quokka"}
    assert user.context_graph.statistics().sources == len(user.sources.list()) == 3


turns = st.lists(
    st.tuples(
        st.sampled_from(QUESTIONS),
        st.sampled_from([None, None, "rag", "sql", "form", "help"]),
        st.sampled_from([None, Filters(year=2023)]),
    ),
    min_size=2,
    max_size=4,
)


@settings(max_examples=12)
@given(
    roles=st.dictionaries(st.sampled_from(WORDS), st.sampled_from(["reader", "editor"])),
    lost=st.sampled_from(WORDS),
    before=turns,
    after=turns,
    with_a_model=st.booleans(),
)
def test_nothing_shown_comes_from_an_unreadable_collection(firm, roles, lost, before, after, with_a_model):
    admin, model = firm
    name_model(admin.services, model) if with_a_model else admin.configuration.set(ModelSettings())
    user = hire(admin, roles)

    def seen(turns):
        model.requests.clear()
        return words_in([converse(user, user.user, turns), look_around(user, admin), model.prompts])

    assert seen(before) <= roles.keys()
    admin.accounts.grant(lost, user.user, None)
    assert seen(after) <= roles.keys() - {lost}
