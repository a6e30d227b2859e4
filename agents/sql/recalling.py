"""What needs no model: typed SQL, a saved question, a follow-up, and "save it"."""

import re
from itertools import chain
from typing import Literal

from agents.sql.state import Draft, SqlState
from tools.result import Result
from tools.services import Services
from tools.sql.catalog import Database
from tools.sql.failures import NotARead, QueryError
from tools.sql.queries.locating import has_tables, locate
from tools.sql.queries.running import Reader
from tools.sql.queries.statements import asks_to_save, typed_sql
from tools.sql.saved.calendar import Calendar
from tools.sql.saved.learning import follow_up, learn, recall
from tools.task import Task
from tools.text.language import say
from tools.text.markdown import plain

MOST_DATABASES = 3


def typed(task: Task, databases: list[Database], reader: Reader) -> Draft | None:
    """Only the user's own words count as typed: `task.question` may be a model's."""
    if (sql := typed_sql(task.message)) is None:
        return None
    last = task.previous.sql.database if task.previous and task.previous.sql else None
    # "Select customers from Madrid" parses too.
    prose = not re.search(r"[*(=;_.,`]\s*\S|^SELECT|\*", sql) and sql[:6].lower() == "select"
    try:
        found = locate(reader.bind(databases[0], sql), databases)
    except QueryError as error:
        if prose and not isinstance(error, NotARead):
            return None
        return Draft("typed", None, sql, [], refusal=error.told(task.language))
    if prose and not has_tables(sql, found[0]):
        return None
    return Draft("typed", None, sql, [db for db in found if db.name == last] or found[:MOST_DATABASES])


def remembered(services: Services, state: SqlState) -> Draft | None:
    task, databases, reader = state["task"], state["databases"], state["reader"]
    calendar = Calendar(task.now, services.region)
    last = task.previous.sql if task.previous else None
    followed = [database for database in databases if last and database.name == last.database]
    asked = dict.fromkeys((task.message, task.question))
    saved = chain.from_iterable(recall(one, state["saved"], databases, reader, calendar) for one in asked)
    found = next(saved, None)
    origin: Literal["saved", "follow-up"] = "saved" if found else "follow-up"
    if not found and last and followed:
        found = next(follow_up(task.message, last, followed[0], reader, calendar), None)
    if not found:
        return None
    settled = found.settled
    return Draft(
        origin, found.question, settled.sql, [found.database], settled.corrected, unclear=settled.unclear
    )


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
