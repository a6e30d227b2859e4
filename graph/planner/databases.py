"""Which database tool a message calls for: typed SQL, a saved question, a follow-up or "save it"."""

from agents.sql.calls import QueryDatabase, RunSavedQuery, SaveQuery
from agents.sql.known_queries import is_prose, last_template, recalled_draft, start_work
from graph.planner.typed_sql import asks_to_save, typed_sql
from tools.calls import Call
from tools.scope import Scope
from tools.services import Services
from tools.sql.saved.store import saved_for
from tools.sql.saved.templates import follow_ups, resembles
from tools.sql.values.index import index_folder
from tools.sql.values.linking import link_values
from tools.task import Task


def database_call(task: Task, services: Services, scope: Scope) -> Call:
    if (title := asks_to_save(task.message)) is not None:
        return SaveQuery(question=title)
    work = start_work(services, task, scope)
    if work.databases and (sql := typed_sql(task.message)) and not is_prose(sql, work):
        return QueryDatabase(sql=sql, origin="typed")
    for question in dict.fromkeys((task.message, task.question)):
        if recalled_draft(services, work, question, []):
            return RunSavedQuery(question=question)
    last = last_template(services, work)
    for question in (question for template, _ in last for question in follow_ups(template, task.message)):
        if recalled_draft(services, work, question, last):
            return RunSavedQuery(question=question)
    return QueryDatabase(sql="", question=task.question)


def needs_writing(call: object) -> bool:
    """Whether the call lacks a typed, saved or follow-up query, so that only a model could write one."""
    return isinstance(call, QueryDatabase) and not call.sql


def touches(services: Services, scope: Scope, message: str) -> float:
    """How strongly the message points to a database, from 0 to 1.

    Typed SQL, an order to save and a saved question give 1. A stored value gives at most a half, since
    documents name such values too.
    """
    databases = services.databases.readable(scope)
    if not databases:
        return 0.0
    if typed_sql(message) or asks_to_save(message) is not None:
        return 1.0
    if any(resembles(s.template, message) for s in saved_for(services.workspace, scope, databases)):
        return 1.0
    indexed = [database for database in databases if (folder := index_folder(database)) and folder.exists()]
    scores = [match.score for database in indexed for match in link_values(database, message, None)[:1]]
    return min(max(scores, default=0.0), 1.0) / 2
