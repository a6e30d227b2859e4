"""What the commands share: the workspace, `--json`, `--now`, and printing tables."""

import datetime as dt
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tools.errors import LegajoError

if TYPE_CHECKING:
    from graph.facade import Legajo
    from tools.settings import Settings

# Fitting a table to the terminal takes milliseconds a row.
LONGEST_DRAWN_TABLE = 300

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
    from pydantic import ValidationError
    from pydantic_settings import SettingsError

    from tools.settings import Settings

    try:
        return Settings(workspace=workspace) if workspace else Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"LEGAJO_{str(fault['loc'][0]).upper()}"
        raise LegajoError(f"{name} is not valid: {fault['msg']}. Correct it, or unset it.") from error
    except SettingsError as error:
        raise LegajoError(f"A LEGAJO_ variable is not valid ({error}). Correct it, or unset it.") from error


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
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    if len(cells) > LONGEST_DRAWN_TABLE:
        lines = [list(columns), *([" ".join(cell.split()) for cell in row] for row in cells)]
        widths = [min(max(map(len, column)), 60) for column in zip(*lines, strict=True)]
        click.echo("\n".join("   ".join(map(str.ljust, line, widths)).rstrip() for line in lines))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(Text(column), overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def printable(text: str) -> str:
    """Stored text without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


_CONTROLS = dict.fromkeys(code for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t")
