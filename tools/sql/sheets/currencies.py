"""Refusing a query that adds up a spreadsheet's amounts in different currencies."""

from collections.abc import Callable

from sqlglot import exp

from tools.sql.catalog import Table
from tools.sql.failures import QueryError

_COUNTED = "legajo_currencies"


def check_currencies(tree: exp.Query, tables: list[Table], gives_rows: Callable[[str], bool]) -> None:
    """Raise if a SUM or AVG meets two currencies in the data.

    A sum over one supplier who bills in dollars passes, though the query never mentions the currency.
    """
    for column in (column for table in tables for column in table.columns if column.currency):
        currency = column.currency or ""
        names = {column.name.lower()}
        for alias in reversed(list(tree.find_all(exp.Alias))):
            names |= {alias.alias.lower()} if _reads(alias, names) else set()
        for total in tree.find_all(exp.Sum, exp.Avg):
            if _reads(total, names) and _mixes(tree, total, currency, gives_rows):
                raise QueryError(
                    "The column {name} holds amounts in several currencies, which cannot be added up as one."
                    ' Group by "{currency}", or keep to one of them.',
                    name=column.name,
                    currency=currency,
                )


def _reads(node: exp.Expr, names: set[str]) -> bool:
    return any(column.name.lower() in names for column in node.find_all(exp.Column))


def _mixes(tree: exp.Query, total: exp.Expr, currency: str, gives_rows: Callable[[str], bool]) -> bool:
    select, named = total.parent_select, {currency.lower()}
    whole = total.parent if isinstance(total.parent, exp.Filter) else total
    whole = whole.parent if isinstance(whole.parent, exp.Window) else whole
    # The query picks a currency, or converts them, by itself.
    if select is None or any(_reads(part, named) for part in (whole, *select.args.get("joins", []))):
        return False
    converted = (one for one in tree.find_all(exp.Alias) if one.find(exp.Case) and _reads(one, named))
    if _reads(total, {one.alias.lower() for one in converted}):
        return False
    try:
        return gives_rows(_probe(tree, select, whole, currency))
    except QueryError:
        # The currency does not reach this part of the query, so an inner one must have dealt with it.
        return not any(_reads(part, named) for part in tree.find_all(exp.Where, exp.Join))


def _probe(tree: exp.Query, select: exp.Select, total: exp.Expr, currency: str) -> str:
    """A query, built around the SELECT itself, that gives a row if one of its sums meets two currencies."""
    counted = total.copy()
    summed = counted.find(exp.Sum, exp.Avg) or counted
    met = exp.case().when(exp.paren(summed.this.copy()).neq(0), exp.column(currency, quoted=True))
    count = exp.Count(this=exp.Distinct(expressions=[met]))
    counted = counted.transform(lambda node: count if node is summed else node, copy=False)
    groups = select.select(counted.as_(_COUNTED))
    for clause in ("having", "order", "limit", "offset", "with_"):
        groups.set(clause, None)
    probe = exp.select("1").from_(groups.subquery("counted")).where(f"{_COUNTED} > 1").limit(1)
    if ctes := select.args.get("with_") or tree.args.get("with_"):
        probe.set("with_", ctes.copy())
    return probe.sql("duckdb")
