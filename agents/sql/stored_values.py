"""Matching a query's values to the stored ones, and asking which was meant when several fit."""

import uuid
from contextlib import suppress

from agents.sql.calls import QueryDatabase
from agents.sql.state import AGENT, QueryDraft, SqlWork
from tools.language.numbers import ORDINALS
from tools.language.words import content_words, words
from tools.messages import say
from tools.result import Language, Pending
from tools.sql.catalog import Database
from tools.sql.failures import InvalidSql, TooSlow
from tools.sql.values.fit import name_fit
from tools.sql.values.linking import LIKELY, ValueMatch
from tools.sql.values.literals import MOST_OPTIONS, choose, guesses, settle
from tools.text.markdown import plain

_ALL = frozenset(words("all both every everyone todos todas ambos ambas"))
_POINTING = frozenset(words("one option opción number número mean meant refiero please favor"))


def settle_values(work: SqlWork, draft: QueryDraft, database: Database) -> None:
    """Before a model's query runs, put in stored spellings and note the names that fit several values."""
    reader, previous = work.reader, work.task.previous
    draft.sql = reader.bind(database, draft.sql)
    # SQL that does not parse is left to be translated, or refused, when it is run.
    with suppress(InvalidSql, TooSlow):
        settled = settle(draft.sql, database, reader)
        draft.sql, draft.corrected, draft.unclear = settled.sql, settled.corrected, settled.unclear
        asked_before = previous.sql.query or "" if previous and previous.sql else ""
        # A model that called the tool itself has seen the values that fit, and asks when it must.
        guessed = guesses(draft.sql, database, _values(work, database)) if work.task.planned else []
        draft.unclear += [doubt for doubt in guessed if doubt.compared.text not in asked_before]


def recheck_values(work: SqlWork, draft: QueryDraft, once: bool) -> None:
    """After an empty result, check the query's values against the live database.

    A model's query is corrected and run again. One that a person wrote or approved only gets a suggestion.
    """
    ran, reader = draft.ran[0], work.reader
    settled = settle(ran.sql, ran.database, reader, trust_index=False)
    draft.unknown = settled.unknown
    if draft.origin not in ("written", "chosen"):
        draft.unknown += settled.corrected + settled.unclear
    elif settled.unclear:
        draft.sql, draft.unclear, draft.ran = settled.sql, settled.unclear, []
    elif settled.corrected:
        draft.corrected += settled.corrected
        draft.sql, draft.ran = settled.sql, [reader.run(ran.database, settled.sql)]
    elsewhere = [
        f"{doubt.typed!r} is not in {doubt.compared.column};"
        f" {match.table}.{match.column} has {match.value!r}."
        for doubt in settled.unknown
        for match in _values(work, ran.database)
        if match.score >= LIKELY and name_fit(doubt.typed, match.value)
    ]
    if elsewhere and once and draft.ran:
        draft.complaint = f"It found nothing. {' '.join(elsewhere[:3])}"


def ask_which(draft: QueryDraft, language: Language) -> Pending:
    doubt, database = draft.unclear[0], draft.databases[0]
    typed = plain(doubt.typed)
    options = doubt.options[:MOST_OPTIONS]
    if more := options != doubt.options:
        question = say(
            language,
            "“{typed}” fits many; these are some. Which? Give its number or its full name.",
            typed=typed,
        )
    else:
        question = say(
            language,
            "“{typed}” fits more than one. Which? Give its name or number, or say “all”.",
            typed=typed,
        )
    listed = "\n".join(f"{number}. {plain(option)}" for number, option in enumerate(options, 1))
    details = {
        "database": database.name,
        "dialect": database.dialect,
        "question": draft.question,
        "sql": draft.sql,
        "typed": doubt.typed,
        "at": list(doubt.compared.at),
        "options": options,
        "more": more,
    }
    prompt = f"{question}\n\n{listed}"
    return Pending(agent=AGENT, id=uuid.uuid4().hex, prompt=prompt, details=details)


def chosen(reply: str, pending: Pending) -> QueryDatabase | None:
    """The query that was waiting, if the reply picks among its options."""
    waiting, options = pending.details, pending.details["options"]
    said = [word for word in content_words(reply) if word not in _POINTING]
    numbers = [str(ORDINALS.get(word, word)) for word in said]
    picked = [option for option in options if words(option) == words(reply)]
    picked = [reply] if reply in options else picked
    picked = picked or [option for n, option in enumerate(options, 1) if numbers == [str(n)]]
    picked = picked or [option for option in options if said and name_fit(" ".join(said), option)]
    everyone = bool(_ALL & set(words(reply))) and set(said) <= _ALL and not waiting["more"]
    if waiting["more"] and not picked and name_fit(waiting["typed"], reply) and len(said) < 6:
        picked = [reply.strip(" .")]
    if not (everyone or len(picked) == 1):
        return None
    sql = choose(
        waiting["sql"], tuple(waiting["at"]), options if everyone else picked, waiting.get("dialect", "")
    )
    question = waiting["question"] or ""
    question = question if everyone else question.replace(waiting["typed"], picked[0])
    return QueryDatabase(sql=sql, database=waiting["database"], question=question, origin="chosen")


def _values(work: SqlWork, database: Database) -> list[ValueMatch]:
    return [match for found in work.picks if found.database is database for match in found.values]
