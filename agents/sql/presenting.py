"""The answer. Every figure in it is put there by code, from the rows."""

import re
import uuid
from collections.abc import Sequence

from agents.sql.figures import spell, suitable_chart
from agents.sql.state import AGENT, Draft, SqlState
from tools.result import Evidence, Language, Pending, Result, SqlPart, StoredValue
from tools.sql.catalog import Database, Table
from tools.sql.inflation import Inflation
from tools.sql.queries.running import Ran
from tools.sql.saved.store import SavedQuery
from tools.sql.values.linking import LIKELY
from tools.sql.values.literals import MOST_OPTIONS, Doubt
from tools.task import Task
from tools.text.language import say
from tools.text.markdown import plain, table

SHOWN_ROWS = 25
SHOWN_COLUMNS = 20
MOST_VALUES = 20


def nothing_connected(language: Language) -> Result:
    answer = say(
        language,
        es="No hay bases de datos que consultar. Usa `legajo connect`, o añade un CSV o un Excel.",
        en="There is no database to ask. Connect one with `legajo connect`, or add a CSV or Excel file.",
    )
    return Result(answer=answer, abstained=True)


def dropped(task: Task) -> Result | None:
    """A no ends the choice. Anything else is another request, which the supervisor routes."""
    from tools.text.consent import read_consent

    if (
        task.decision
        or read_consent(task.message) == "no"
        or re.match(r"(?i)\W*(none|neither|ningun)", task.message)
    ):
        return Result(answer=say(task.language, es="De acuerdo, lo dejo.", en="All right, I'll leave it."))
    return None


def without_query(state: SqlState, similar: Sequence[SavedQuery]) -> Result:
    language, best = state["task"].language, state["picks"][0]
    needs_model = say(
        language,
        es="Escribir SQL para una pregunta nueva necesita un modelo de lenguaje (`LEGAJO_MODEL`)."
        " Sin él ejecuto las consultas guardadas y el SQL que escribas.",
        en="Writing SQL for a new question needs a language model (`LEGAJO_MODEL`)."
        " Without one I run saved queries, and SQL that you type.",
    )
    blocks, name = [*state["notices"]] or [needs_model], plain(best.database.name)
    if best.touched:
        blocks.append(
            say(
                language,
                es=f"La pregunta toca estas tablas de {name}:",
                en=f"The question touches these tables of {name}:",
            )
        )
        blocks.append("\n".join(f"- **{plain(one.name)}**: {_columns(one)}" for one in best.touched))
    if likely := [match for match in best.values if match.score >= LIKELY][:5]:
        blocks.append(say(language, es="Y estos valores guardados:", en="And these stored values:"))
        blocks.append(
            "\n".join(f"- {plain(m.value.strip())} ({plain(f'{m.table}.{m.column}')})" for m in likely)
        )
    if similar:
        blocks.append(
            say(
                language,
                es="Preguntas parecidas que sí puedo responder:",
                en="Similar questions that I can answer:",
            )
        )
        blocks.append("\n".join(f"- {plain(saved.template.question)}" for saved in similar))
    result = _result(state, best.database, blocks, [])
    result.abstained = True
    return result


