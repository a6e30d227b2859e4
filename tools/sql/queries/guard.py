"""The first layer of safety: one read-only statement, over nothing but what is allowed.

Limits are not checked but built in: a limited table is replaced by a subquery that holds only its visible
columns and the asker's rows, so no star, whole-row reference or subquery has anything else to reach.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from sqlglot import exp

from tools.sql.catalog import Database, Table
from tools.sql.failures import InvalidSql, NotARead, QueryError
from tools.sql.names import database_title
from tools.sql.queries.parsing import bind, parse, quoted

_NOT_READS = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.Set, exp.Pragma)
_ABOUT_THE_SERVER = (exp.Describe, exp.Summarize, exp.Show, exp.Hint, exp.SessionParameter, exp.Parameter)
_AS_A_NUMBER = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_REACHING_OUT = (
    *("AI", "ML", "Read", "NextValue", "ToFile", "Predict", "Net", "Vector", "XML", "Identifier"),
    *(f"Generate{what}" for what in ("Bool", "Double", "Embedding", "Int", "Table", "Text")),
)
# With a LIMIT, the database filters the rows before it tries the query's own conditions on them. Otherwise
# an error in one of those could quote someone else's row.
_FENCE = 10**15


def admit(sql: str, database: Database, asker: Mapping[str, object]) -> str:
    """Check `sql`, and return the SQL to run in its place, with the limits built in."""
    tree = parse(sql, database.dialect)
    for node in tree.walk():
        _check(node, database)
    nodes = real_tables(tree)
    tables = [resolve(node, database) for node in nodes]
    _check_columns(tree, database, tables)
    _check_figures(tree, tables)
    _check_aliases(tree, database, tables)
    # SQLite's results can depend on spelling that a rewrite would lose, so with no limits to apply the query
    # runs as written.
    renamed = any(node.db.lower() == database.name.lower() for node in nodes)
    if database.dialect == "sqlite" and not database.limits.restrict and not renamed:
        return sql
    _rename_ctes(tree)
    for column in tree.find_all(exp.Column):
        # Only a table's qualifiers are dropped: `orders.address.city` is a field of a record.
        if database.table(column.table, column.db, column.catalog):
            column.set("db", None)
            column.set("catalog", None)
    for node, table in zip(nodes, tables, strict=True):
        _confine(node, table, database, asker)
    return tree.sql(database.dialect, comments=False)


def real_tables(tree: exp.Expr) -> list[exp.Table]:
    """The table references, less table functions and the query's own WITH names."""
    return [
        node for node in tree.find_all(exp.Table) if not isinstance(node.this, exp.Func) and not _cte(node)
    ]


def resolve(node: exp.Table, database: Database) -> Table:
    # A fourth part names another server.
    table = None if len(node.parts) > 3 else database.table(node.name, node.db, node.catalog)
    if table is None:
        name = ".".join(part.name for part in node.parts)
        raise QueryError(
            "{database} has no table {name} that may be read.",
            database=database_title(database.name),
            name=name,
        )
    return table


def full_name(table: Table, dialect: str) -> str:
    return ".".join(quoted(part, dialect) for part in (table.namespace, table.bare_name) if part)


def only_computes(function: exp.Func) -> bool:
    """Whether a function is safe: it reaches no file, service or sequence beyond its arguments."""
    if isinstance(function, exp.Anonymous | exp.AnonymousAggFunc):
        return function.name.lower() in _known_functions()
    return not type(function).__name__.startswith(_REACHING_OUT)


def own_rows(table: Table, database: Database, asker: Mapping[str, object]) -> str:
    """A query for the visible columns of the asker's rows."""
    dialect = database.dialect
    columns = (exp.column(column.name, quoted=True) for column in table.columns)
    select = exp.select(*columns).from_(exp.Table(this=exp.Var(this=full_name(table, dialect))))
    if condition := database.condition(table):
        # Verbatim, so that an administrator's condition runs as it was written.
        select = select.where(exp.Var(this=f"({bind(condition, asker, dialect)}\n)")).limit(_FENCE)
    return select.sql(dialect)


@cache
def _known_functions() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("functions.txt").read_text().partition("\n")[2].split())


def _check(node: exp.Expr, database: Database) -> None:
    if isinstance(node, _NOT_READS):
        raise NotARead
    if isinstance(node, exp.Func) and not only_computes(node):
        name = node.name if isinstance(node, exp.Anonymous) else node.sql_name()
        raise InvalidSql("Refused: the function {name} is not among those that may be used.", name=name)
    if (
        database.dialect == "mysql"
        and isinstance(node, exp.Or)
        and (node.left.is_string or node.right.is_string)
    ):
        raise InvalidSql("In MySQL, || means OR. Join text with CONCAT.")
    if isinstance(node, exp.Placeholder):
        parameter = node.sql()
        raise QueryError(
            "The query has a parameter with no value, {parameter}. Write the value in its place.",
            parameter=parameter,
        )
    if isinstance(node, _ABOUT_THE_SERVER) or _in_disguise(node, database.dialect):
        text = node.sql(database.dialect)[:60]
        raise QueryError("Refused: {text} may reach beyond the tables.", text=text)


