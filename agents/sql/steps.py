"""The SQL agent's steps."""

from contextlib import suppress

from langgraph.runtime import Runtime

from agents.sql import choosing, presenting, recalling, remarks, settling, writing
from agents.sql.state import AGENT, Draft, SqlState
from tools.models.chat import ModelError, TooLong
from tools.result import SqlPart
from tools.scope import Scope
from tools.services import Services
from tools.sql.catalog import Database
from tools.sql.failures import Misspoken, QueryError, TooSlow, Unreachable
from tools.sql.inflation import inflation
from tools.sql.picking.tables import SCHEMA_TOKENS, Pick, pick
from tools.sql.queries.guard import real_tables
from tools.sql.queries.locating import has_tables
from tools.sql.queries.parsing import parse
from tools.sql.queries.running import Reader
from tools.sql.registry import Registry
from tools.sql.saved.learning import examples
from tools.sql.saved.store import saved_for
from tools.sql.setup.upkeep import freshen
from tools.task import Task
from tools.text.language import say
from tools.turn import Turn

_ORIGINS = {
    "typed": ("Es SQL escrito a mano", "This is typed SQL"),
    "saved": ("Hay una consulta guardada para esta pregunta", "A saved query answers this question"),
    "follow-up": ("Es la última consulta, con otro valor", "This is the last query, with another value"),
    "chosen": ("Sigo con el valor elegido", "Going on with the value chosen"),
}


class SqlSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def recall(self, state: SqlState, runtime: Runtime[Turn]) -> SqlState:
        task, turn = state["task"], runtime.context
        reader, databases = Reader(turn.scope, task.now.date()), self._databases(task, turn.scope)
        saved = saved_for(self.services, turn.scope, databases)
        known: SqlState = {"task": task, "reader": reader, "databases": databases, "saved": saved}
        if task.pending:
            if (draft := choosing.chosen(task, task.pending, databases)) is None:
                return {"part": choosing.dropped(task)}
        elif not databases:
            return {"part": presenting.nothing_connected(task.language)}
        elif done := recalling.approved(self.services, task, reader):
            last = (task.previous and task.previous.sql) or SqlPart(database="")
            told = say(task.language, es="Guardo la última consulta", en="Saving the last query")
            used = [database for database in databases if database.name == last.database]
            turn.trace(AGENT, "save", told, **_sources(used, last.query or ""))
            return {"part": done}
        else:
            draft = self._typed(task, databases, reader) or recalling.remembered(self.services, known)
        if draft:
            es, en = _ORIGINS[draft.origin]
            told = say(task.language, es=es, en=en)
            turn.trace(AGENT, "recall", told, origin=draft.origin, **_sources(draft.databases, draft.sql))
        return known | {"drafts": [draft] if draft else [], "picks": [], "notices": []}

    def find_tables(self, state: SqlState, runtime: Runtime[Turn]) -> SqlState:
        task, turn = state["task"], runtime.context
        picks = self._pick(state, state["databases"], turn)
        if freshen(self.services, [found.database for found in picks]):
            picks = self._pick(state, self._databases(task, turn.scope) or state["databases"], turn)
        listed = "; ".join(f"{p.database.name}: {', '.join(table.name for table in p.tables)}" for p in picks)
        told = say(task.language, es=f"Tablas de {listed}", en=f"Tables of {listed}")
        shown = " ".join([listed, *(match.table for found in picks for match in found.values)])
        turn.trace(AGENT, "find_tables", told, **_sources([found.database for found in picks], shown))
        return {"picks": picks}

    def write_query(self, state: SqlState, runtime: Runtime[Turn]) -> SqlState:
        turn, language = runtime.context, state["task"].language
        assert turn.model
        if state["drafts"]:
            turn.trace(AGENT, "repair", say(language, es="Corrijo la consulta", en="Repairing the query"))
        else:
            turn.trace(AGENT, "write_query", say(language, es="Escribo la consulta", en="Writing the query"))
        try:
            try:
                draft = writing.write(self.services, state, turn.model)
            except TooLong:
                state["picks"] = self._pick(state, [state["picks"][0].database], turn)
                draft = writing.write(self.services, state, turn.model)
        except ModelError as error:
            return {"notices": [error.told(language)]}
        if draft is None:
            es, en = "Estas tablas no responden a la pregunta.", "These tables do not answer the question."
            return {"notices": [say(language, es=es, en=en)]}
        return {"drafts": [*state["drafts"], draft], "picks": state["picks"]}

    def run_query(self, state: SqlState, runtime: Runtime[Turn]) -> SqlState:
        draft, reader, language = state["drafts"][-1], state["reader"], state["task"].language
        for database in draft.databases:
            try:
                if draft.origin in ("written", "chosen"):
                    settling.settle_values(state, draft, database)
                if not draft.unclear:
                    draft.ran.append(reader.run(database, draft.sql))
            except Unreachable:
                raise
            except QueryError as error:
                draft.refusal = error.told(language)
                # Trying again would make the user wait as long again.
                draft.complaint = None if isinstance(error, TooSlow) else str(error)
        draft.ran.sort(key=lambda ran: ran.empty)
        rows = len(draft.ran[0].found.rows) if draft.ran else None
        if rows is not None or draft.refusal:
            done = say(language, es=f"Filas obtenidas: {rows}", en=f"Rows found: {rows}")
            runtime.context.trace(
                AGENT, "run_query", done if draft.ran else draft.refusal or "", query=draft.sql
            )
        return {}

    def check_rows(self, state: SqlState, runtime: Runtime[Turn]) -> SqlState:
        *earlier, draft = state["drafts"]
        reader, language = state["reader"], state["task"].language
        if not draft.ran:
            return {}
        if draft.ran[0].empty:
            told = say(language, es="Sin filas: compruebo los valores", en="No rows: rechecking the values")
            runtime.context.trace(AGENT, "recheck_values", told)
            with suppress(TooSlow, Misspoken):
                settling.recheck_values(
                    state, draft, once=not any(old.ran and old.ran[0].empty for old in earlier)
                )
        try:
            draft.inflated = inflation(draft.ran[0], reader) if draft.ran else None
        except TooSlow:
            es = "No dio tiempo a comprobar si el JOIN cuenta alguna fila más de una vez."
            en = "There was no time to check whether the join counts any row more than once."
            return {"notices": [say(language, es=es, en=en)]}
        if found := draft.inflated:
            runtime.context.trace(AGENT, "check_totals", remarks.inflated(found, language))
            # A model that insists may be right, as when a price is added once for each sale.
            if not any(old.inflated and old.sql == draft.sql for old in earlier):
                draft.complaint = (
                    f"The join repeats rows, so {found.function} counts {found.columns} up to {found.times}"
                    " times. Aggregate before joining, count DISTINCT, or use EXISTS."
                    " If that is intended, repeat the query."
                )
        return {}

    def present(self, state: SqlState, runtime: Runtime[Turn]) -> SqlState:
        task = state["task"]
        if state["drafts"]:
            return {"part": presenting.outcome(state)}
        similar = examples(self.services, task.question, state["saved"])
        return {"part": presenting.without_query(state, similar)}

    def _databases(self, task: Task, scope: Scope) -> list[Database]:
        registry, limit = self.services.shared(Registry), task.filters
        databases = registry.readable(scope)
        if freshen(self.services, [database for database in databases if database.survey.fingerprint]):
            databases = registry.readable(scope)
        return [
            database
            for database in databases
            if database.tables and (not limit.collections or database.collection in limit.collections)
        ]

    def _typed(self, task: Task, databases: list[Database], reader: Reader) -> Draft | None:
        draft = recalling.typed(task, databases, reader)
        if draft is None or any(has_tables(draft.sql, database) for database in draft.databases):
            return draft
        # The table may be newer than what is known of a server.
        if freshen(self.services, databases, after=1):
            return recalling.typed(task, self._databases(task, reader.scope) or databases, reader)
        return draft

    def _pick(self, state: SqlState, databases: list[Database], turn: Turn) -> list[Pick]:
        task, keep = state["task"], None
        last = task.previous.sql if task.previous else None
        for database in databases:
            if last and last.query and last.database == database.name:
                with suppress(QueryError):
                    keep = (
                        database.name,
                        [node.name for node in real_tables(parse(last.query, database.dialect))],
                    )
            if attached := [
                table.name for table in database.tables.values() if table.source in task.attached
            ]:
                keep = keep or (database.name, attached)
        room = min(SCHEMA_TOKENS, turn.model.context_tokens // 4) if turn.model else SCHEMA_TOKENS
        return pick(task.question, databases, state["reader"], self.services.embedder, room, keep)


def _sources(databases: list[Database], shown: str) -> dict[str, list[str]]:
    """In a trace, these get the turn erased with any spreadsheet that it may show, cited or not."""
    tables = [
        table for database in databases for name, table in database.tables.items() if name in shown.lower()
    ]
    return {
        "sources": sorted({table.source for table in tables if table.source}),
        "collections": sorted({database.collection for database in databases}),
    }
