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
        "Warning: the join repeats rows, so {function} counts {columns} up to {times} times. Overall that"
        " gives {counted}; counting each row once gives {once}.",
        function=found.function,
        columns=found.columns,
        times=found.times,
        counted=counted,
        once=once,
    )


def warnings(draft: QueryDraft, language: Language) -> list[str]:
    """Why the query's figures may be wrong."""
    found = [inflated(draft.inflated, language)] if draft.inflated else []
    if draft.ran and (fault := draft.ran[0].arbitrary):
        reason = fault.text.shown(language)
        found.append(say(language, "Warning: {reason}", reason=reason))
    return found


def about_values(draft: QueryDraft, language: Language) -> list[str]:
    def parts(doubt: ValueDoubt) -> tuple[str, str, str]:
        place = f"{doubt.compared.table}.{doubt.compared.column}"
        return plain(doubt.typed), plain(place), ", ".join(plain(repr(option)) for option in doubt.options)

    remarks = [
        say(language, "I took “{typed}” as {stored}.", typed=typed, stored=stored)
        for typed, _, stored in map(parts, draft.corrected)
    ]
    for typed, place, stored in map(parts, draft.unknown):
        remarks.append(say(language, "“{typed}” does not appear in {place}.", typed=typed, place=place))
        remarks += [say(language, "Did you mean {stored}?", stored=stored)] if stored else []
    return remarks


def about_tables(ran: QueryResult, language: Language) -> list[str]:
    remarks = []
    for one in ran.tables:
        name = plain(one.file or one.name)
        if ran.database.condition(one):
            remarks.append(say(language, "You see only your own rows of {name}.", name=name))
        if one.total_rows:
            remarks.append(say(language, "The rows of totals in {name} are left out.", name=name))
        # The catalogue of tables stores these in both languages.
        remarks += [plain(spanish if language == "es" else english) for spanish, english in one.remarks]
        for column in one.columns:
            used = column.name.lower() in ran.sql.lower() or column.name in ran.found.columns
            head = plain(column.name)
            if used and column.percentage:
                remarks.append(say(language, "In {head}, 0.12 is 12%.", head=head))
            if used and column.type == "timestamp" and ran.database.survey.fixed_offset:
                remarks.append(
                    say(
                        language,
                        "The server lacks your time zone, so {head} may be an hour off in another season.",
                        head=head,
                    )
                )
            if used and column.assumed:
                written, taken = map(plain, column.assumed)
                remarks.append(
                    say(
                        language,
                        "In {name}, the column {head} is ambiguous: “{written}” was read as {taken}.",
                        name=name,
                        head=head,
                        written=written,
                        taken=taken,
                    )
                )
    return remarks


def provenance(draft: QueryDraft, ran: QueryResult, language: Language) -> str:
    """The line above the SQL: whether it was saved or translated, and what it ran on."""
    files = ", ".join(dict.fromkeys(one.file for one in ran.tables if one.file))
    name, backend = plain(files or database_title(ran.database.name).shown(language)), ran.database.backend
    if draft.origin == "saved" and ran.translated:
        return say(language, "Saved query, translated for {backend}, on {name}", backend=backend, name=name)
    if draft.origin == "saved":
        return say(language, "Saved query on {name}", name=name)
    if ran.translated:
        return say(language, "Query, translated for {backend}, on {name}", backend=backend, name=name)
    return say(language, "Query on {name}", name=name)
