"""Saving an approved query, and using it again: as the answer, or as an example."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from tools.errors import LegajoError
from tools.language.words import fold
from tools.models.embedder import Embedder
from tools.result import SqlPart
from tools.scope import Scope
from tools.sql.catalog import Database
from tools.sql.failures import QueryError
from tools.sql.queries.running import QueryRunner
from tools.sql.registry import DatabaseRegistry
from tools.sql.saved.store import SavedQuery, save_query
from tools.sql.saved.templates import Calendar, Template, fillings
from tools.sql.table_choice.meanings import text_vector
from tools.sql.values.literals import CheckedSql, settle

MOST_EXAMPLES = 2
SIMILAR = 0.4
"""The cosine from which a saved question is shown as an example. Reuse needs the same wording."""
LONGEST_QUESTION = 500


@dataclass(frozen=True)
class RecalledQuery:
    database: Database
    question: str
    settled: CheckedSql


def learn(
    registry: DatabaseRegistry, scope: Scope, name: str, question: str, sql: str, now: dt.datetime
) -> SavedQuery:
    """Run a query and, if it works, save it. An editor's is shared, unless it is personal."""
    from tools.sql.saved.generalising import generalise, is_personal

    if not any(map(str.isalpha, question)) or len(question) > LONGEST_QUESTION:
        raise LegajoError(
            "A saved query needs its question, in at most {longest_question} characters.",
            longest_question=LONGEST_QUESTION,
        )
    database = registry.named(name, scope)
    reader = QueryRunner(scope, now.date())
    ran = reader.run(database, sql)
    sql = ran.sql if ran.translated else sql.strip()
    template = generalise(question.strip(), sql, database, reader, Calendar(now, registry.workspace.region))
    # From a limited table, the values in the question may be ones that only the author can see.
    own = any(map(database.condition, ran.tables))
    private = any(blank.kind == "value" for blank in template.blanks) if own else is_personal(template)
    shared = database.collection in scope.editable and not private
    return save_query(
        registry.workspace, scope, database, template, shared, [t.source for t in ran.tables if t.source]
    )


def recall(
    question: str, templates: Sequence[tuple[Template, Database]], reader: QueryRunner, calendar: Calendar
) -> RecalledQuery | None:
    """The query from the first template that the question fits, with its blanks filled."""
    fitting = (_filled(template, question, database, reader, calendar) for template, database in templates)
    return next(chain.from_iterable(fitting), None)


def as_template(
    last: SqlPart, database: Database, reader: QueryRunner, calendar: Calendar
) -> Template | None:
    """The last query with blanks for its values, so that one can be changed with no model."""
    from tools.sql.saved.generalising import generalise

    if last.question and last.query:
        with suppress(QueryError):
            return generalise(last.question, last.query, database, reader, calendar)
    return None


def examples(embedder: Embedder, question: str, saved: Sequence[SavedQuery]) -> list[SavedQuery]:
    """The saved queries whose questions are most similar, in either language, with no SQL twice."""
    if not saved:
        return []
    asked = text_vector(embedder, question)
    scored = [(float(asked @ text_vector(embedder, one.template.question)), one) for one in saved]
    best: dict[str, SavedQuery] = {}
    for score, one in sorted(scored, key=lambda pair: -pair[0]):
        if score >= SIMILAR:
            best.setdefault(one.template.sql, one)
    return list(best.values())[:MOST_EXAMPLES]


def _filled(
    template: Template, question: str, database: Database, reader: QueryRunner, calendar: Calendar
) -> Iterator[RecalledQuery]:
    """Each filling whose values are stored in their columns.

    A blank takes only what its column holds: "Harbor Foods that are overdue" is not a customer.
    """
    for parameters in islice(fillings(template, question, calendar), 6):
        sql = reader.bind(database, template.sql, parameters)
        typed = {str(value) for value in parameters.values()}
        settled = settle(sql, database, reader, only=typed)
        unchecked = not database.limits.match_values and any(b.kind == "value" for b in template.blanks)
        # The value that was saved is accepted even if no row has it any more: the answer is then empty.
        saved = {fold(template.question[blank.start : blank.end]) for blank in template.blanks}
        if all(fold(doubt.typed) in saved for doubt in settled.unknown) and (
            not unchecked or question == template.question
        ):
            yield RecalledQuery(database, question, settled)
