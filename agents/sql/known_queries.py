"""Queries that are already written: by the user, by the model, or earlier and saved."""

import re

from agents.sql.calls import QueryDatabase
from agents.sql.state import QueryDraft, SqlWork
from tools.messages import say
from tools.result import Result
from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Database
from tools.sql.failures import NotARead, QueryError
from tools.sql.queries.locating import has_tables, locate
from tools.sql.queries.running import QueryRunner
from tools.sql.saved.reuse import as_template, learn, recall
from tools.sql.saved.store import saved_for
from tools.sql.saved.templates import Calendar, Template
from tools.sql.setup.upkeep import refresh_stale
from tools.task import Task
from tools.text.markdown import plain

MOST_DATABASES = 3


def start_work(services: Services, task: Task, scope: Scope) -> SqlWork:
    """Start work on a task, with the databases that the user can read within their filters."""
    registry, limit = services.databases, task.filters
    registry.move_passwords()
    databases = registry.readable(scope)
    if refresh_stale(
        services.databases,
        services.embedders,
        [database for database in databases if database.survey.fingerprint],
    ):
        databases = registry.readable(scope)
    databases = [
        one for one in databases if one.tables and one.collection in (limit.collections or scope.readable)
    ]
    return SqlWork(
        task, QueryRunner(scope, task.now.date()), databases, saved_for(services.workspace, scope, databases)
    )


def draft_of_call(call: QueryDatabase, work: SqlWork) -> QueryDraft:
    """A draft of the call's SQL, for the database that it names or else for those that have its tables."""
    task, draft = work.task, QueryDraft(call.origin, call.question or None, call.sql, [])
    named = [one for one in work.databases if one.name.lower() == call.database.lower()]
    last = task.previous.sql.database if task.previous and task.previous.sql else None
    try:
        found = named or locate(work.reader.bind(work.databases[0], call.sql), work.databases)
    except QueryError as error:
        draft.refusal, draft.complaint = task.told(error.text), str(error)
        return draft
    most = MOST_DATABASES if call.origin == "typed" else 1
    draft.databases = [one for one in found if one.name == last] or found[:most]
    return draft


def is_prose(sql: str, work: SqlWork) -> bool:
    """Whether `sql` is really a sentence: "Select customers from Madrid" parses too."""
    if re.search(r"[*(=;_.,`]\s*\S|^SELECT|\*", sql) or sql[:6].lower() != "select":
        return False
    try:
        return not has_tables(sql, locate(work.reader.bind(work.databases[0], sql), work.databases)[0])
    except QueryError as error:
        return not isinstance(error, NotARead)


def last_template(services: Services, work: SqlWork) -> list[tuple[Template, Database]]:
    """The last answer's query as a template, with its database. Empty if there is none."""
    last, calendar = work.task.previous and work.task.previous.sql, Calendar(work.task.now, services.region)
    followed = (one for one in work.databases if last and one.name == last.database)
    return [
        (found, one) for one in followed if last and (found := as_template(last, one, work.reader, calendar))
    ]


def recalled_draft(
    services: Services, work: SqlWork, question: str, last: list[tuple[Template, Database]]
) -> QueryDraft | None:
    """A saved query that the question fits, or else the `last` one with other values."""
    calendar, named = Calendar(work.task.now, services.region), {one.name: one for one in work.databases}
    saved = recall(
        question, [(one.template, named[one.database]) for one in work.saved], work.reader, calendar
    )
    if not (found := saved or recall(question, last, work.reader, calendar)):
        return None
    settled = found.settled
    return QueryDraft(
        "saved" if saved else "follow-up",
        found.question,
        settled.sql,
        [found.database],
        settled.corrected,
        unclear=settled.unclear,
    )


def save(services: Services, work: SqlWork, title: str) -> Result:
    """Save the last answer's query under `title`, or else under its own question."""
    task, language = work.task, work.task.language
    last = task.previous.sql if task.previous else None
    if last is None or not last.query:
        return Result(answer=say(language, "The last answer has no query to save."))
    if not (question := title or last.question):
        return Result(
            answer=say(
                language,
                "Tell me which question it answers: “save this query as How many customers do we have?”",
            ),
            sql=last,
        )
    saved = learn(
        services.databases, work.reader.scope, last.database, question, last.query, last.asked or task.now
    )
    question = plain(question)
    if saved.shared:
        return Result(answer=say(language, "Saved: “{question}” now needs no model.", question=question))
    return Result(
        answer=say(language, "Saved, for you alone: “{question}” now needs no model.", question=question)
    )
