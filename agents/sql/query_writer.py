"""Asking the model for a query."""

from contextlib import suppress

from agents.sql.observations import complaint_for_a_model
from agents.sql.state import QueryDraft, SqlWork
from agents.sql.tables import describe_picks
from tools.messages import say
from tools.models.chat import Model
from tools.models.prompts import render
from tools.services import Services
from tools.sql.failures import QueryError
from tools.sql.queries.locating import locate
from tools.sql.queries.recognition import written_sql
from tools.sql.saved.reuse import LONGEST_QUESTION
from tools.sql.saved.templates import FOLLOWS_UP, Calendar
from tools.sql.values.fit import best_fit, read_words
from tools.sql.values.literals import comparisons


def write(services: Services, work: SqlWork, model: Model) -> QueryDraft | None:
    """The model's query, or None when it says that these tables cannot answer."""
    task, reader = work.task, work.reader
    reply = model.write(*_prompt(services, work))
    sql = written_sql(reply.text)
    if sql is None and "CANNOT" in reply.text:
        return None
    draft = QueryDraft("written", None, sql or reply.text, [])
    if sql is None or reply.cut_short:
        draft.complaint = "That is not one whole SQL query."
        draft.refusal = say(task.language, "The model wrote no whole query.")
        return draft
    shown = [found.database for found in work.picks]
    try:
        draft.databases = locate(reader.bind(shown[0], sql), shown)[:1]
    except QueryError as error:
        draft.complaint, draft.refusal = str(error), task.told(error.text)
        return draft
    draft.question = _whole_question(work, draft)
    return draft


def _prompt(services: Services, work: SqlWork) -> tuple[str, str]:
    task, scope, picks = work.task, work.reader.scope, work.picks
    calendar = Calendar(task.now, services.region)
    last = task.previous.sql if task.previous else None
    system = render(
        __package__,
        "system",
        language="Spanish" if task.language == "es" else "English",
        today=f"{task.now:%A %Y-%m-%d}",
        several=len(picks) > 1,
    )
    return system, render(
        __package__,
        "question",
        tables=describe_picks(work, task.question, services),
        notes=[
            *(note[:200] for note in task.memory[:5]),
            *(part.answer[:1200] for part in task.earlier if not part.sql),
        ],
        last=last
        if last and last.query and any(one.database.name == last.database for one in picks)
        else None,
        periods=[(task.question[f.start : f.end], f.window) for f in calendar.periods(task.question)],
        asker=", ".join(filter(None, (scope.user, scope.full_name))),
        question=task.question,
        failed=[(draft.sql, complaint_for_a_model(draft)) for draft in work.drafts],
    )


def _whole_question(work: SqlWork, draft: QueryDraft) -> str:
    """The question to save the query under. A follow-up ("only the major ones") gets the last one too."""
    task, database = work.task, draft.databases[0]
    last = task.previous.sql if task.previous else None
    if not (last and last.query and last.database == database.name):
        return task.question
    leans = bool(FOLLOWS_UP.match(task.question)) or not any(found.touched for found in work.picks)
    leans |= task.question != task.message and task.question.startswith(task.message)
    with suppress(QueryError):
        said = read_words(task.question)
        leans |= any(
            one.text in last.query and not best_fit(said, one.text)
            for one in comparisons(draft.sql, database)
        )
    return f"{last.question or ''} {task.question}".strip()[-LONGEST_QUESTION:] if leans else task.question