def outcome(state: SqlState) -> Result:
    task, drafts = state["task"], state["drafts"]
    # A repair that failed leaves the earlier rows, with what is wrong with them.
    draft = next((draft for draft in reversed(drafts) if draft.ran or draft.unclear), drafts[-1])
    if draft.unclear:
        return _ask(state, draft)
    if not draft.ran:
        blocks = [plain(draft.refusal or "")]
        if len(drafts) > 1:
            es, en = (
                f"No logré una consulta válida en {len(drafts)} intentos.",
                f"I could not get a working query in {len(drafts)} tries.",
            )
            blocks[0] = f"{say(task.language, es=es, en=en)} {blocks[0]}"
        tried = [*draft.databases, *(found.database for found in state["picks"])]
        result = _result(state, tried[0], blocks, []) if tried else Result(answer=blocks[0])
        result.abstained, result.notices = True, state["notices"]
        return result

    first, *others = draft.ran
    blocks = [f"**{plain(inflated(draft.inflated, task.language))}**"] if draft.inflated else []
    blocks += _rows(first, task.language)
    remarks = [*_about_values(draft, task.language), *_about_tables(first, task.language)]
    cited = "".join(f"[{number}]" for number, _ in enumerate(_evidence(first.database, first.tables), 1))
    remarks.append(f"{_provenance(draft, first, task.language)} {cited}".strip() + ":")
    blocks += [" ".join(remarks), _fenced(first.sql)]
    for other in others:
        name = plain(other.database.name)
        es = f"También vale para {name}. Para elegir una, empieza con `-- database: {first.database.name}`."
        en = f"It fits {name} too. To choose one, start with `-- database: {first.database.name}`."
        blocks += [say(task.language, es=es, en=en), *_rows(other, task.language)]
    result = _result(state, first.database, blocks, first.tables, draft)
    assert result.sql
    chart = (
        None
        if first.found.truncated or draft.inflated
        else suitable_chart(first.found.columns, first.found.rows)
    )
    found = {"question": draft.question, "asked": task.now, "query": first.sql, "chart": chart}
    result.sql = result.sql.model_copy(update=found | vars(first.found))
    result.notices = state["notices"]
    return result


def inflated(found: Inflation, language: Language) -> str:
    counted, once = spell(found.counted, language), spell(found.once, language)
    return say(
        language,
        es=f"Atención: el JOIN repite filas, y {found.function} cuenta {found.columns}"
        f" hasta {found.times} veces. En conjunto da {counted}; contando cada fila una sola vez, {once}.",
        en=f"Warning: the join repeats rows, so {found.function} counts {found.columns}"
        f" up to {found.times} times. Overall that gives {counted}; counting each row once gives {once}.",
    )


def _result(
    state: SqlState, database: Database, blocks: list[str], used: list[Table], draft: Draft | None = None
) -> Result:
    picks = sorted(state["picks"], key=lambda found: found.database is not database)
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
    return Result(answer="\n\n".join(blocks), sql=part, evidence=_evidence(database, used))


def _evidence(database: Database, tables: Sequence[Table]) -> list[Evidence]:
    return [
        Evidence(
            fragment=f"{source}:{one.name}",
            source=source,
            collection=database.collection,
            title=one.file or one.name,
            file=one.file,
            text=" | ".join(column.name for column in one.columns),
            score=1.0,
        )
        for source, one in {one.source: one for one in tables if one.source}.items()
    ]


def _ask(state: SqlState, draft: Draft) -> Result:
    doubt, database = draft.unclear[0], draft.databases[0]
    typed = plain(doubt.typed)
    options = doubt.options[:MOST_OPTIONS]
    es = f"«{typed}» puede ser más de uno. ¿Cuál? Dime su nombre o su número, o «todos»."
    en = f"“{typed}” fits more than one. Which? Give its name or number, or say “all”."
    if more := options != doubt.options:
        es = f"«{typed}» puede ser muchos; estos son algunos. ¿Cuál? Dime su número o su nombre completo."
        en = f"“{typed}” fits many; these are some. Which? Give its number or its full name."
    listed = "\n".join(f"{number}. {plain(option)}" for number, option in enumerate(options, 1))
    result = _result(state, database, [say(state["task"].language, es=es, en=en), listed], [], draft)
    details = {
        "database": database.name,
        "question": draft.question,
        "sql": draft.sql,
        "typed": doubt.typed,
        "at": list(doubt.compared.at),
        "options": options,
        "more": more,
    }
    result.pending = Pending(agent=AGENT, id=uuid.uuid4().hex, prompt=result.answer, details=details)
    return result


