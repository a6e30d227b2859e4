"""What needs no model: a choice just made, typed SQL, a saved question, a follow-up, and "save it"."""

import re
from itertools import chain

from agents.sql.state import Draft, SqlState
from tools.result import Pending, Result
from tools.services import Services
from tools.sql.catalog import Database
from tools.sql.failures import NotARead, QueryError
from tools.sql.queries.locating import has_tables, locate
from tools.sql.queries.parsing import asker, bind
from tools.sql.queries.running import Reader
from tools.sql.queries.statements import asks_to_save, typed_sql
from tools.sql.saved.learning import follow_up, learn, recall
from tools.sql.values.fit import names
from tools.sql.values.literals import choose
from tools.task import Task
from tools.text.language import say
from tools.text.markdown import plain
from tools.text.words import content_words, words

MOST_DATABASES = 3
_ORDINALS = [
    words(said) for said in ("1 first primero primera", "2 second segundo segunda", "3 third tercero tercera")
] + [[str(number)] for number in range(4, 10)]
_ALL = frozenset(words("all both every everyone todos todas ambos ambas"))
_POINTING = frozenset(words("one option opción number número mean meant refiero please favor"))


def chosen(task: Task, pending: Pending, databases: list[Database]) -> Draft | None:
    """The query that was waiting, if the message picks among its options."""
    waiting, options = pending.details, pending.details["options"]
    message = str(task.decision.values.get("value", "")) if task.decision else task.message
    said = [word for word in content_words(message) if word not in _POINTING]
    picked = [option for option in options if words(option) == words(message)]
    picked = [message] if message in options else picked
    picked = picked or [
        option for option, nth in zip(options, _ORDINALS, strict=False) if len(said) == 1 and said[0] in nth
    ]
    picked = picked or [option for option in options if said and names(" ".join(said), option)]
    everyone = bool(_ALL & set(words(message))) and set(said) <= _ALL and not waiting["more"]
    if waiting["more"] and not picked and names(waiting["typed"], message) and len(said) < 6:
        picked = [message.strip(" .")]
    database = next((database for database in databases if database.name == waiting["database"]), None)
    if database is None or not (everyone or len(picked) == 1):
        return None
    sql = choose(waiting["sql"], tuple(waiting["at"]), options if everyone else picked, database.dialect)
    question = waiting["question"]
    question = question if everyone or not question else question.replace(waiting["typed"], picked[0])
    return Draft("chosen", question, sql, [database])


def typed(task: Task, databases: list[Database], reader: Reader) -> Draft | None:
    """Only the user's own words count as typed: `task.question` may be a model's."""
    if (sql := typed_sql(task.message)) is None:
        return None
    last = task.previous.sql.database if task.previous and task.previous.sql else None
    # "Select customers from Madrid" parses too.
    prose = not re.search(r"[*(=;_.,`]\s*\S|^SELECT|\*", sql) and sql[:6].lower() == "select"
    try:
        found = locate(bind(sql, asker(reader.scope, reader.today), databases[0].dialect), databases)
    except QueryError as error:
        if prose and not isinstance(error, NotARead):
            return None
        return Draft("typed", None, sql, [], refusal=error.told(task.language))
    if prose and not has_tables(sql, found[0]):
        return None
    return Draft("typed", None, sql, [db for db in found if db.name == last] or found[:MOST_DATABASES])


def remembered(services: Services, state: SqlState) -> Draft | None:
    task, databases, reader = state["task"], state["databases"], state["reader"]
    when = task.now, services.region.day_first
    last = task.previous.sql if task.previous else None
    followed = [database for database in databases if last and database.name == last.database]
    asked = dict.fromkeys((task.message, task.question))
    for origin, found in (
        (
            "saved",
            chain.from_iterable(recall(one, state["saved"], databases, reader, *when) for one in asked),
        ),
        ("follow-up", follow_up(task.message, last, followed[0], reader, *when) if last and followed else ()),
    ):
        for one in found:
            draft = Draft(
                "saved" if origin == "saved" else "follow-up", one.question, one.settled.sql, [one.database]
            )
            draft.corrected, draft.unclear = one.settled.corrected, one.settled.unclear
            return draft
    return None


def approved(services: Services, task: Task, reader: Reader) -> Result | None:
    if (title := asks_to_save(task.message)) is None:
        return None
    last = task.previous.sql if task.previous else None
    if last is None or not last.query:
        es, en = (
            "La última respuesta no tiene ninguna consulta que guardar.",
            "The last answer has no query to save.",
        )
    elif not (question := title or last.question):
        es = "Dime a qué pregunta responde: «guarda esta consulta como ¿Cuántos clientes tenemos?»."
        en = "Tell me which question it answers: “save this query as How many customers do we have?”"
        return Result(answer=say(task.language, es=es, en=en), sql=last)
    else:
        saved = learn(services, reader.scope, last.database, question, last.query, last.asked or task.now)
        es = f"Guardada{'' if saved.shared else ', solo para ti'}: «{plain(question)}» ya no necesita modelo."
        en = f"Saved{'' if saved.shared else ', for you alone'}: “{plain(question)}” now needs no model."
    return Result(answer=say(task.language, es=es, en=en))
