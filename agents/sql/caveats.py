"""What the reader must know before relying on the rows: what was assumed, left out or counted twice."""

from agents.sql.figures import spell
from agents.sql.state import QueryDraft
from tools.messages import say
from tools.result import Language
from tools.sql.inflation import Inflation
from tools.sql.names import database_title
from tools.sql.queries.running import QueryResult
from tools.sql.values.literals import ValueDoubt
from tools.text.markdown import plain


def inflated(found: Inflation, language: Language) -> str:
    counted, once = spell(found.counted, language), spell(found.once, language)
    return say(
        language,
        es=f"Atención: el JOIN repite filas, y {found.function} cuenta {found.columns}"
        f" hasta {found.times} veces. En conjunto da {counted}; contando cada fila una sola vez, {once}.",
        en=f"Warning: the join repeats rows, so {found.function} counts {found.columns}"
        f" up to {found.times} times. Overall that gives {counted}; counting each row once gives {once}.",
    )


def warnings(draft: QueryDraft, language: Language) -> list[str]:
    """Why the query's figures may be wrong."""
    found = [inflated(draft.inflated, language)] if draft.inflated else []
    if draft.ran and (fault := draft.ran[0].arbitrary):
        reason = fault.text.shown(language)
        found.append(say(language, es=f"Atención: {reason}", en=f"Warning: {reason}"))
    return found


def about_values(draft: QueryDraft, language: Language) -> list[str]:
    def parts(doubt: ValueDoubt) -> tuple[str, str, str]:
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


def about_tables(ran: QueryResult, language: Language) -> list[str]:
    remarks = []
    for one in ran.tables:
        name = plain(one.file or one.name)
        if ran.database.condition(one):
            es, en = f"De {name} solo ves tus propias filas.", f"You see only your own rows of {name}."
            remarks.append(say(language, es=es, en=en))
        if one.total_rows:
            es, en = (
                f"No cuento las filas de totales de {name}.",
                f"The rows of totals in {name} are left out.",
            )
            remarks.append(say(language, es=es, en=en))
        # The catalogue of tables stores these in both languages.
        remarks += [plain(spanish if language == "es" else english) for spanish, english in one.remarks]
        for column in one.columns:
            used = column.name.lower() in ran.sql.lower() or column.name in ran.found.columns
            head = plain(column.name)
            if used and column.percentage:
                remarks.append(
                    say(language, es=f"En {head}, 0,12 es el 12 %.", en=f"In {head}, 0.12 is 12%.")
                )
            if used and column.type == "timestamp" and ran.database.survey.fixed_offset:
                es = f"Al servidor le falta tu zona horaria: {head} puede errar una hora según la época."
                en = f"The server lacks your time zone, so {head} may be an hour off in another season."
                remarks.append(say(language, es=es, en=en))
            if used and column.assumed:
                written, taken = map(plain, column.assumed)
                es = f"En {name}, la columna {head} es ambigua: «{written}» se leyó como {taken}."
                en = f"In {name}, the column {head} is ambiguous: “{written}” was read as {taken}."
                remarks.append(say(language, es=es, en=en))
    return remarks


def provenance(draft: QueryDraft, ran: QueryResult, language: Language) -> str:
    """The line above the SQL: whether it was saved or translated, and what it ran on."""
    files = ", ".join(dict.fromkeys(one.file for one in ran.tables if one.file))
    name, backend = plain(files or database_title(ran.database.name).shown(language)), ran.database.backend
    if draft.origin == "saved" and ran.translated:
        return say(
            language,
            es=f"Consulta guardada, traducida a {backend}, sobre {name}",
            en=f"Saved query, translated for {backend}, on {name}",
        )
    if draft.origin == "saved":
        return say(language, es=f"Consulta guardada sobre {name}", en=f"Saved query on {name}")
    if ran.translated:
        return say(
            language,
            es=f"Consulta, traducida a {backend}, sobre {name}",
            en=f"Query, translated for {backend}, on {name}",
        )
    return say(language, es=f"Consulta sobre {name}", en=f"Query on {name}")
