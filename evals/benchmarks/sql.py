"""Preparing a question over 500 tables, one of which holds `size` different names.

`seconds` is the median for one question, before any model is called. The peer works as the usual SQL agent
does: it reflects the schema with SQLAlchemy, writes out every table, and looks for a name with LIKE.
"""

import random
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import median

import psutil
from sqlalchemy import MetaData, String, create_engine, select
from sqlalchemy.schema import CreateTable

from evals.lab import Lab
from evals.suite import Benchmark
from tools.language.words import words
from tools.models.chat import count_tokens
from tools.sql.table_choice.descriptions import describe_table

AREAS = words("""sales legal payroll fleet retail export warehouse clinic campus harbour museum garden
    airline hotel factory library theatre mining farm bank""")
THINGS = words("""order invoice contract supplier shipment budget ticket asset audit claim permit refund
    survey licence meeting vehicle course payment incident quote loan visit repair grant award""")
SYLLABLES = ["".join(pair) for pair in product("bcdfglmnprstvz", "aeiou")]
QUESTIONS = 20

Prepared = tuple[str, list[str]]
"""The tables' text for the model, and the stored values found."""


def legajo(lab: Lab) -> Mapping[str, float]:
    path, _ = lab.shared(_database)
    firm = lab.workspace()
    firm.services.embedder.embed(["loaded once for the whole process"])

    def prepare(question: str, _: str) -> Prepared:
        picks = firm.databases.prepare(question)
        tables = [
            describe_table(table, found.database, question) for found in picks for table in found.tables
        ]
        return "\n".join(tables), [match.value for match in picks[0].values[:10]]

    return _measure(lab, lambda: firm.databases.connect("large", f"sqlite:///{path}"), prepare)


def peer(lab: Lab) -> Mapping[str, float]:
    path, _ = lab.shared(_database)
    engine, schema = create_engine(f"sqlite:///{path}"), MetaData()
    lab.callback(engine.dispose)

    def prepare(_: str, name: str) -> Prepared:
        tables = schema.tables.values()
        columns = [column for table in tables for column in table.columns if isinstance(column.type, String)]
        with engine.connect() as db:
            found = [v for c in columns for v in db.scalars(select(c).where(c.contains(name)).limit(10))]
        return "\n".join(str(CreateTable(table).compile(engine)) for table in tables), found

    return _measure(lab, lambda: schema.reflect(engine), prepare)


def _measure(
    lab: Lab, connect: Callable[[], object], prepare: Callable[[str, str], Prepared]
) -> dict[str, float]:
    """Time connecting, and preparing each question. Every second name is typed with a letter missing."""
    _, names = lab.shared(_database)
    memory = psutil.Process().memory_info
    before, began = memory().rss, time.perf_counter()
    connect()
    connecting = time.perf_counter() - began
    times, tokens, linked = [], [], 0
    for number, (name, area, thing) in enumerate(zip(names, AREAS, THINGS, strict=False)):
        typed = name[:-3] + name[-2:] if number % 2 else name.lower()
        began = time.perf_counter()
        text, values = prepare(
            f"What is the total amount of each {area} {thing} of the customer {typed}?", typed
        )
        times.append(time.perf_counter() - began)
        tokens.append(count_tokens(text))
        linked += name in values
    return {
        "seconds": median(times),
        "slowest_seconds": max(times),
        "connect_seconds": connecting,
        "schema_tokens": median(tokens),
        "values_linked": linked / len(times),
        "added_megabytes": (memory().rss - before) / 1e6,
    }


def _database(lab: Lab) -> tuple[Path, list[str]]:
    """Build the database. Returns its file, and some of its customers' names."""
    path, dice = lab.folder() / "large.sqlite", random.Random(0)

    def word(syllables: int) -> str:
        return "".join(dice.choices(SYLLABLES, k=syllables)).title()

    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, joined DATE)")
        cities = [word(3) for _ in range(500)]
        rows = ((n, f"{word(2)} {word(4)}", dice.choice(cities)) for n in range(lab.size))
        db.executemany("INSERT INTO customers VALUES (?, ?, ?, '2024-01-01')", rows)
        for area, thing in list(product(AREAS, THINGS))[:499]:
            db.execute(
                f"CREATE TABLE {area}_{thing} (id INTEGER PRIMARY KEY,"
                f" customer_id INTEGER REFERENCES customers, {thing}_title TEXT, status TEXT,"
                f" amount NUMERIC, {area}_code INTEGER, created_on DATE)"
            )
            entries = [(n, word(3), dice.choice(["open", "closed"])) for n in range(20)]
            db.executemany(f"INSERT INTO {area}_{thing} VALUES (NULL, ?, ?, ?, 10, 1, '2024-01-01')", entries)
        named = "SELECT name FROM customers WHERE id = ?"
        return path, [db.execute(named, [dice.randrange(lab.size)]).fetchone()[0] for _ in range(QUESTIONS)]


BENCHMARK = Benchmark(1_000_000, "rows", {"legajo": legajo, "peer": peer})
