"""What the reader must know before relying on the rows: what was assumed, left out or counted twice."""

from agents.sql.figures import spell
from agents.sql.state import Draft
from tools.messages import say
from tools.result import Language
from tools.sql.inflation import Inflation
from tools.sql.names import database_title
from tools.sql.queries.running import Ran
from tools.sql.values.literals import Doubt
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


def warnings(draft: Draft, language: Language) -> list[str]:
    """Why its figures may be wrong."""
    found = [inflated(draft.inflated, language)] if draft.inflated else []
    if draft.ran and (fault := draft.ran[0].arbitrary):
        found.append(f"{say(language, es='Atención', en='Warning')}: {fault.text.shown(language)}")
    return found


def about_values(draft: Draft, language: Language) -> list[str]:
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


def about_tables(ran: Ran, language: Language) -> list[str]:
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
        remarks += [(plain(es), plain(en)) for es, en in one.remarks]
        for column in one.columns:
            used = column.name.lower() in ran.sql.lower() or column.name in ran.found.columns
            if used and column.percentage:
                head = plain(column.name)
                remarks.append((f"En {head}, 0,12 es el 12 %.", f"In {head}, 0.12 is 12%."))
            if used and column.type == "timestamp" and ran.database.survey.fixed_offset:
                head = plain(column.name)
                es = f"Al servidor le falta tu zona horaria: {head} puede errar una hora según la época."
                en = f"The server lacks your time zone, so {head} may be an hour off in another season."
                remarks.append((es, en))
            if used and column.assumed:
                head, written, taken = map(plain, (column.name, *column.assumed))
                es = f"En {name}, la columna {head} es ambigua: «{written}» se leyó como {taken}."
                en = f"In {name}, the column {head} is ambiguous: “{written}” was read as {taken}."
                remarks.append((es, en))
    return [say(language, es=es, en=en) for es, en in remarks]


def provenance(draft: Draft, ran: Ran, language: Language) -> str:
    files = ", ".join(dict.fromkeys(one.file for one in ran.tables if one.file))
    name = plain(files or database_title(ran.database.name).shown(language))
    es, en = ("Consulta guardada", "Saved query") if draft.origin == "saved" else ("Consulta", "Query")
    if ran.translated:
        es, en = f"{es}, traducida a {ran.database.backend},", f"{en}, translated for {ran.database.backend},"
    return say(language, es=f"{es} sobre {name}", en=f"{en} on {name}")
