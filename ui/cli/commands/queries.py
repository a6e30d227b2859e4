"""Saving, running and exporting queries."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tools.errors import NotFound
from tools.messages import EnglishText
from tools.text.spreadsheet import as_meant
from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_list, print_outcome, print_table, tell, write_spreadsheet

if TYPE_CHECKING:
    from legajo import Legajo
    from tools.result import SqlPart
    from tools.sql.saved.store import SavedQuery


@listing_group("List, save, run and export queries.")
@click.option("--database", "only", metavar="NAME", help="List only this database's.")
def queries(only: str | None, as_json: bool, workspace: Path | None) -> None:
    """The saved queries, which answer with no language model."""
    print_list(
        open_legajo(workspace).databases.queries(only),
        as_json,
        {
            "id": lambda query: query.id,
            "database": lambda query: query.database,
            "for": lambda query: "everyone" if query.shared else "you",
            "question": lambda query: query.template.question,
        },
        "There are no saved queries yet. Save one with `legajo queries save` or `legajo queries approve`.",
        _saved,
    )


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
    """Save a thread's last query."""
    legajo = open_legajo(workspace)
    _report_saved(legajo.databases.approve(_last_query(legajo, thread), question), as_json)


@queries.command()
@click.argument("query_id", metavar="ID")
@workspace_option
def remove(query_id: str, workspace: Path | None) -> None:
    """Remove a saved query."""
    open_legajo(workspace).databases.remove_query(query_id)
    tell(f"Removed {query_id}.")


@queries.command()
@click.argument("database")
@click.argument("sql")
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A .csv or .xlsx file to write."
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
        print_table(part.columns, ([*map(as_meant, row)] for row in part.rows))
        _report_cut(part)


@queries.command()
@click.argument("thread")
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@workspace_option
def export(thread: str, output: Path, workspace: Path | None) -> None:
    """Write the rows of a thread's last query to a file. OUTPUT ends in .csv or .xlsx."""
    legajo = open_legajo(workspace)
    _export(legajo, _last_query(legajo, thread), output)


def _saved(saved: "SavedQuery") -> dict[str, object]:
    question = saved.template.question
    blanks = [question[blank.start : blank.end] for blank in saved.template.blanks]
    about = saved.model_dump(exclude={"template", "sources"})
    return about | {"question": question, "sql": saved.template.sql, "blanks": blanks}


def _report_saved(saved: "SavedQuery", as_json: bool) -> None:
    question = saved.template.question
    for blank in reversed(saved.template.blanks):
        question = f"{question[: blank.start]}<{blank.kind}>{question[blank.end :]}"
    whose = "" if saved.shared else ", for you alone"
    print_outcome(_saved(saved), as_json, f"Saved {saved.id}{whose}: {question}")


def _last_query(legajo: "Legajo", thread: str) -> "SqlPart":
    for turn in reversed(legajo.threads.turns(thread)):
        if turn.result.sql and turn.result.sql.query:
            return turn.result.sql
    raise NotFound(EnglishText(f"Thread {thread} has run no query. `legajo threads` lists the others."))


def _export(legajo: "Legajo", part: "SqlPart", output: Path) -> None:
    write_spreadsheet(output, lambda kind: legajo.databases.export(part, kind))
    note(f"Wrote {len(part.rows)} rows to {output}.")
    _report_cut(part)


def _report_cut(part: "SqlPart") -> None:
    if part.truncated:
        note(f"There are more rows: the result was cut at the limit of {len(part.rows)}.")
