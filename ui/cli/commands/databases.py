"""Connecting databases, and limiting what may be read of them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tools.errors import EnglishError, NotFound
from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_list, print_outcome, print_table, tell

if TYPE_CHECKING:
    from legajo.databases import DatabaseInfo
    from tools.sql.catalog import Limits


def limit_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--values/--no-values", "match_values", default=None, help="Match names to stored values."
        ),
        click.option("--send-rows/--no-rows", default=None, help="Let a language model read a query's rows."),
        click.option("--rows", type=int, help="The most rows that a query returns. By default 50000."),
        click.option("--seconds", type=float, help="When a query is cancelled. By default 30."),
        click.option(
            "--own-rows",
            nargs=2,
            multiple=True,
            metavar="TABLE RULE",
            help="Show each user their own rows. RULE is the column that holds their login, or an SQL"
            " condition with :user, :email or :full_name.",
        ),
        click.option("--hide", multiple=True, metavar="TABLE[.COLUMN]", help="Hide a table or a column."),
        click.option("--allow", multiple=True, metavar="TABLE", help="Allow only the tables so named."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("name")
@click.argument("url")
@click.option("--collection", metavar="NAME", help="Whose readers may query it. For a new one, `default`.")
@click.option("--description", help="What it holds, to help choose among databases.")
@click.option(
    "--ask-password", is_flag=True, help="Ask for the password, to keep it out of the shell's history."
)
@click.option("--replace", is_flag=True, help="Put it in the place of another database of that name.")
@limit_options
@json_option
@workspace_option
def connect(
    name: str,
    url: str,
    collection: str | None,
    description: str | None,
    ask_password: bool,
    replace: bool,
    as_json: bool,
    workspace: Path | None,
    **given: Any,
) -> None:
    """Connect a database, which Legajo only ever reads.

    URL is as SQLAlchemy writes it: postgresql://reader@db.firm.example/quality, or sqlite:///quality.db.
    Connect it again to change its address or password: its collection and limits stay.
    """
    password = click.prompt("Password", hide_input=True, err=True) if ask_password else None
    part = open_legajo(workspace).databases
    try:
        before = part.get(name)
    except NotFound:
        before = None
    limits = _limits(before.limits if before else None, **given)
    info = part.connect(name, url, collection, description, password, replace, **limits)
    _report(info, as_json, f"Connected {info.name}: {info.engine}, {_tables(info)}, in {info.collection}.")
    if before and before.url != info.url:
        note(f"It was at {before.url}. Its limits and saved queries are kept.")
    if before and before.collection != info.collection:
        note(f"It was in {before.collection}.")
    if info.limits:
        note(_rows_sent(info.limits))


@listing_group("List, limit, describe and disconnect databases.")
def databases(as_json: bool, workspace: Path | None) -> None:
    """The connected databases, and those made of spreadsheets."""
    print_list(
        open_legajo(workspace).databases.list(),
        as_json,
        {
            "name": lambda info: info.name,
            "collection": lambda info: info.collection,
            "engine": lambda info: info.engine,
            "tables": lambda info: len(info.tables),
            "from": lambda info: info.url or "added spreadsheets",
        },
        "There are no databases yet. Connect one with `legajo connect NAME URL`.",
        _summary,
    )


@databases.command()
@click.argument("name")
@json_option
@workspace_option
def show(name: str, as_json: bool, workspace: Path | None) -> None:
    """A database's tables and columns, as its limits leave them."""
    info = open_legajo(workspace).databases.get(name)
    if as_json:
        return print_json(info)
    rows = [(t.name, ", ".join(column.name for column in t.columns), t.description) for t in info.tables]
    print_table(["table", "columns", "description"], rows)
    return _report(info, False, _in_words(info))


@databases.command()
@click.argument("name")
@limit_options
@click.option("--lift", multiple=True, metavar="TABLE[.COLUMN]", help="Undo --hide or --own-rows for it.")
@click.option("--allow-all", is_flag=True, help="Undo --allow.")
@json_option
@workspace_option
def limit(name: str, as_json: bool, workspace: Path | None, **given: Any) -> None:
    """Add to a database's limits. They bind everyone, and every kind of query."""
    part = open_legajo(workspace).databases
    info = part.limit(name, **_limits(part.get(name).limits, **given))
    _report(info, as_json, _in_words(info))


