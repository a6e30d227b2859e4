"""The values in a query: are they stored as written, and if not, which stored value was meant?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process
from sqlglot import exp

from tools.language.words import fold
from tools.sql.catalog import Database, Table
from tools.sql.queries.guard import real_tables
from tools.sql.queries.parsing import literal, parse, splice
from tools.sql.queries.running import QueryRunner
from tools.sql.values.fit import EXACT, name_fit, read_words
from tools.sql.values.index import NAME
from tools.sql.values.linking import ValueMatch, candidate_values

MOST_OPTIONS = 8
MOST_CHECKED = 12


@dataclass(frozen=True)
class Comparison:
    """A string that the query compares with a column."""

    table: str
    column: str
    text: str
    at: tuple[int, int]
    pattern: bool


@dataclass(frozen=True)
class ValueDoubt:
    """A value that is not stored as it was written, or that could mean several."""

    compared: Comparison
    typed: str
    options: list[str]
    """The stored values that fit equally well. Empty when nothing like it is stored."""


@dataclass
class CheckedSql:
    """The SQL with its values corrected, and the values that fit one, none or several stored ones."""

    sql: str
    corrected: list[ValueDoubt] = field(default_factory=list)
    unknown: list[ValueDoubt] = field(default_factory=list)
    unclear: list[ValueDoubt] = field(default_factory=list)


def comparisons(sql: str, database: Database) -> list[Comparison]:
    tree = parse(sql, database.dialect)
    sources = [(node, table) for node in real_tables(tree) if (table := database.table(node.name, node.db))]
    found = []
    for test in tree.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like, exp.ILike):
        sides = list(test.iter_expressions())
        place = next((at for side in sides if (at := _place(side, sources))), None)
        for side in sides if place else ():
            # SQLite reads "Ana" as a string when no column has that name.
            stray = isinstance(side, exp.Column) and not side.table and database.dialect == "sqlite"
            node = side.this if stray and side.this.args.get("quoted") else side
            is_text = side.is_string or (
                node is not side and not any(t.column(side.name) for _, t in sources)
            )
            if place and is_text and "start" in node.meta:
                span = node.meta["start"], node.meta["end"]
                found.append(Comparison(*place, side.name, span, isinstance(test, exp.Like | exp.ILike)))
    return sorted(found, key=lambda compared: compared.at)


def settle(
    sql: str,
    database: Database,
    reader: QueryRunner,
    trust_index: bool = True,
    only: Collection[str] | None = None,
) -> CheckedSql:
    """Put the stored spelling in place of each value, or of `only` these, where exactly one fits."""
    settled, changes = CheckedSql(sql), {}
    for compared in comparisons(sql, database)[:MOST_CHECKED] if database.limits.match_values else ():
        if (
            compared.pattern
            or not NAME.match(compared.text)
            or (only is not None and compared.text not in only)
        ):
            continue
        options = matching_values(compared, database, reader, trust_index)
        doubt = ValueDoubt(compared, compared.text, options[: MOST_OPTIONS + 1])
        if len(options) != 1:
            (settled.unclear if options else settled.unknown).append(doubt)
        elif options != [compared.text]:
            settled.corrected.append(doubt)
            changes[compared.at] = literal(options[0], database.dialect)
    settled.sql = splice(sql, changes)
    if settled.unclear and changes:
        settled.unclear = settle(settled.sql, database, reader, trust_index, only).unclear
    return settled


def matching_values(
    compared: Comparison, database: Database, reader: QueryRunner, trust_index: bool
) -> list[str]:
    """The stored values that the compared text may mean: just the text itself when it is stored.

    The index may be out of date, so only the database can say that a value is missing.
    """
    place, text = (compared.table, compared.column), compared.text
    indexed = [value for *_, value in candidate_values(database, read_words(text), place)]
    if trust_index and text in indexed and not database.condition(database.tables[compared.table.lower()]):
        return [text]
    stored = reader.stored(database, *place, [text, *indexed])
    if text in stored:
        return [text]
    live = process.extract(
        text, reader.stored(database, *place), scorer=fuzz.WRatio, processor=fold, limit=60
    )
    quality = {value: name_fit(text, value) for value in (*stored, *(found[0] for found in live))}
    if text in (reader.scope.user, reader.scope.email, reader.scope.full_name):
        # A login that is nearly the asker's is someone else's.
        return sorted(value for value in quality if fold(value) == fold(text))
    best = max(quality.values(), default=0)
    # Among partial names, a shorter one is no likelier: "García" is as much Ana García as Guillermo García.
    floor = best if best == EXACT else best - 0.03 if best > 0.8 else 0.7 * best
    return sorted(value for value, fit in quality.items() if fit and fit >= floor)


def guesses(sql: str, database: Database, values: Sequence[ValueMatch]) -> list[ValueDoubt]:
    """The values where the question fits several stored names, and the query chose one or lumped them."""
    doubts, compared = [], comparisons(sql, database)
    shown = {name.lower() for name in parse(sql, database.dialect).named_selects}
    for one in compared:
        here = [match for match in values if (match.table, match.column) == (one.table, one.column)]
        meant = [
            m
            for m in here
            if (fold(m.typed) == fold(one.text.strip("%")) if one.pattern else m.value == one.text)
        ]
        if not meant or meant[0].fit.whole:
            continue
        typed = meant[0].typed
        quality = {match.value: name_fit(typed, match.value) for match in here if match.typed == typed}
        rivals = sorted(value for value, fit in quality.items() if fit and fit >= 0.7 * max(quality.values()))
        # A pattern that fits very many is a search, not a name.
        lumped = typed.istitle() and len(rivals) <= MOST_OPTIONS and not shown & {"*", one.column.lower()}
        if len(rivals) > 1 and (lumped if one.pattern else sum(c.text in rivals for c in compared) == 1):
            doubts.append(ValueDoubt(one, typed, rivals))
    return doubts


def choose(sql: str, at: tuple[int, int], chosen: Sequence[str], dialect: str) -> str:
    """The query with `chosen` in place of the value at `at`."""
    if len(chosen) == 1:
        return splice(sql, {at: literal(chosen[0], dialect)})
    tree = parse(sql, dialect)
    node = next(node for node in tree.walk() if node.meta.get("start") == at[0])
    test = node.find_ancestor(exp.EQ, exp.NEQ, exp.In, exp.Like, exp.ILike)
    options = [exp.Literal.string(value) for value in chosen]
    if isinstance(test, exp.In):
        test.set("expressions", [e for e in test.expressions if node not in (e, e.this)] + options)
    elif isinstance(test, exp.EQ | exp.NEQ):
        column = test.right if node is test.left or node is test.left.this else test.left
        among = exp.In(this=column.copy(), expressions=options)
        test.replace(among if isinstance(test, exp.EQ) else exp.not_(among))
    return tree.sql(dialect)


def _place(side: exp.Expr, sources: list[tuple[exp.Table, Table]]) -> tuple[str, str] | None:
    """The table and text column that `side` refers to. A table in the same SELECT wins."""
    if not isinstance(side, exp.Column):
        return None
    found = [
        (node.parent_select is not side.parent_select, table.name, column)
        for node, table in sources
        if side.table.lower() in ("", node.alias_or_name.lower()) and (column := table.column(side.name))
    ]
    nearest = min(found, key=lambda place: place[0], default=None)
    return (nearest[1], nearest[2].name) if nearest and nearest[2].text else None
