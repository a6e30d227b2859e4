"""`legajo review`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tools.errors import LegajoError
from ui.cli.options import json_option, open_legajo, pass_on, workspace_option
from ui.cli.printing import note, print_json, print_list, print_table, tell, write_file
from ui.cli.progress import progress_bar

if TYPE_CHECKING:
    from legajo.reviews import Reviews
    from tools.reviews.table import Review


def _excel_file(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".xlsx":
        raise click.BadParameter("It must end in .xlsx.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    return path


table_argument = click.argument("table", metavar="ID")
column_option = click.option(
    "--column", "columns", multiple=True, metavar="QUESTION", help="A question to ask of each document."
)
source_option = click.option(
    "--source", "sources", multiple=True, metavar="NAME", help="A document, by its id, title or file name."
)
output_option = click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_excel_file,
    metavar="FILE",
    help="Write the table to this Excel file.",
)
yes_option = click.option("--yes", is_flag=True, help="Do not ask before calling the model.")


class SeveralColumns(click.Group):
    """Takes `--column A B` as `--column A --column B`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt: list[str] = []
        for word in args:
            follows_a_question = spelt[-2:-1] == ["--column"] and not word.startswith("-")
            spelt += ["--column", word] if follows_a_question and spelt[0] not in self.commands else [word]
        return super().parse_args(ctx, spelt)


@click.group(cls=SeveralColumns, invoke_without_command=True)
@column_option
@click.option("--collection", metavar="NAME", help="Give each of its documents a row.")
@source_option
@output_option
@yes_option
@json_option
@workspace_option
def review(
    columns: tuple[str, ...],
    collection: str | None,
    sources: tuple[str, ...],
    output: Path | None,
    yes: bool,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """Ask the same questions of many documents, as a table of cited cells.

    Run it again to resume the table, or to bring it up to date. With no options, it lists your tables.
    """
    context, is_asked = click.get_current_context(), bool(columns or collection or sources or output)
    if context.invoked_subcommand and is_asked:
        raise click.UsageError(f"Give the options after `{context.invoked_subcommand}`.")
    if context.invoked_subcommand:
        pass_on(yes=yes, as_json=as_json, workspace=workspace)
    elif not is_asked:
        context.invoke(list_tables, as_json=as_json, workspace=workspace)
    elif not columns:
        raise click.UsageError("Give at least one --column.")
    else:
        from tools.scope import DEFAULT_COLLECTION

        own = open_legajo(workspace).reviews
        table = own.create(columns, collection or (None if sources else DEFAULT_COLLECTION), sources)
        _fill(own, table, output, yes, as_json)


@review.command("list")
@json_option
@workspace_option
def list_tables(as_json: bool, workspace: Path | None) -> None:
    """Your tables, newest first."""
    legajo = open_legajo(workspace)
    print_list(
        legajo.reviews.list(),
        as_json,
        {
            "id": lambda one: one.id,
            "date": lambda one: legajo.local_time(one.created).date(),
            "collection": lambda one: one.collection,
            "documents": lambda one: one.documents,
            "columns": lambda one: "; ".join(one.columns),
            "cells": lambda one: f"{one.filled} of {one.cells}",
        },
        'You have no review tables. Try: legajo review --column "Notice period" --collection NAME',
    )


@review.command()
@table_argument
@output_option
@json_option
@workspace_option
def show(table: str, output: Path | None, as_json: bool, workspace: Path | None) -> None:
    """Print or export a table as it is stored."""
    _show(open_legajo(workspace).reviews.get(table), output, as_json)


@review.command()
@table_argument
@output_option
@yes_option
@json_option
@workspace_option
def resume(table: str, output: Path | None, yes: bool, as_json: bool, workspace: Path | None) -> None:
    """Fill the cells that are empty or out of date."""
    _fill(open_legajo(workspace).reviews, table, output, yes, as_json)


@review.command()
@table_argument
@column_option
@source_option
@output_option
@yes_option
@json_option
@workspace_option
def add(
    table: str,
    columns: tuple[str, ...],
    sources: tuple[str, ...],
    output: Path | None,
    yes: bool,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """Add columns or documents, and fill them."""
    if not (columns or sources):
        raise click.UsageError("Give a --column or a --source.")
    own = open_legajo(workspace).reviews
    own.add(table, columns, sources)
    _fill(own, table, output, yes, as_json)


@review.command()
@table_argument
@click.option("--column", metavar="QUESTION", help="Remove only this column.")
@workspace_option
def remove(table: str, column: str | None, workspace: Path | None) -> None:
    """Delete a table, or one of its columns."""
    own = open_legajo(workspace).reviews
    if column is None:
        own.delete(table)
        tell(f"Deleted review table {table}.")
    else:
        own.remove_column(table, column)
        tell("Removed the column.")


def _fill(own: "Reviews", table: str, output: Path | None, yes: bool, as_json: bool) -> None:
    cost = own.cost(table)
    note(f"Review table {table}. {cost.text}")
    if cost.calls and not yes and sys.stdin.isatty() and sys.stderr.isatty():
        click.confirm("Go ahead?", default=True, abort=True, err=True)
    if own.summary(table).is_filling:
        note("Another process is filling it, or has just died. Waiting for it.")
    with progress_bar() as bar:
        filled = own.fill(table, lambda done, total: bar("reading", done, total))
    _show(filled, output, as_json)
    if filled.failure:
        raise LegajoError(filled.failure)


def _show(table: "Review", output: Path | None, as_json: bool) -> None:
    from tools.citations.passages import describe
    from tools.reviews.export import as_text, to_excel
    from tools.reviews.numbering import numbered_together

    if output:
        write_file(output, to_excel(table))
    if as_json:
        print_json(table)
    elif output:
        tell(str(output))
    else:
        rows, evidence = numbered_together(table.rows)
        print_table(
            ["", *table.columns],
            ([table.name_of(row), *(as_text(one, table) for one in row.cells)] for row in rows),
        )
        for number, piece in enumerate(evidence, 1):
            heading = (piece.heading or "").split(" · ")[-1]
            tell(
                " · ".join(filter(None, [f"[{number}] {describe(piece, table.language)}", heading])), dim=True
            )
    if due := sum(one.status == "empty" or one.outdated for row in table.rows for one in row.cells):
        note(f"Cells that are empty or out of date: {due}. `legajo review resume {table.id}` fills them.")
