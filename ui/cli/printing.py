"""Printing sentences, JSON and tables, and writing the files that the user names."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import click

from tools.errors import EnglishError

T = TypeVar("T")
LONGEST_DRAWN_TABLE = 300
"""Longer tables are printed plainly, as fitting one to the terminal takes milliseconds a row."""
_CONTROLS = dict.fromkeys(code for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t")


def printable(text: str) -> str:
    """Stored text without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


def tell(text: str, **style: Any) -> None:
    click.secho(printable(text), **style)


def note(*lines: str, **style: Any) -> None:
    """Print on standard error, which leaves standard output to the result."""
    for line in lines:
        tell(line, err=True, **style)


def print_outcome(value: Any, as_json: bool, sentence: str) -> None:
    if as_json:
        print_json(value)
    else:
        tell(sentence)


def print_list(
    found: Sequence[T],
    as_json: bool,
    columns: dict[str, Callable[[T], object]],
    none: str,
    in_json: Callable[[T], object] = lambda one: one,
) -> None:
    """Print a table, or JSON. `none` is the sentence that replaces an empty table."""
    if as_json:
        print_json([*map(in_json, found)])
    elif found:
        print_table([*columns], ([cell(one) for cell in columns.values()] for one in found))
    else:
        tell(none)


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


def write_file(path: Path, data: bytes, overwrite: bool = True) -> None:
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(data)
    except OSError as error:
        remedy = (
            "Add --force to overwrite it" if isinstance(error, FileExistsError) else "Choose another path"
        )
        raise EnglishError(f"{path} cannot be written: {error.strerror}. {remedy}.") from error


def write_spreadsheet(path: Path, export: Callable[[Literal["csv", "xlsx"]], bytes]) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise click.UsageError("The file's name must end in .csv or .xlsx.")
    write_file(path, export("csv" if suffix == ".csv" else "xlsx"))