def _rows(ran: Ran, language: Language) -> list[str]:
    columns, rows = ran.found.columns[:SHOWN_COLUMNS], ran.found.rows
    if not rows:
        return [say(language, es="Ninguna fila cumple la consulta.", en="No rows match.")]
    if rows == [[None] * len(ran.found.columns)]:
        return [
            say(
                language,
                es="No hay ningún dato: el resultado es NULL.",
                en="There is no data: the result is NULL.",
            )
        ]
    cells = [
        [spell(cell, language, name) for name, cell in zip(columns, row, strict=False)]
        for row in rows[:SHOWN_ROWS]
    ]
    blocks, count = [table(columns, cells)], spell(len(rows), language)
    if len(rows) == len(columns) == 1 and cells[0][0]:
        blocks = [f"{plain(columns[0])}: **{plain(' '.join(cells[0][0].split()))}**"]
    if ran.found.truncated:
        es = f"Hay más filas: el resultado se cortó en el límite de {count}, y aquí se ven {len(cells)}."
        en = f"There are more rows: the result was cut at the limit of {count}, and {len(cells)} are shown."
        blocks.append(say(language, es=es, en=en))
    elif len(rows) > SHOWN_ROWS:
        es = f"Se ven {len(cells)} de {count} filas; la descarga las tiene todas."
        en = f"Showing {len(cells)} of {count} rows; the download has them all."
        blocks.append(say(language, es=es, en=en))
    if (wide := len(ran.found.columns)) > SHOWN_COLUMNS:
        es, en = f"Se ven {len(columns)} de {wide} columnas.", f"Showing {len(columns)} of {wide} columns."
        blocks.append(say(language, es=es, en=en))
    return blocks


def _about_values(draft: Draft, language: Language) -> list[str]:
    def parts(doubt: Doubt) -> tuple[str, str, str]:
        place = f"{doubt.compared.table}.{doubt.compared.column}"
        return plain(doubt.typed), plain(place), ", ".join(plain(repr(option)) for option in doubt.options)

    remarks = [
        say(language, es=f"Tomé «{typed}» por {stored}.", en=f"I took “{typed}” as {stored}.")
        for typed, _, stored in map(parts, draft.corrected)
    ]
    for typed, place, stored in map(parts, draft.unknown):
        remarks.append(
            say(language, es=f"«{typed}» no aparece en {place}.", en=f"“{typed}” does not appear in {place}.")
        )
        remarks += (
            [say(language, es=f"¿Querías decir {stored}?", en=f"Did you mean {stored}?")] if stored else []
        )
    return remarks


def _about_tables(ran: Ran, language: Language) -> list[str]:
    remarks = []
    for one in ran.tables:
        name = plain(one.file or one.name)
        if ran.database.condition(one):
            remarks.append(
                (f"De {name} solo ves tus propias filas.", f"You see only your own rows of {name}.")
            )
        if one.total_rows:
            remarks.append(
                (f"No cuento las filas de totales de {name}.", f"The rows of totals in {name} are left out.")
            )
        for column in one.columns:
            if column.assumed and (
                column.name.lower() in ran.sql.lower() or column.name in ran.found.columns
            ):
                head, written, taken = map(plain, (column.name, *column.assumed))
                es = f"En {name}, la columna {head} es ambigua: «{written}» se leyó como {taken}."
                en = f"In {name}, the column {head} is ambiguous: “{written}” was read as {taken}."
                remarks.append((es, en))
    return [say(language, es=es, en=en) for es, en in remarks]


def _provenance(draft: Draft, ran: Ran, language: Language) -> str:
    name = plain(", ".join(dict.fromkeys(one.file for one in ran.tables if one.file)) or ran.database.name)
    es, en = ("Consulta guardada", "Saved query") if draft.origin == "saved" else ("Consulta", "Query")
    if ran.translated:
        es, en = f"{es}, traducida a {ran.database.backend},", f"{en}, translated for {ran.database.backend},"
    return say(language, es=f"{es} sobre {name}", en=f"{en} on {name}")


def _fenced(sql: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql))])
    return f"{fence}sql\n{sql}\n{fence}"


def _columns(one: Table) -> str:
    names = [column.name for column in one.columns]
    return plain(", ".join(names[:SHOWN_COLUMNS])) + (", …" if len(names) > SHOWN_COLUMNS else "")
