"""A search index of a database's text values. It only proposes: callers apply the limits to its hits."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import tantivy
from tantivy import Occur, Query

from tools.language.words import words
from tools.sql.catalog import Column, Database, Table
from tools.sql.failures import InvalidSql, TooSlow

if TYPE_CHECKING:
    from sqlalchemy import Connection

LONGEST = 120
FIRST_PASS = 20_000
MOST_VALUES = 1_200_000
SCAN_SECONDS = 60
FEW = 8
COMMON = 100
NAME = re.compile(r"(?!\d{4}-\d\d-\d\d).*?[^\W\d_]", re.DOTALL)

# An email address, or a telephone or account number, teaches a model nothing that is worth sending it.
_CONTACT = re.compile(r"@|^(?!\d{4}-\d\d-|\d\d?[-/]\d\d?[-/])(?:\D*\d){7}")

StoredValue = tuple[str, str, str]
"""A table, a column and a value."""


def _schema() -> tantivy.Schema:
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    fields.add_text_field("whole", tokenizer_name="raw", index_option="basic")
    fields.add_text_field("place", stored=True, tokenizer_name="raw", index_option="basic")
    fields.add_bytes_field("value", stored=True)
    return fields.build()


SCHEMA = _schema()


class ValueIndex:
    def __init__(self, database: Database) -> None:
        index = _opened(index_folder(database)) or build_index(database)
        index.config_reader("Manual")
        self._searcher = index.searcher()

    def propose(
        self, phrases: Sequence[str], terms: Sequence[str], place: tuple[str, str] | None
    ) -> list[StoredValue]:
        """Values that are one of `phrases` without its spaces, or hold one of `terms` or a typo of it."""
        exact = [Query.term_query(SCHEMA, "words", term, "freq") for term in terms]
        searches = [(Query.term_set_query(SCHEMA, "whole", list(phrases)), 80)]
        near = []
        for term, query in zip(terms, exact, strict=True):
            if len(term) > 2 and term.isalpha() and self._searcher.doc_freq("words", term) < COMMON:
                edits = 2 if len(term) > 8 and place else 1
                near.append(Query.fuzzy_term_query(SCHEMA, "words", term, edits))
                searches.append((near[-1], 25))
            searches.append((query, 25))
        if len(terms) > 1:
            together = [*exact, *(Query.const_score_query(query, 3) for query in near)]
            searches.append((Query.boolean_query([(Occur.Should, query) for query in together]), 30))
        addresses = {}
        for query, most in searches:
            if place:
                here = Query.term_query(SCHEMA, "place", "\t".join(place), "basic")
                query = Query.boolean_query([(Occur.Must, query), (Occur.Must, here)])
            for _, address in self._searcher.search(query, most, count=False).hits:
                addresses[address.segment_ord, address.doc] = address
        found = []
        for document in map(self._searcher.doc, addresses.values()):
            table, _, column = document["place"][0].partition("\t")
            found.append((table, column, bytes(document["value"][0]).decode()))
        return found


def index_folder(database: Database) -> Path | None:
    return database.folder and database.folder / f"values-{database.survey.id}"


def build_index(database: Database) -> tantivy.Index:
    """Index every visible text column, noting samples and partly indexed columns in the survey."""
    folder = index_folder(database)
    if folder is None:
        return _fill(tantivy.Index(SCHEMA), database)
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder.parent))
    try:
        _fill(tantivy.Index(SCHEMA, str(unfinished)), database)
        # Another process may have finished the same index first.
        with suppress(OSError):
            unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return tantivy.Index(SCHEMA, str(folder))


def note_samples(column: Column, values: Sequence[str]) -> None:
    """Set a column's samples: enough for a model to see their spelling, and turn "abiertas" into 'open'."""
    telling = [value for value in values[:100] if len(value) <= 30 and not _CONTACT.search(value)]
    column.few_values = len(telling) == len(values) <= FEW and sum(map(len, values)) <= 100
    column.samples = sorted(values) if column.few_values else telling[:1]


def _opened(folder: Path | None) -> tantivy.Index | None:
    """The index in a folder, if any. A damaged one is deleted, to be built again."""
    if folder is None or not folder.exists():
        return None
    try:
        return tantivy.Index.open(str(folder))
    except ValueError:
        shutil.rmtree(folder, ignore_errors=True)
        return None


def _fill(index: tantivy.Index, database: Database) -> tantivy.Index:
    writer = index.writer(heap_size=50_000_000, num_threads=1)
    for place, value in _stored_values(database) if database.limits.match_values else ():
        if NAME.match(value):
            parts = words(value)
            document = tantivy.Document()
            document.add_text("words", " ".join(parts))
            document.add_text("whole", "".join(parts))
            document.add_text("place", place)
            document.add_bytes("value", value.encode())
            writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    return index


def _stored_values(database: Database) -> Iterator[tuple[str, str]]:
    """Each value, after its table and column. Small columns go first, so a huge one cannot crowd them out."""
    from tools.sql.queries.engines import connect

    room, large = MOST_VALUES, []
    unfinished = database.survey.partly_indexed = []
    with connect(database, SCAN_SECONDS) as db:
        for table in database.survey.tables:
            visible = database.tables.get(table.name.lower())
            for column in (c for c in table.columns if c.text and visible and visible.column(c.name)):
                values = list(_distinct(db, database, table, column, FIRST_PASS + 1))
                note_samples(column, values)
                if len(values) > min(FIRST_PASS, room):
                    if any(map(NAME.match, values)):
                        large.append((sum(" " in value for value in values), table, column))
                    continue
                room -= len(values)
                yield from ((f"{table.name}\t{column.name}", value) for value in values)
        # Values of several words are the likeliest to be names, and to be typed inexactly.
        for _, table, column in sorted(large, key=lambda found: -found[0]):
            for value in _distinct(db, database, table, column, room) if room else ():
                room -= 1
                yield f"{table.name}\t{column.name}", value
            if not room:
                unfinished.append(f"{table.name}.{column.name}")


def _distinct(db: "Connection", database: Database, table: Table, column: Column, most: int) -> Iterator[str]:
    from sqlglot import exp

    from tools.sql.queries.engines import stream
    from tools.sql.queries.guard import full_name
    from tools.sql.queries.sessions import allow_ungrouped, prepare_session

    name = exp.column(column.name, quoted=True)
    query = exp.select(name).from_(exp.Table(this=exp.Var(this=full_name(table, database.dialect))))
    if column.type != "enum":
        query = query.where(exp.Length(this=name.copy()).between(1, LONGEST))
    # On a large column, SQLite's DISTINCT is five times slower than the set below.
    if database.backend != "sqlite" or most <= FIRST_PASS + 1:
        query = query.distinct().limit(most)
    if database.dialect == "mysql" and table.reads:
        allow_ungrouped(db)
    seen: set[str] = set()
    try:
        with closing(stream(database, db, query.sql(database.dialect), SCAN_SECONDS, most)) as rows:
            for (value,) in islice(rows, 1, None):
                if len(seen) == most:
                    return
                if isinstance(value, str) and value not in seen:
                    seen.add(value)
                    yield value
    except (InvalidSql, TooSlow):
        # One column that the account may not read does not keep the rest from being used.
        database.survey.partly_indexed.append(f"{table.name}.{column.name}")
        db.rollback()
        prepare_session(db, database, SCAN_SECONDS)
