"""The SQL agent's answer. Every figure in it is put there by code, from the rows."""

import re
from collections.abc import Sequence

from agents.sql.caveats import about_tables, about_values, provenance, warnings
from agents.sql.figures import SHOWN_COLUMNS, show_rows, suitable_chart
from agents.sql.state import QueryDraft, SqlWork
from agents.sql.stored_values import ask_which
from tools.messages import Text, say
from tools.remedies import CHOOSE_MODEL, CONNECT_DATABASE
from tools.result import Evidence, Language, Result, SqlPart, StoredValue
from tools.sql.catalog import Database, Table
from tools.sql.names import database_title
from tools.sql.saved.store import SavedQuery
from tools.sql.values.linking import LIKELY
from tools.task import Task
from tools.text.markdown import plain

MOST_VALUES = 20


def nothing_connected(task: Task) -> Result:
    if task.filters.collections:
        return Result(
            answer=say(
                task.language,
                "Your filters leave out every database. Clear them, or choose its collection too.",
            ),
            abstained=True,
        )
    nothing = Text(
        "There is no database to ask. A CSV or Excel file that you add will serve as one.",
        remedy=CONNECT_DATABASE,
    )
    return task.reply(nothing, abstained=True)


def without_query(work: SqlWork, similar: Sequence[SavedQuery]) -> Result:
    """The answer when no query could be written: why, the tables touched, and similar saved questions."""
    language, best = work.task.language, work.picks[0]
    needs_model = Text(
        "Writing SQL for a new question needs a language model. Without one I run saved queries, and SQL"
        " that you type.",
        remedy=CHOOSE_MODEL,
    )
    blocks, name = [*work.notices] or [work.task.told(needs_model)], _name(best.database, language)
    if best.touched:
        blocks.append(say(language, "The question touches these tables of {name}:", name=name))
        blocks.append("\n".join(f"- **{plain(one.name)}**: {_columns(one)}" for one in best.touched))
    if likely := [match for match in best.values if match.score >= LIKELY][:5]:
        blocks.append(say(language, "And these stored values:"))
        blocks.append(
            "\n".join(f"- {plain(m.value.strip())} ({plain(f'{m.table}.{m.column}')})" for m in likely)
        )
    if similar:
        blocks.append(say(language, "Similar questions that I can answer:"))
        blocks.append("\n".join(f"- {plain(saved.template.question)}" for saved in similar))
    result = _result(work, best.database, blocks, [])
    result.abstained, result.commands = True, [] if work.notices else [*needs_model.commands]
    return result


def outcome(work: SqlWork) -> Result:
    """The answer after a query was tried: its rows and caveats, a question about a value, or the error."""
    task, drafts = work.task, work.drafts
    # If a repair failed, show the earlier attempt's rows, with their warnings.
    draft = next((draft for draft in reversed(drafts) if draft.ran or draft.unclear), drafts[-1])
    if draft.unclear:
        pending = ask_which(draft, task.language)
        result = _result(work, draft.databases[0], [pending.prompt], [], draft)
        result.pending = pending
        return result
    if not draft.ran:
        blocks = [plain(draft.refusal or "")]
        if len(drafts) > 1:
            tries = len(drafts)
            failed = say(task.language, "I could not get a working query in {tries} tries.", tries=tries)
            blocks[0] = f"{failed} {blocks[0]}"
        tried = [*draft.databases, *(found.database for found in work.picks)]
        result = _result(work, tried[0], blocks, []) if tried else Result(answer=blocks[0])
        result.abstained, result.notices = True, work.notices
        return result

    first, *others = draft.ran
    blocks = [f"**{plain(warning)}**" for warning in warnings(draft, task.language)]
    blocks += show_rows(first.found, task.language)
    remarks = [*about_values(draft, task.language), *about_tables(first, task.language)]
    cited = "".join(
        f"[{number}]" for number, _ in enumerate(_evidence(first.database, first.tables, first.sql), 1)
    )
    remarks.append(f"{provenance(draft, first, task.language)} {cited}".strip() + ":")
    blocks += [" ".join(remarks), _fenced(first.sql)]
    for other in others:
        name, chosen = (_name(ran.database, task.language) for ran in (other, first))
        blocks += [
            say(
                task.language,
                "It fits {name} too. To choose one, start with the line “-- database: {chosen}”.",
                name=name,
                chosen=chosen,
            ),
            *show_rows(other.found, task.language),
        ]
    result = _result(work, first.database, blocks, first.tables, draft)
    assert result.sql
    chart = (
        None
        if first.found.truncated or draft.inflated or first.arbitrary
        else suitable_chart(first.found.columns, first.found.rows)
    )
    found = {"question": draft.question, "asked": task.now, "query": first.sql, "chart": chart}
    result.sql = result.sql.model_copy(update=found | vars(first.found))
    result.notices = work.notices
    return result


def _result(
    work: SqlWork, database: Database, blocks: list[str], used: list[Table], draft: QueryDraft | None = None
) -> Result:
    picks = sorted(work.picks, key=lambda found: found.database is not database)
    scored = [
        (match.score * (1 if found.database is database else 0.8), match)
        for found in picks
        for match in found.values
    ]
    linked = [
        StoredValue(table=match.table, column=match.column, value=match.value)
        for _, match in sorted(scored, key=lambda pair: -pair[0])
    ]
    values = {(v.table, v.column, v.value): v for v in (*(draft.values if draft else ()), *linked)}
    shown = [one.name for found in picks for one in found.tables] + [one.name for one in used]
    part = SqlPart(
        database=database.name,
        collection=database.collection,
        tables=[*dict.fromkeys(shown)],
        values=[*values.values()][:MOST_VALUES],
    )
    return Result(
        answer="\n\n".join(blocks), sql=part, evidence=_evidence(database, used, draft.sql if draft else "")
    )


def _evidence(database: Database, tables: Sequence[Table], sql: str) -> list[Evidence]:
    return [
        Evidence(
            fragment=f"{source}:{one.name}",
            source=source,
            collection=database.collection,
            title=one.file or one.name,
            file=one.file,
            query=sql,
            text=" | ".join(column.name for column in one.columns),
            score=1.0,
        )
        for source, one in {one.source: one for one in tables if one.source}.items()
    ]


def _name(database: Database, language: Language) -> str:
    return plain(database_title(database.name).shown(language))


def _fenced(sql: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql))])
    return f"{fence}sql\n{sql}\n{fence}"


def _columns(one: Table) -> str:
    names = [column.name for column in one.columns]
    return plain(", ".join(names[:SHOWN_COLUMNS])) + (", …" if len(names) > SHOWN_COLUMNS else "")
