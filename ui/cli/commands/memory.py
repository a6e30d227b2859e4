"""`legajo memory`."""

from pathlib import Path
from typing import Any

import click

from ui.cli.commands.threads import run_or_pass_on
from ui.cli.options import json_option, open_legajo, print_json, print_table, workspace_option


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def memory(context: click.Context, /, **options: Any) -> None:
    """List, add and erase what the assistant remembers for you in every thread."""
    run_or_pass_on(context, list_notes, options)


@memory.command("list")
@json_option
@workspace_option
def list_notes(as_json: bool, workspace: Path | None) -> None:
    """Your notes, oldest first."""
    notes = open_legajo(workspace).memory.list()
    if as_json:
        print_json(notes)
    elif notes:
        print_table(["id", "note"], ([note.id, note.text] for note in notes))
    else:
        click.echo('Nothing is remembered yet. Try `legajo memory add "my fiscal year ends in June"`.')


@memory.command()
@click.argument("text", nargs=-1, required=True)
@json_option
@workspace_option
def add(text: tuple[str, ...], as_json: bool, workspace: Path | None) -> None:
    """Remember something."""
    note = open_legajo(workspace).memory.add(" ".join(text))
    if as_json:
        print_json(note)
    else:
        click.echo(f"Remembered as {note.id}.")


@memory.command()
@click.argument("notes", nargs=-1, metavar="ID...")
@click.option("--all", "everything", is_flag=True, help="Erase every note.")
@workspace_option
def erase(notes: tuple[str, ...], everything: bool, workspace: Path | None) -> None:
    """Forget notes."""
    if bool(notes) == everything:
        raise click.UsageError("Give the notes' ids, or --all.")
    own = open_legajo(workspace).memory
    if everything:
        own.clear()
    for note in notes:
        own.erase(note)
    click.echo("Erased.")


COMMANDS = [memory]
