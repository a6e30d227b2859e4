"""Saving, running and exporting queries."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tools.errors import NotFound
from ui.cli.commands.threads import run_or_pass_on
from ui.cli.exports import write_spreadsheet
from ui.cli.options import json_option, open_legajo, print_json, print_table, printable, workspace_option

if TYPE_CHECKING:
    from graph.facade import Legajo
    from tools.result import SqlPart
    from tools.sql.saved import SavedQuery


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def queries(context: click.Context, /, **options: Any) -> None:
    """List, save, run or export queries."""
    run_or_pass_on(context, list_queries, options)


@queries.command("list")
@click.option("--database", metavar="NAME", help="Only this database's.")
@json_option
@workspace_option
def list_queries(database: str | None, as_json: bool, workspace: Path | None) -> None:
    """The saved queries, which answer their questions with no model."""
    found = open_legajo(workspace).databases.queries(database)
    if as_json:
        print_json([_saved(saved) for saved in found])
    elif found:
        rows = [(q.id, q.database, "everyone" if q.shared else "you", q.template.question) for q in found]
        print_table(["id", "database", "for", "question"], rows)
    else:
        click.echo("No saved queries yet. Save one with `legajo queries save` or `legajo queries approve`.")


@queries.command()
@click.argument("database")
@click.argument("question")
@click.argument("sql")
@json_option
@workspace_option
def save(database: str, question: str, sql: str, as_json: bool, workspace: Path | None) -> None:
    """Save SQL as the answer to QUESTION. Names, numbers and periods that both hold become blanks."""
    _report_saved(open_legajo(workspace).databases.save(database, question, sql), as_json)


@queries.command()
@click.argument("thread")
@click.option("--question", help="Save it under this question, in place of the one asked.")
@json_option
@workspace_option
def approve(thread: str, question: str | None, as_json: bool, workspace: Path | None) -> None:
    """Save the last query of a conversation."""
    legajo = open_legajo(workspace)
    _report_saved(legajo.databases.approve(_last_query(legajo, thread), question), as_json)


@queries.command()
@click.argument("query_id", metavar="ID")
@workspace_option
def remove(query_id: str, workspace: Path | None) -> None:
    """Remove a saved query."""
    open_legajo(workspace).databases.remove_query(query_id)
    click.echo(f"Removed {query_id}.")


@queries.command()
@click.argument("database")
@click.argument("sql")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="A .csv or .xlsx file to write."
)
@json_option
@workspace_option
def run(database: str, sql: str, output: Path | None, as_json: bool, workspace: Path | None) -> None:
    """Run a read-only query, and print or export its rows."""
    legajo = open_legajo(workspace)
    part = legajo.databases.run(database, sql)
    if output:
        _export(legajo, part, output)
    elif as_json:
        print_json(part)
    else:
        print_table(part.columns, part.rows)
        _report_cut(part)


@queries.command()
@click.argument("thread")
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@workspace_option
def export(thread: str, output: Path, workspace: Path | None) -> None:
    """Write the rows of a conversation's last query to a .csv or .xlsx file."""
    legajo = open_legajo(workspace)
    _export(legajo, _last_query(legajo, thread), output)


def _saved(saved: "SavedQuery") -> dict[str, object]:
    question = saved.template.question
    blanks = [question[blank.start : blank.end] for blank in saved.template.blanks]
    about = saved.model_dump(exclude={"template", "sources"})
    return about | {"question": question, "sql": saved.template.sql, "blanks": blanks}


def _report_saved(saved: "SavedQuery", as_json: bool) -> None:
    if as_json:
        return print_json(_saved(saved))
    question = saved.template.question
    for blank in reversed(saved.template.blanks):
        question = f"{question[: blank.start]}<{blank.kind}>{question[blank.end :]}"
    return click.echo(printable(f"Saved {saved.id}{'' if saved.shared else ', for you alone'}: {question}"))


def _last_query(legajo: "Legajo", thread: str) -> "SqlPart":
    for turn in reversed(legajo.threads.turns(thread)):
        if turn.result.sql and turn.result.sql.query:
            return turn.result.sql
    raise NotFound(f"The conversation {thread} has run no query.")


def _export(legajo: "Legajo", part: "SqlPart", output: Path) -> None:
    write_spreadsheet(output, lambda kind: legajo.databases.export(part, kind))
    click.echo(f"Wrote {len(part.rows)} rows to {output}.", err=True)
    _report_cut(part)


def _report_cut(part: "SqlPart") -> None:
    if part.truncated:
        click.echo(f"There are more rows: the result was cut at the limit of {len(part.rows)}.", err=True)


COMMANDS = [queries]
