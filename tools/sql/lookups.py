"""Queries that a form runs for its choices and rules."""

from collections.abc import Mapping

from tools.errors import NotFound
from tools.remedies import LIST_QUERIES
from tools.scope import Scope
from tools.sql.queries.parsing import bind
from tools.sql.queries.running import QueryResult, QueryRunner
from tools.sql.registry import DatabaseRegistry
from tools.sql.saved.store import saved_for
from tools.sql.saved.templates import Calendar, fill


def run_query(
    registry: DatabaseRegistry, scope: Scope, database: str, sql: str, parameters: Mapping[str, object] = {}
) -> QueryResult:
    """Run SQL in which `:name` takes its value from `parameters`. Who is asking cannot be overridden."""
    found = registry.named(database, scope)
    dates = {name: parameters[name] for name in ("today", "year") if name in parameters}
    reader = QueryRunner(scope, registry.workspace.local_time().date())
    return reader.run(found, bind(sql, dates, found.dialect), parameters)


def run_saved(
    registry: DatabaseRegistry, scope: Scope, name: str, parameters: Mapping[str, object] = {}
) -> QueryResult:
    """Run a shared saved query, by its id or question. A form must not depend on a private one."""
    for saved in saved_for(registry.workspace, scope, registry.readable(scope)):
        if saved.shared and name.casefold() in (saved.id, saved.template.question.casefold()):
            template, calendar = (
                saved.template,
                Calendar(registry.workspace.local_time(), registry.workspace.region),
            )
            values = fill(template, template.question, calendar) or {}
            values |= parameters
            return run_query(registry, scope, saved.database, saved.template.sql, values)
    raise NotFound("There is no saved query {name}.", remedy=LIST_QUERIES, name=name)
