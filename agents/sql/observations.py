"""What a model is told of a query, and the trace's record of the tables that a turn reveals."""

import re
from collections.abc import Sequence
from contextlib import suppress

from sqlglot import exp

from agents.sql import caveats
from agents.sql.state import QueryDraft, SqlWork
from tools.calls import Observation
from tools.language.words import WORD
from tools.messages import say
from tools.models.chat import count_tokens
from tools.result import Evidence, Result
from tools.services import Services
from tools.sql.exposure import exposure
from tools.sql.failures import QueryError
from tools.sql.names import database_title
from tools.sql.queries.parsing import parse
from tools.sql.queries.running import QueryResult
from tools.sql.table_choice.tables import TableChoice
from tools.sql.values.literals import MOST_OPTIONS
from tools.text.digest import digest
from tools.turn import Turn

MOST_ROWS = 100
LONGEST_CELL = 300
SHARE_OF_A_LOOK = 0.3


def observe(work: SqlWork, part: Result, turn: Turn, services: Services) -> Observation:
    """What the model sees of the query. The caveats go into `part.notices`, so that the user sees them."""
    draft = next((draft for draft in reversed(work.drafts) if draft.ran), work.drafts[-1])
    if draft.unclear:
        doubt = draft.unclear[0]
        options = ", ".join(map(repr, doubt.options[:MOST_OPTIONS]))
        return Observation(
            f"It was not run. {doubt.typed!r} fits several stored values: {options}.", failed=True
        )
    if not draft.ran:
        return Observation(f"It was not run. {complaint_for_a_model(draft)}", failed=True)
    ran, language = draft.ran[0], work.task.language
    warnings = caveats.warnings(draft, language)
    said = (*warnings, *caveats.about_values(draft, language), *caveats.about_tables(ran, language))
    part.notices = [*part.notices, *(re.sub(r"\\(.)", r"\1", remark) for remark in said)]
    count = f"Rows: {len(ran.found.rows)}{', cut at the limit' * ran.found.truncated}."
    problem = complaint_for_a_model(draft) if draft.complaint else ""
    if not ran.database.sends_rows:
        kept = "You may not see this database's rows."
        kept += " Code shows them under your answer: introduce them." * bool(turn.model)
        return Observation(
            f"Columns: {', '.join(ran.found.columns)}. {count} {kept} {problem}".strip(), exhibit=True
        )
    lines = _lines(ran, int(SHARE_OF_A_LOOK * turn.look_tokens))
    is_cut = len(lines) <= len(ran.found.rows)
    rest = "Code shows the table under your answer." if turn.model else "Aggregate, or use OFFSET for more."
    cut = f"You see the first {len(lines) - 1}. {rest}" * is_cut
    told = [count, cut, problem, *caveats.about_values(draft, "en"), *caveats.about_tables(ran, "en")]
    rows = _as_evidence(ran, lines, work, services)
    return Observation(" ".join(filter(None, told)), [rows], exhibit=is_cut or work.task.planned)


def complaint_for_a_model(draft: QueryDraft) -> str:
    """What was wrong with the query. Errors can quote rows, so values are masked where rows are withheld."""
    complaint = draft.complaint or draft.refusal or ""
    if all(database.sends_rows for database in draft.databases) or not draft.refusal:
        return complaint
    typed = set(WORD.findall(draft.sql))

    def quoted(found: re.Match[str]) -> str:
        return found[0] if typed.issuperset(WORD.findall(found[0])) else "…"

    return re.sub(r"\".*\"|'.*'|\b\d[\d.]*", quoted, complaint)


def revealed_by_picks(picks: Sequence[TableChoice]) -> dict[str, list[str]]:
    """The tables that these picks reveal, for the trace's record of what a turn rests on."""
    tables = {found.database: [*found.tables] for found in picks}
    for found in picks:
        matched = {match.table for match in found.values}
        tables[found.database] += [one for one in found.database.tables.values() if one.name in matched]
    return exposure(tables)


def revealed_by_query(draft: QueryDraft) -> dict[str, list[str]]:
    """The tables and columns that a query reveals, for the same record."""
    named = {word.lower() for word in re.findall(r"\w+", draft.sql)}
    tables = {
        database: [
            one for one in database.tables.values() if named & set(re.findall(r"\w+", one.bare_name.lower()))
        ]
        for database in draft.databases
    }
    tables |= {ran.database: ran.tables for ran in draft.ran}
    return exposure(tables, _columns(draft.ran[0]) if draft.ran else ())


def _columns(ran: QueryResult) -> set[str]:
    """The identifiers in the query. Empty if it may show any column, as `SELECT *` does."""
    with suppress(QueryError):
        tree = parse(ran.sql, ran.database.dialect)
        stars = (star for star in tree.find_all(exp.Star) if not isinstance(star.parent, exp.Count))
        if not next(stars, None):
            return {name.name.lower() for name in tree.find_all(exp.Identifier)}
    return set()


def _lines(ran: QueryResult, tokens: int) -> list[str]:
    """The header, and as many rows as fit in `tokens`."""

    def cell(value: object) -> str:
        text = f"{value:.15g}" if isinstance(value, float) else "NULL" if value is None else str(value)
        return " ".join(text.replace("|", "/").split())[:LONGEST_CELL]

    lines = [" | ".join(map(cell, ran.found.columns))]
    for row in ran.found.rows[:MOST_ROWS]:
        line = " | ".join(map(cell, row))
        if (tokens := tokens - count_tokens(line)) < 0:
            break
        lines.append(line)
    return lines


def _as_evidence(ran: QueryResult, lines: list[str], work: SqlWork, services: Services) -> Evidence:
    """The rows as a passage to cite. Rows from spreadsheets take the date of the oldest file."""
    sheets = services.retriever.described([one.source for one in ran.tables if one.source], work.reader.scope)
    oldest = min(sheets.values(), key=lambda one: one.date.toordinal() if one.date else 0, default=None)
    count = len(ran.found.rows)
    return Evidence(
        fragment=f"rows:{digest(ran.database.name + ran.sql)[:12]}",
        source=oldest.id if oldest else f"database:{ran.database.name}",
        collection=ran.database.collection,
        title=", ".join(one.file for one in sheets.values())
        or work.task.told(database_title(ran.database.name)),
        file=oldest and oldest.file,
        date=oldest.date if oldest else work.reader.today,
        heading=say(work.task.language, "Rows: {count}", count=count),
        query=ran.sql,
        text="\n".join(lines),
        score=1.0,
    )
