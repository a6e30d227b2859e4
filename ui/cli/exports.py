"""Writing rows to the CSV or Excel file that the user named."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import click

from tools.errors import LegajoError


def write_spreadsheet(output: Path, export: Callable[[Literal["csv", "xlsx"]], bytes]) -> None:
    suffix = output.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise click.UsageError("The file's name must end in .csv or .xlsx.")
    data = export("csv" if suffix == ".csv" else "xlsx")
    try:
        output.write_bytes(data)
    except OSError as error:
        raise LegajoError(f"{output} cannot be written: {error.strerror}. Choose another path.") from error
