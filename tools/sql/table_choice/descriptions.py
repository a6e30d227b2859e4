"""Describing a table to a model, in as few tokens as possible."""

import re

from sqlalchemy.sql.compiler import RESERVED_WORDS

from tools.language.words import stem, words
from tools.sql.catalog import Column, Database, Table, name_words
from tools.sql.queries.parsing import literal, quoted

MOST_COLUMNS = 45
_PLAIN = re.compile(r"[a-z_][a-z0-9_]*")
_TYPES = {"integer": "int", "bigint": "int", "smallint": "int", "boolean": "bool", "numeric": "decimal"}


def describe_table(table: Table, database: Database, question: str) -> str:
    dialect = database.dialect
    links = {
        column: f"{link.table}.{target}"
        for link in table.links
        for column, target in zip(link.columns, link.targets, strict=True)
    }
    columns = table.columns
    if len(columns) > MOST_COLUMNS:
        asked = {stem(word, "en") for word in words(question)}

        def needed(column: Column) -> tuple[bool, int]:
            named = asked & {stem(word, "en") for word in name_words(f"{column.name} {column.description}")}
            return column.name in links or column.name in table.key, len(named)

        columns = sorted(columns, key=needed, reverse=True)[:MOST_COLUMNS]
    parts = []
    for column in columns:
        part = [_identifier(column.name, dialect)]
        if column.name in links:
            part.append(f"-> {links[column.name]}")
        else:
            part.append("text" if "char" in column.type else _TYPES.get(column.type, column.type))
            part.append(_samples(column, dialect))
        part += [
            "PK" * (column.name in table.key),
            "/* 0.12 is 12% */" * column.percentage,
            column.description and f"/* {column.description[:200]} */",
        ]
        parts.append(" ".join(filter(None, part)))
    name = ".".join(_identifier(part, dialect) for part in (table.namespace, table.bare_name) if part)
    notes = [table.description[:400], "holds only the asker's rows" * bool(database.condition(table))]
    return " ".join(f"{name}({', '.join(parts)}) {' '.join(f'-- {note}' for note in notes if note)}".split())


def _identifier(name: str, dialect: str) -> str:
    """An identifier, quoted only where the database needs it."""
    plain = _PLAIN.fullmatch(name if dialect == "postgres" else name.lower())
    return name if plain and name.lower() not in RESERVED_WORDS else quoted(name, dialect)


def _samples(column: Column, dialect: str) -> str:
    shown = "|".join(literal(sample, dialect) for sample in column.samples)
    return shown if column.few_values or not shown else f"eg {shown}"
