"""SQL as text: filling in its parameters, and parsing it."""

import logging
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from tools.sql.failures import InvalidSql, NotARead, QueryError
from tools.sql.queries.recognition import OPENS_OTHER

MOST_CHARACTERS = 20_000

# sqlglot warns on standard error about each statement that it does not know. The guard refuses those.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def literal(value: object, dialect: str) -> str:
    if dialect == "tsql" and isinstance(value, bool):
        return str(int(value))
    if isinstance(value, bool | None):
        return exp.convert(value).sql(dialect)
    if isinstance(value, int | float | Decimal):
        return f"({value})" if value < 0 else str(value)
    # Without the N, SQL Server takes the nearest letters of its code page: Łukasz would be Lukasz.
    national = "N" if dialect == "tsql" and not str(value).isascii() else ""
    return national + exp.Literal.string(str(value)).sql(dialect)


def quoted(name: str, dialect: str) -> str:
    return exp.to_identifier(name, quoted=True).sql(dialect)


def tokens(sql: str, dialect: str) -> list[Token]:
    if len(sql) > MOST_CHARACTERS:
        raise QueryError(
            "The query is longer than {most_characters} characters. Shorten it.",
            most_characters=MOST_CHARACTERS,
        )
    try:
        return sqlglot.tokenize(sql, dialect)
    except SqlglotError:
        raise _unreadable(sql[-30:]) from None


def splice(sql: str, changes: Mapping[tuple[int, int], str]) -> str:
    """Replace spans of the SQL, each given by its first and last character, and leave the rest as written."""
    for (first, last), text in sorted(changes.items(), reverse=True):
        sql = sql[:first] + text + sql[last + 1 :]
    return sql


def bind(sql: str, parameters: Mapping[str, object], dialect: str) -> str:
    """Replace each `:name` with a literal, so that the query shown is the whole of what ran."""
    found = tokens(sql, dialect)
    changes = {
        (colon.start, name.end): literal(parameters[word], dialect)
        for colon, name in pairwise(found)
        if colon.token_type == TokenType.COLON and (word := sql[colon.end + 1 : name.end + 1]) in parameters
    }
    return splice(sql, changes)


def parse(sql: str, dialect: str) -> exp.Query:
    """Parse `sql`, which must be exactly one read-only query."""
    tokens(sql, dialect)
    try:
        statements = [s for s in sqlglot.parse(sql, dialect) if s and not isinstance(s, exp.Semicolon)]
    except (SqlglotError, RecursionError) as error:
        if OPENS_OTHER.match(sql):
            raise NotARead from None
        where = error.errors[0] if isinstance(error, ParseError) and error.errors else {}
        raise _unreadable(f"{where.get('start_context', '')[-25:]}{where.get('highlight', '')}") from None
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise NotARead
    return statements[0]


def _unreadable(near: str) -> InvalidSql:
    near = " ".join(near.split())
    return InvalidSql("The SQL has a syntax error near “{near}”.", near=near)
