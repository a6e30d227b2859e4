"""`legajo memory`."""

from pathlib import Path

import click

from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import print_list, print_outcome, tell


@listing_group("List, add and erase what is remembered for you.")
def memory(as_json: bool, workspace: Path | None) -> None:
    """Your notes, oldest first. They count in every thread."""
    print_list(
        open_legajo(workspace).memory.list(),
        as_json,
        {"id": lambda note: note.id, "note": lambda note: note.text},
        'Nothing is remembered yet. Try `legajo memory add "my fiscal year ends in June"`.',
    )


@memory.command()
@click.argument("text", nargs=-1, required=True)
@json_option
@workspace_option
def add(text: tuple[str, ...], as_json: bool, workspace: Path | None) -> None:
    """Remember something."""
    note = open_legajo(workspace).memory.add(" ".join(text))
    print_outcome(note, as_json, f"Remembered as {note.id}.")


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
    tell("Erased.")
