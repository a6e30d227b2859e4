"""Columns that are neither grouped nor aggregated, for which SQLite and MySQL would pick any row.

`SELECT client, SUM(amount)` names an arbitrary client, while `SELECT c.name ... GROUP BY c.code` is right if
each code has one name. The data tell which it is.
"""

from collections.abc import Iterator

from sqlglot import exp

from tools.sql.catalog import Database

_VALUES = "legajo_values"
_UNCLASSIFIED_AGGREGATES = ("total", "json_arrayagg")


def probes(tree: exp.Query, database: Database) -> Iterator[tuple[str, str]]:
    """For each ungrouped column: its SQL, and a query that gives a row if a group has several values."""
    for select in tree.find_all(exp.Select):
        for value in dict.fromkeys(_ungrouped(select, database)):
            yield value.sql(database.dialect), _probe(select, value).sql(database.dialect)


def _ungrouped(select: exp.Select, database: Database) -> Iterator[exp.Expr]:
    aggregates = {node for node in select.walk() if _aggregates(node) and node.parent_select is select}
    if not (aggregates or select.args.get("group")):
        return
    # SQLite documents that the other columns then come from the row with that maximum or minimum.
    if database.dialect == "sqlite" and sum(isinstance(one, exp.Max | exp.Min) for one in aggregates) == 1:
        return
    sources = _sources(select)
    grouped = _grouped(select)
    # Grouping by a table's key determines all of that table's other columns.
    settled = {
        alias
        for alias, source in sources.items()
        if isinstance(source, exp.Table)
        and (table := database.table(source.name, source.db))
        and table.key
        and all({f"{alias}.{key}".lower(), key.lower()} & grouped for key in table.key)
    }
    shown = [one for part in select.expressions for one in _without_stars(part, sources, database)]
    # ORDER BY matters only with a LIMIT, where it decides which rows are kept.
    clauses = [select.args.get("having"), select.args.get("limit") and select.args.get("order")]
    aliases = {one.alias.lower() for one in select.expressions if one.alias}
    for part in filter(None, [*shown, *clauses]):
        for value in _beside_aggregates(part, select):
            if _text(value) not in grouped and any(
                _text(column) not in grouped
                and (column.table.lower() or next(iter(sources), "") * (len(sources) == 1)) not in settled
                and (part in shown or _text(column) not in aliases)
                for column in value.find_all(exp.Column)
            ):
                yield value


def _aggregates(node: exp.Expr) -> bool:
    if isinstance(node, exp.Filter):
        return not _is_windowed(node)
    unclassified = isinstance(node, exp.Anonymous) and node.name.lower() in _UNCLASSIFIED_AGGREGATES
    return (unclassified or isinstance(node, exp.AggFunc)) and not _is_windowed(node)


def _is_windowed(function: exp.Expr) -> bool:
    node = function.parent if isinstance(function.parent, exp.Filter) else function
    return isinstance(node.parent, exp.Window) and node.arg_key == "this"


def _beside_aggregates(node: exp.Expr, select: exp.Select) -> Iterator[exp.Expr]:
    """The largest subexpressions of `node` that hold no aggregate."""
    if _aggregates(node):
        return
    is_value = isinstance(node, exp.Condition | exp.Subquery) and not (
        isinstance(node.parent, exp.Case) and node.arg_key == "ifs"
    )
    over_rows = (one for one in node.walk() if _aggregates(one) or isinstance(one, exp.Window))
    if is_value and not _is_windowed(node) and not any(one.parent_select is select for one in over_rows):
        yield node
    else:
        for child in node.iter_expressions():
            yield from _beside_aggregates(child, select)


def _sources(select: exp.Select) -> dict[str, exp.Expr]:
    clauses = filter(None, [select.args.get("from_"), *select.args.get("joins", [])])
    return {clause.this.alias_or_name.lower(): clause.this for clause in clauses}


def _grouped(select: exp.Select) -> set[str]:
    """The GROUP BY keys, plus the expressions that its positions and aliases stand for."""
    group = select.args.get("group")
    keys = {_text(key) for key in group.expressions} if group else set()
    return keys | {
        _text(one.unalias())
        for position, one in enumerate(select.expressions, 1)
        if keys & {str(position), one.alias.lower()}
    }


def _without_stars(part: exp.Expr, sources: dict[str, exp.Expr], database: Database) -> Iterator[exp.Expr]:
    if not part.is_star:
        yield part
        return
    for alias, source in sources.items():
        if part.text("table").lower() in ("", alias):
            ctes = (cte for cte in source.root().find_all(exp.CTE) if cte.alias == source.name)
            query = source if isinstance(source, exp.Query) else next(ctes, None)
            table = database.table(source.name, source.text("db"))
            names = query.named_selects if query else [one.name for one in table.columns] if table else []
            yield from (exp.column(name, source.alias_or_name, quoted=True) for name in names)


def _text(node: exp.Expr) -> str:
    return ".".join(one.name for one in node.parts).lower() if isinstance(node, exp.Column) else node.sql()


def _probe(select: exp.Select, value: exp.Expr) -> exp.Select:
    """A query that gives a row if `value` varies within a group.

    It wraps the SELECT itself, so that positions and aliases in GROUP BY stay valid.
    """
    count = "COUNT(DISTINCT :value) + CASE WHEN COUNT(:value) < COUNT(*) THEN 1 ELSE 0 END"
    groups = select.select(exp.replace_placeholders(exp.condition(count), value=value).as_(_VALUES))
    for clause in ("distinct", "order", "limit", "offset"):
        groups.set(clause, None)
    if group := groups.args.get("group"):
        group.set("rollup", None)
    groups.set("expressions", [*_named_apart(groups.expressions)])
    probe = exp.select("1").from_(groups.subquery("counted")).where(f"{_VALUES} > 1").limit(1)
    outer = select.parent
    while outer:
        if ctes := outer.args.get("with_"):
            probe = exp.select("*").from_(probe.subquery("counted"))
            probe.set("with_", ctes.copy())
        outer = outer.parent
    return probe


def _named_apart(columns: list[exp.Expr]) -> Iterator[exp.Expr]:
    """The columns under distinct names, as MySQL refuses a subquery with two columns of one name."""
    seen = set()
    for position, column in enumerate(columns):
        name = column.output_name.lower()
        plain = exp.Null() if column.is_star else column.unalias()
        yield column if name not in seen and not column.is_star else plain.as_(f"{_VALUES}_{position}")
        seen.add(name)
