"""The SQL agent's steps."""

from contextlib import suppress

from langgraph.runtime import Runtime

from agents.sql import answers, caveats, known_queries, observations, query_writer, stored_values
from agents.sql.calls import DescribeDatabase, QueryDatabase, RunSavedQuery, SaveQuery
from agents.sql.state import AGENT, QueryDraft, SqlWork
from agents.sql.tables import choose_tables, describe_picks
from tools.calls import Observation
from tools.messages import Text, say
from tools.models.chat import ModelError, TooLong
from tools.result import Result
from tools.services import Services
from tools.sql.failures import ArbitraryValue, InvalidSql, QueryError, TooSlow, Unreachable
from tools.sql.inflation import inflation
from tools.sql.names import database_title
from tools.sql.queries.locating import has_tables
from tools.sql.saved.reuse import examples
from tools.sql.setup.upkeep import refresh_stale
from tools.task import Assignment, Reply
from tools.turn import Turn

_ORIGINS = {
    "typed": Text("This is typed SQL"),
    "saved": Text("A saved query answers this question"),
    "follow-up": Text("This is the last query, with another value"),
    "chosen": Text("Going on with the value chosen"),
}


class SqlState(Assignment, Reply, total=False):
    work: SqlWork


class SqlSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def prepare(self, state: Assignment, runtime: Runtime[Turn]) -> Reply | SqlState:
        task, turn, call = state["task"], runtime.context, state["task"].call
        work = known_queries.start_work(self.services, task, turn.scope)
        if not work.databases:
            return {"part": answers.nothing_connected(task)}
        draft = None
        if task.decision and task.pending:
            call = stored_values.chosen(str(task.decision.values.get("value", "")), task.pending)
            if call is None:
                return {"part": Result(answer=say(task.language, "All right, I'll leave it."))}
        if isinstance(call, SaveQuery):
            told = say(task.language, "Saving the last query")
            turn.trace(AGENT, "save", told, sources=[])
            return {"part": known_queries.save(self.services, work, call.question)}
        if isinstance(call, RunSavedQuery):
            draft = known_queries.recalled_draft(
                self.services, work, call.question, known_queries.last_template(self.services, work)
            )
            if draft is None and not task.planned:
                return {"observation": Observation("No saved query fits that question. Write the SQL.")}
        elif isinstance(call, QueryDatabase) and call.sql:
            work, draft = self._given(call, work)
        if draft and draft.origin in _ORIGINS:
            told = _ORIGINS[draft.origin].shown(task.language)
            turn.trace(AGENT, "recall", told, origin=draft.origin, sources=[])
        work.drafts += [draft] if draft else []
        return {"task": task, "work": work}

    def find_tables(self, state: SqlState, runtime: Runtime[Turn]) -> Reply:
        work, turn = state["work"], runtime.context
        task = work.task
        about = task.call.about if isinstance(task.call, DescribeDatabase) else task.question
        named = task.call.database.lower() if isinstance(task.call, DescribeDatabase) else ""
        work.picks = choose_tables(about, work, turn, self.services, named)
        if refresh_stale(
            self.services.databases, self.services.embedders, [found.database for found in work.picks]
        ):
            work.databases = (
                known_queries.start_work(self.services, task, turn.scope).databases or work.databases
            )
            work.picks = choose_tables(about, work, turn, self.services, named)
        listed = "; ".join(
            f"{task.told(database_title(p.database.name))}: {', '.join(table.name for table in p.tables)}"
            for p in work.picks
        )
        told = say(task.language, "Tables of {listed}", listed=listed)
        turn.trace(AGENT, "find_tables", told, **observations.revealed_by_picks(work.picks))
        return (
            {} if task.planned else {"observation": Observation(describe_picks(work, about, self.services))}
        )

    def write_query(self, state: SqlState, runtime: Runtime[Turn]) -> Reply:
        work, turn = state["work"], runtime.context
        language = work.task.language
        assert turn.model
        if work.drafts:
            turn.trace(AGENT, "repair", say(language, "Repairing the query"))
        else:
            turn.trace(AGENT, "write_query", say(language, "Writing the query"))
        try:
            try:
                draft = query_writer.write(self.services, work, turn.model)
            except TooLong:
                likeliest = work.picks[0].database.name.lower()
                work.picks = choose_tables(work.task.question, work, turn, self.services, likeliest)
                draft = query_writer.write(self.services, work, turn.model)
        except ModelError as error:
            work.notices.append(work.task.told(error.text))
            return {}
        if draft:
            work.drafts.append(draft)
        else:
            work.notices.append(say(language, "These tables do not answer the question."))
        return {}

    def run_query(self, state: SqlState, runtime: Runtime[Turn]) -> Reply:
        work = state["work"]
        draft, reader, language = work.drafts[-1], work.reader, work.task.language
        for database in draft.databases:
            try:
                if draft.origin in ("written", "chosen"):
                    stored_values.settle_values(work, draft, database)
                if not draft.unclear:
                    draft.ran.append(reader.run(database, draft.sql))
            except Unreachable:
                raise
            except QueryError as error:
                draft.refusal = work.task.told(error.text)
                # A slow query is not repaired, since another try would make the user wait as long again.
                draft.complaint = None if isinstance(error, TooSlow) else str(error)
        draft.ran.sort(key=lambda ran: ran.empty)
        rows = len(draft.ran[0].found.rows) if draft.ran else None
        done = say(language, "Rows found: {rows}", rows=rows)
        unclear = say(language, "A name fits several")
        told = done if draft.ran else draft.refusal or unclear
        runtime.context.trace(
            AGENT, "run_query", told, query=draft.sql, **observations.revealed_by_query(draft)
        )
        return {}

    def check_rows(self, state: SqlState, runtime: Runtime[Turn]) -> Reply:
        work = state["work"]
        *earlier, draft = work.drafts
        reader, language = work.reader, work.task.language
        if not draft.ran:
            return {}
        if draft.ran[0].empty:
            told = say(language, "No rows: rechecking the values")
            runtime.context.trace(AGENT, "recheck_values", told)
            with suppress(TooSlow, InvalidSql, ArbitraryValue):
                stored_values.recheck_values(
                    work, draft, once=not any(old.ran and old.ran[0].empty for old in earlier)
                )
        try:
            draft.inflated = inflation(draft.ran[0], reader) if draft.ran else None
        except TooSlow:
            work.notices.append(
                say(language, "There was no time to check whether the join counts any row more than once.")
            )
        if draft.ran and draft.ran[0].arbitrary:
            draft.complaint = str(draft.ran[0].arbitrary)
        if found := draft.inflated:
            runtime.context.trace(AGENT, "check_totals", caveats.inflated(found, language))
            # Complain only once: a model that repeats the query may be right, as when a price
            # is added once for each sale.
            if not any(old.inflated and old.sql == draft.sql for old in earlier):
                draft.complaint = (
                    f"The join repeats rows, so {found.function} counts {found.columns} up to {found.times}"
                    " times. Aggregate before joining, count DISTINCT, or use EXISTS."
                    " If that is intended, repeat the query."
                )
        return {}

    def present(self, state: SqlState, runtime: Runtime[Turn]) -> Reply:
        work = state["work"]
        task = work.task
        if "observation" in state:
            return {}
        if not work.drafts:
            part = answers.without_query(work, examples(self.services.embedder, task.question, work.saved))
        else:
            part = answers.outcome(work)
        if task.planned and (not runtime.context.model or part.pending or part.abstained or _is_exact(work)):
            return {"part": part}
        return {"part": part, "observation": observations.observe(work, part, runtime.context, self.services)}

    def _given(self, call: QueryDatabase, work: SqlWork) -> tuple[SqlWork, QueryDraft]:
        draft = known_queries.draft_of_call(call, work)
        # The table may have been created since the server's schema was last read.
        is_known = any(has_tables(draft.sql, database) for database in draft.databases)
        if not is_known and refresh_stale(
            self.services.databases, self.services.embedders, work.databases, after=1
        ):
            fresh = known_queries.start_work(self.services, work.task, work.reader.scope)
            return (fresh, known_queries.draft_of_call(call, fresh)) if fresh.databases else (work, draft)
        return work, draft


def _is_exact(work: SqlWork) -> bool:
    """The user typed or chose the query, or the firm saved it, so its rows are the answer."""
    return work.drafts[-1].origin != "written"