@databases.command()
@click.argument("name")
@click.argument("text")
@click.option("--of", "subject", metavar="TABLE[.COLUMN]", help="By default, the database as a whole.")
@workspace_option
def describe(name: str, text: str, subject: str | None, workspace: Path | None) -> None:
    """Say what a database, a table or a column means. It is used to pick tables and to write queries."""
    open_legajo(workspace).databases.describe(name, subject, text)
    tell(f"Described {subject or name}.")


@databases.command()
@click.argument("name")
@json_option
@workspace_option
def refresh(name: str, as_json: bool, workspace: Path | None) -> None:
    """Read a database's tables and values again, now."""
    info = open_legajo(workspace).databases.refresh(name)
    _report(info, as_json, f"Read {info.name} again: {_tables(info)}.")


@databases.command()
@click.argument("name")
@workspace_option
def disconnect(name: str, workspace: Path | None) -> None:
    """Forget a database, with its password, limits and saved queries. The database is not touched."""
    open_legajo(workspace).databases.disconnect(name)
    tell(f"Disconnected {name}.")


def _limits(
    before: "Limits | None",
    allow: tuple[str, ...],
    hide: tuple[str, ...],
    own_rows: tuple[tuple[str, str], ...],
    lift: tuple[str, ...] = (),
    allow_all: bool = False,
    **others: object,
) -> dict[str, Any]:
    """The limits after these options. Options add to `before`, so no limit is lost by leaving it out."""
    from tools.sql.catalog import Limits

    before, lifted = before or Limits(), {name.lower() for name in lift}
    if unknown := lifted - {name.lower() for name in (*before.hidden, *before.own_rows)}:
        raise EnglishError(f"{min(unknown)} is neither hidden nor limited to one's own rows.")
    allowed = [*dict.fromkeys([*(before.allowed or []), *allow])] if allow else before.allowed
    ruled = [name.lower() for name, _ in own_rows]
    if twice := [name for name in ruled if ruled.count(name) > 1]:
        raise EnglishError(f"--own-rows names {twice[0]} twice. Join its conditions, with AND or OR.")
    rules = {name: rule for name, rule in before.own_rows.items() if name.lower() not in ruled}
    rules |= dict(own_rows)
    return {key: value for key, value in others.items() if value is not None} | {
        "allowed": None if allow_all else allowed,
        "hidden": [name for name in dict.fromkeys([*before.hidden, *hide]) if name.lower() not in lifted],
        "own_rows": {name: rule for name, rule in rules.items() if name.lower() not in lifted},
    }


def _tables(info: "DatabaseInfo") -> str:
    return f"{len(info.tables)} table{'' if len(info.tables) == 1 else 's'}"


def _rows_sent(limits: "Limits") -> str:
    if limits.send_rows:
        return "A language model is sent the rows of its queries. `--no-rows` keeps them from it."
    return "A language model is not sent the rows of its queries. `--send-rows` lets it read them."


def _in_words(info: "DatabaseInfo") -> str:
    if (limits := info.limits) is None:
        return _tables(info)
    lines = [
        f"{_tables(info)}; queries stop at {limits.seconds:g} s and {limits.rows} rows.",
        _rows_sent(limits),
    ]
    lines += [f"Allowed: {', '.join(limits.allowed)}"] if limits.allowed is not None else []
    lines += [f"Hidden: {', '.join(limits.hidden)}"] if limits.hidden else []
    return "\n".join(lines + [f"Own rows of {table}: {rule}" for table, rule in limits.own_rows.items()])


def _summary(info: "DatabaseInfo") -> dict[str, object]:
    return info.model_dump(exclude={"all_tables"}) | {"tables": [table.name for table in info.tables]}


def _report(info: "DatabaseInfo", as_json: bool, text: str) -> None:
    print_outcome(_summary(info), as_json, text)
    note(*info.notices)
