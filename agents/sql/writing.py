"""Asking the model for a query."""

from contextlib import suppress

from agents.sql.state import Draft, SqlState
from tools.models.chat import Model
from tools.models.prompts import render
from tools.services import Services
from tools.sql.failures import QueryError
from tools.sql.picking.describing import describe_table
from tools.sql.picking.tables import Pick
from tools.sql.queries.locating import locate
from tools.sql.queries.parsing import bind, literal
from tools.sql.queries.statements import written_sql
from tools.sql.saved.calendar import Calendar
from tools.sql.saved.learning import LONGEST_QUESTION, examples
from tools.sql.saved.templates import FOLLOWS_UP, fill
from tools.sql.values.fit import best_fit, read_words
from tools.sql.values.linking import LIKELY
from tools.sql.values.literals import comparisons
from tools.text.language import say

MOST_VALUES = 8


def write(services: Services, state: SqlState, model: Model) -> Draft | None:
    """None when the model says that these tables cannot answer."""
    task, reader = state["task"], state["reader"]
    reply = model.write(*_prompt(services, state))
    sql = written_sql(reply.text)
    if sql is None and "CANNOT" in reply.text:
        return None
    draft = Draft("written", None, sql or reply.text, [])
    if sql is None or reply.cut_short:
        draft.complaint = "That is not one whole SQL query."
        draft.refusal = say(
            task.language,
            es="El modelo no escribió una consulta entera.",
            en="The model wrote no whole query.",
        )
        return draft
    shown = [found.database for found in state["picks"]]
    try:
        draft.databases = locate(reader.bind(shown[0], sql), shown)[:1]
    except QueryError as error:
        draft.complaint, draft.refusal = str(error), error.told(task.language)
        return draft
    draft.question = _whole_question(state, draft)
    return draft


def _prompt(services: Services, state: SqlState) -> tuple[str, str]:
    task, scope, picks = state["task"], state["reader"].scope, state["picks"]
    calendar = Calendar(task.now, services.region)
    dialects = {found.database.name: found.database.dialect for found in picks}
    approved = []
    for saved in examples(
        services, task.question, [one for one in state["saved"] if one.database in dialects]
    ):
        template = saved.template
        if (values := fill(template, template.question, calendar)) is not None:
            approved.append(
                {"question": template.question, "sql": bind(template.sql, values, dialects[saved.database])}
            )
    last = task.previous.sql if task.previous else None
    system = render(
        __package__,
        "system",
        language=say(task.language, es="Spanish", en="English"),
        today=f"{task.now:%A %Y-%m-%d}",
        several=len(picks) > 1,
    )
    return system, render(
        __package__,
        "question",
        databases=[_described(found, task.question) for found in picks],
        examples=approved,
        notes=[*(note[:200] for note in task.memory[:5]), *(part.answer[:1200] for part in task.earlier)],
        last=last if last and last.query and last.database in dialects else None,
        periods=[(task.question[f.start : f.end], f.window) for f in calendar.periods(task.question)],
        asker=", ".join(filter(None, (scope.user, scope.full_name))),
        question=task.question,
        failed=state["drafts"],
    )


def _described(found: Pick, question: str) -> dict[str, object]:
    database, shown = found.database, {table.name for table in found.tables}
    likely = [match for match in found.values if match.score >= LIKELY and match.table in shown]
    return {
        "name": database.name,
        "dialect": database.dialect or database.backend,
        "description": database.description,
        "tables": [describe_table(table, database, question) for table in found.tables],
        "stored": [
            f'"{match.typed}" may be {match.table}.{match.column} = {literal(match.value, database.dialect)}'
            for match in likely[:MOST_VALUES]
        ],
    }


def _whole_question(state: SqlState, draft: Draft) -> str:
    """ "Only the major ones" must never be saved as if it stood alone."""
    task, database = state["task"], draft.databases[0]
    last = task.previous.sql if task.previous else None
    if not (last and last.query and last.database == database.name):
        return task.question
    leans = bool(FOLLOWS_UP.match(task.question)) or not any(found.touched for found in state["picks"])
    leans |= task.question != task.message and task.question.startswith(task.message)
    with suppress(QueryError):
        said = read_words(task.question)
        leans |= any(
            one.text in last.query and not best_fit(said, one.text)
            for one in comparisons(draft.sql, database)
        )
    return f"{last.question or ''} {task.question}".strip()[-LONGEST_QUESTION:] if leans else task.question