def _in_disguise(node: exp.Expr, dialect: str) -> bool:
    """Whether the node reads a table or calls a function in a way that the parser does not see."""
    if isinstance(node, exp.In):
        return isinstance(node.args.get("field"), exp.Column)
    if isinstance(node, exp.Identifier):
        return not node.quoted and node.name.lower() == "table"
    if isinstance(node, exp.Dot):
        return dialect == "postgres" or isinstance(node.expression, exp.Func)
    if isinstance(node, exp.Table):
        return isinstance(node.this, exp.Func) and bool(node.db)
    if isinstance(node, exp.Column) and node.table and dialect == "postgres":
        # In PostgreSQL, `x.f` means `f(x)` when x is the result of a function.
        named = {"key", "value", "ordinality", node.table.lower()}
        return any(
            alias.name.lower() == node.table.lower()
            and _is_function(alias.parent)
            and node.name.lower() not in named | {"*"} | {column.name.lower() for column in alias.columns}
            for alias in node.root().find_all(exp.TableAlias)
        ) or any(
            _is_function(source) and not source.alias
            for source in node.root().find_all(exp.Table, exp.Unnest, exp.Lateral)
            if isinstance(source.parent, exp.From | exp.Join)
        )
    return False


def _is_function(source: exp.Expr | None) -> bool:
    return isinstance(source, exp.Unnest) or (
        source is not None and (isinstance(source.this, exp.Func) or bool(source.args.get("rows_from")))
    )


def _check_columns(tree: exp.Query, database: Database, tables: list[Table]) -> None:
    """Refuse a hidden column by name: SQLite would take "salary" for a string, and answer with that."""
    hidden = {name for table in tables for name in database.hidden_columns(table)}
    aliases = {alias.alias.lower() for alias in tree.find_all(exp.Alias)}
    for column in tree.find_all(exp.Column) if hidden else ():
        if column.name.lower() in hidden - aliases and not any(t.column(column.name) for t in tables):
            raise QueryError(
                "{name} has no column {column_name} that may be read.",
                name=database.name,
                column_name=column.name,
            )


def _check_aliases(tree: exp.Query, database: Database, tables: list[Table]) -> None:
    """In BigQuery, refuse an alias named like a dataset that an own-rows condition reads.

    An alias `hr` with an array `staff` would stand in for the condition's `hr.staff`.
    """
    conditions = filter(None, map(database.condition, tables)) if database.dialect == "bigquery" else ()
    datasets = {
        node.parts[0].name.lower()
        for condition in conditions
        for node in parse(f"SELECT ({condition}\n)", "bigquery").find_all(exp.Table)
        if node.db
    }
    for name in tree.find_all(exp.Identifier) if datasets else ():
        if name.name.lower() in datasets and not isinstance(name.parent, exp.Table | exp.Column):
            raise QueryError(
                "Refused: {name} is the name of a dataset. Choose another alias.", name=name.name
            )


def _check_figures(tree: exp.Query, tables: list[Table]) -> None:
    """Refuse to sum, compare or rank numbers that were kept as text: "9" would be greater than "100"."""
    mixed = {column.name.lower(): column for table in tables for column in table.columns if column.stray}
    for node in tree.find_all(exp.Column) if mixed else ():
        ranked = isinstance(node.parent, exp.Ordered) and tree.find(exp.Limit)
        if (column := mixed.get(node.name.lower())) and (ranked or isinstance(node.parent, _AS_A_NUMBER)):
            raise QueryError(
                "The column {name} holds “{stray}” among its numbers, so it cannot be added up or compared."
                " Correct the file, or leave such cells out with TRY_CAST.",
                name=column.name,
                stray=column.stray,
            )


def _cte(node: exp.Table) -> exp.CTE | None:
    """The CTE that this table reference names, if any."""
    inside: exp.Expr = node
    while inside.parent and not node.db:
        outer = inside.parent
        ctes: list[exp.CTE] = []
        if isinstance(outer, exp.With):
            # A CTE sees those before it, and itself when it is a union: SQLite needs no RECURSIVE.
            itself = isinstance(inside.this, exp.Union) and node.find_ancestor(exp.CTE) is not None
            first_arm = itself and any(part is node for part in inside.this.this.walk())
            ctes = outer.expressions[: (inside.index or 0) + (itself and not first_arm)]
        elif (with_ := outer.args.get("with_")) and with_ is not inside:
            ctes = with_.expressions
        if found := next((cte for cte in ctes if cte.alias.lower() == node.name.lower()), None):
            return found
        inside = outer
    return None


def _rename_ctes(tree: exp.Query) -> None:
    """Rename every CTE, so that none can stand in for a table that an own-rows condition reads."""
    names = {id(cte): f"legajo_cte_{number}" for number, cte in enumerate(tree.find_all(exp.CTE))}
    for node, cte in [(node, cte) for node in tree.find_all(exp.Table) if (cte := _cte(node))]:
        _keep_name(node)
        node.set("this", exp.to_identifier(names[id(cte)]))
    for cte in tree.find_all(exp.CTE):
        cte.args["alias"].set("this", exp.to_identifier(names[id(cte)]))


def _keep_name(node: exp.Table) -> None:
    if not node.alias:
        node.set("alias", exp.TableAlias(this=node.this.copy()))


def _confine(node: exp.Table, table: Table, database: Database, asker: Mapping[str, object]) -> None:
    """Point the reference at the real table or, if that is limited, at a subquery of what is visible."""
    _keep_name(node)
    # Hints are dropped too: one may take locks, and a subquery accepts none.
    for part in ("db", "catalog", "hints"):
        node.set(part, None)
    # Otherwise sqlglot would put whatever replaces BigQuery's `dataset.table` in one pair of quotes.
    node.meta.pop("quoted_table", None)
    # Views always get the subquery, as one may have gained columns since the last survey.
    limited = database.condition(table) or database.hidden_columns(table) or table.reads or table.denied
    text = f"({own_rows(table, database, asker)})" if limited else full_name(table, database.dialect)
    node.set("this", exp.Var(this=text))
