"""Translating a query that was written in another SQL dialect than its database's."""

from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from tools.sql.failures import QueryError
from tools.sql.queries.parsing import parse

_COMMON_DIALECTS = ("postgres", "mysql", "sqlite", "tsql")
_PART = "CAST(STRFTIME('{}', :day) AS INTEGER)"
# Date functions that sqlglot leaves untranslated, although SQLite does not have them.
_SQLITE_PARTS = {
    "YEAR": _PART.format("%Y"),
    "QUARTER": f"(({_PART.format('%m')} + 2) / 3)",
    "MONTH": _PART.format("%m"),
    "DAY": _PART.format("%d"),
    "HOUR": _PART.format("%H"),
    "DOW": _PART.format("%w"),
}
_SQLITE_STARTS = {
    "YEAR": "DATE(:day, 'start of year')",
    "QUARTER": f"DATE(:day, 'start of month', '-' || (({_PART.format('%m')} - 1) % 3) || ' months')",
    "MONTH": "DATE(:day, 'start of month')",
    "WEEK": "DATE(:day, '-6 days', 'weekday 1')",
    "DAY": "DATE(:day)",
}


def translations(sql: str, dialect: str) -> Iterator[str]:
    seen = {sql}
    for other in _COMMON_DIALECTS:
        try:
            tree: exp.Expr = parse(sql, other)
        except QueryError:
            continue
        if other == dialect or _counts_days(tree, dialect):
            continue
        # Innermost first, as one date function may hold another.
        for node in reversed(list(tree.find_all(exp.Func))) if dialect == "sqlite" else ():
            node.replace(_for_sqlite(node))
        if (text := tree.sql(dialect)) not in seen:
            seen.add(text)
            yield text


def _counts_days(tree: exp.Expr, dialect: str) -> bool:
    """Whether it has the likes of `CURRENT_DATE - 3`, which SQLite and MySQL run with another meaning."""
    return dialect in ("sqlite", "mysql") and any(
        isinstance(today.parent, exp.Add | exp.Sub) and not today.parent.find(exp.Interval)
        for today in tree.find_all(exp.CurrentDate, exp.CurrentTimestamp)
    )


def _for_sqlite(node: exp.Func) -> exp.Expr:
    if isinstance(node, exp.TimestampTrunc | exp.DateTrunc):
        form, day = _SQLITE_STARTS.get(node.text("unit").upper()), node.this
    elif isinstance(node, exp.Extract):
        form, day = _SQLITE_PARTS.get(node.name.upper()), node.expression
    else:
        form, day = _SQLITE_PARTS.get(node.key.upper()), node.args.get("this")
    return exp.replace_placeholders(sqlglot.parse_one(form, "sqlite"), day=day) if form else node
