"""Questions to databases: the gold query's rows, the tables and values found, and the model's own query."""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.suite import Case, Output, Scores, Suite, Target, read_lines
from legajo import Legajo
from legajo.demo.firm import DATABASE, create_database
from tools.language.words import fold, stems
from tools.sql.catalog import name_words

FIRST_VALUES = 10
BASELINE_TABLES = 8
DEMO_YEAR = 2025

Rows = list[list[Any]]


def cases(data: Path) -> list[Case]:
    found = []
    for path in (data / "questions.jsonl", *data.glob("misspelt.jsonl")):
        for row in read_lines(path, "id", "database", "question", "sql", "tables"):
            inputs = {"question": row["question"], "gold": {"database": row["database"], "sql": row["sql"]}}
            typed = [value["value"] for value in row.get("values", []) if "typed" in value]
            expected = {key: row.get(key) for key in ("database", "tables", "empty")}
            found.append(Case(row["id"], inputs, expected | {"values": typed}))
    return found


def legajo(lab: Lab) -> Target:
    """Legajo. The gold query is only run, to compare rows: picking and writing see the question alone."""
    firm, files = lab.shared(_connected), lab.shared(_files)

    def answer(inputs: dict[str, Any]) -> Output:
        database, sql = inputs["gold"]["database"], inputs["gold"]["sql"]
        gold, ordered = _own_rows(files[database], sql), "order by" in sql.lower()
        typed = firm.chat.ask(f"-- database: {database}\n{sql}", agent="sql").sql
        asked = firm.chat.ask(inputs["question"], agent="sql")
        picks = firm.databases.prepare(inputs["question"])
        output: Output = {
            "same_rows": bool(typed and typed.query and typed.rows == gold),
            "database": picks[0].database.name,
            "tables": [f"{found.database.name}.{table.name}" for found in picks for table in found.tables],
            "values": [found.value for found in asked.sql.values[:FIRST_VALUES]] if asked.sql else [],
        }
        if lab.settings.model:
            right = asked.sql and asked.sql.query and _alike(asked.sql.rows, gold, ordered)
            output |= {"right": bool(right), "calls": asked.usage.model_calls, "tokens": asked.usage.tokens}
        return output

    return answer


def keywords(lab: Lab) -> Target:
    """The tables that share most stems with the question, and the values that it holds letter for letter."""
    firm, files = lab.shared(_connected), lab.shared(_files)
    terms, stored = {}, set()
    for database in firm.databases.list():
        for table in database.tables:
            names = " ".join([table.name, *(column.name for column in table.columns)])
            terms[f"{database.name}.{table.name}"] = set(stems(" ".join(name_words(names)), "en"))
            rows = _own_rows(files[database.name], f'SELECT * FROM "{table.name}"')
            stored |= {cell for row in rows for cell in row if isinstance(cell, str)}
    folded = sorted(((fold(value), value) for value in stored), key=lambda pair: -len(pair[0]))

    def answer(inputs: dict[str, Any]) -> Output:
        asked, question = set(stems(inputs["question"], "en")), fold(inputs["question"])
        tables = sorted(terms, key=lambda name: -len(terms[name] & asked))[:BASELINE_TABLES]
        values = [value for spelt, value in folded if spelt in question][:FIRST_VALUES]
        return {"database": tables[0].partition(".")[0], "tables": tables, "values": values}

    return answer


def score(case: Case, output: Output | None) -> Scores:
    expected = case.expected
    output = output or {"same_rows": False, "database": None, "tables": [], "values": []}
    scores = {"same_rows": float(output["same_rows"])} if "same_rows" in output else {}
    if expected["values"]:
        scores["values_linked"] = set(expected["values"]) <= set(output["values"])
    else:
        shown = {name.lower() for name in output["tables"]}
        scores["tables_found"] = {f"{expected['database']}.{t}".lower() for t in expected["tables"]} <= shown
        scores["database_first"] = output["database"] == expected["database"]
        scores["tables_shown"] = len(shown)
    if "right" in output and not expected["empty"]:
        scores |= {
            "execution_accuracy": output["right"],
            "model_calls": output["calls"],
            "tokens": output["tokens"],
        }
    return scores


def _files(lab: Lab) -> dict[str, Path]:
    """The data folder's databases; without any, the demo firm's."""
    if found := sorted((lab.data / "databases").glob("*.sqlite")):
        return {path.stem: path.resolve() for path in found}
    create_database(path := lab.folder() / f"{DATABASE}.sqlite", DEMO_YEAR)
    return {DATABASE: path}


def _connected(lab: Lab) -> Legajo:
    firm = lab.workspace()
    for name, path in lab.shared(_files).items():
        firm.databases.connect(name, f"sqlite:///{path}")
    return firm


def _own_rows(path: Path, sql: str) -> Rows:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        return [list(row) for row in db.execute(sql)]


def _alike(rows: Rows, gold: Rows, ordered: bool) -> bool:
    """Whether the rows match, in any order of columns, and of rows unless the gold query sorts them."""

    def plain(found: Rows) -> list[tuple[str, ...]]:
        return [
            tuple(sorted(f"{cell:.9g}" if isinstance(cell, int | float) else str(cell) for cell in row))
            for row in found
        ]

    return plain(rows) == plain(gold) if ordered else Counter(plain(rows)) == Counter(plain(gold))


SUITE = Suite(
    cases,
    {"legajo": legajo, "keywords": keywords},
    score,
    notes=("database_first", "tables_shown", "model_calls", "tokens"),
)
