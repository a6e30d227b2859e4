"""What the commands share: the workspace, `--json`, `--now`, and printing tables."""

import datetime as dt
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from graph.facade import Legajo
    from tools.settings import Settings

workspace_option = click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The workspace's folder. By default LEGAJO_WORKSPACE, or your data directory.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")
now_option = click.option(
    "--now",
    type=dt.datetime.fromisoformat,
    metavar="DATETIME",
    help='The moment from which "last week" counts, such as 2024-12-16T12:00.',
)


def read_settings(workspace: Path | None) -> "Settings":
    from tools.settings import Settings

    return Settings(workspace=workspace) if workspace else Settings()


def open_legajo(workspace: Path | None) -> "Legajo":
    from graph.facade import Legajo

    legajo = Legajo.open(settings := read_settings(workspace))
    if settings.token:
        return legajo.as_user(legajo.accounts.authenticate(settings.token.get_secret_value()))
    return legajo


def print_json(value: Any) -> None:
    """One line of JSON. `value` may hold models, dataclasses and dates."""
    from pydantic_core import to_jsonable_python

    click.echo(json.dumps(to_jsonable_python(value), ensure_ascii=False).encode())


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(Text(column), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    Console(width=None if click.get_text_stream("stdout").isatty() else 200).print(table)


def printable(text: str) -> str:
    """Stored text without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


_CONTROLS = dict.fromkeys(code for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t")
