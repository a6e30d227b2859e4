"""Registering forms, and reading what was submitted. They are filled with `legajo ask` or `legajo chat`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import (
    note,
    print_json,
    print_list,
    print_outcome,
    print_table,
    printable,
    tell,
    write_spreadsheet,
)

if TYPE_CHECKING:
    from legajo.forms import AddedForm


@listing_group("List and add forms, and see what was submitted.")
def forms(as_json: bool, workspace: Path | None) -> None:
    """The forms. Ask for one by its title to fill it in."""
    print_list(
        open_legajo(workspace).forms.list(),
        as_json,
        {
            "name": lambda form: form.name,
            "title": lambda form: form.title,
            "collection": lambda form: form.collection,
            "fields": lambda form: ", ".join(form.fields),
            "target": lambda form: form.target or "records",
        },
        "There are no forms. Add one with `legajo forms add FILE`.",
    )


@forms.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@click.option("--collection", metavar="NAME", help="Whose readers may fill it.")
@click.option("--name", help="By default, its x-name, or else its file's name.")
@workspace_option
@json_option
def add(
    files: tuple[Path, ...], collection: str | None, name: str | None, workspace: Path | None, as_json: bool
) -> None:
    """Register a form: a JSON Schema, as JSON or YAML.

    One with the same name is replaced, and stays in its collection. A terminal asks first if their titles
    differ.
    """
    if name and len(files) > 1:
        raise click.UsageError("--name takes a single FILE.")
    from legajo.forms import read_definition

    legajo = open_legajo(workspace)
    for file in files:
        data = read_definition(file)
        if sys.stdin.isatty() and (earlier := legajo.forms.would_replace(file.name, data, name)):
            title = legajo.forms.title_in(file.name, data, name)
            if title != earlier.title:
                note(f"There is a form called {earlier.name} ({earlier.title}). --name keeps both.")
                click.confirm(printable(f"Replace it with {title}?"), abort=True, err=True)
        form = legajo.forms.upload(file.name, data, collection, name)
        target = form.target or "this workspace's records"
        print_outcome(form, as_json, f"{_what_was_done(form)} It submits to {target}.")


def _what_was_done(form: "AddedForm") -> str:
    if not (earlier := form.replaced):
        return f"Added the form {form.name} ({form.title})."
    was = f", which was {earlier.title}" if earlier.title != form.title else ""
    place = "stays in" if earlier.collection == form.collection else f"moved from {earlier.collection} to"
    return f"Replaced the form {form.name} ({form.title}{was}). It {place} the collection {form.collection}."


@forms.command()
@click.argument("name")
@workspace_option
@json_option
def show(name: str, workspace: Path | None, as_json: bool) -> None:
    """Print a form's definition. It can be edited, and added again."""
    import yaml

    definition = open_legajo(workspace).forms.definition(name)
    if as_json:
        print_json(definition)
    else:
        click.echo(yaml.safe_dump(definition, allow_unicode=True, sort_keys=False), nl=False)


@forms.command()
@click.argument("name")
@workspace_option
def remove(name: str, workspace: Path | None) -> None:
    """Remove a form and its unfinished drafts. Its records stay."""
    open_legajo(workspace).forms.remove(name)
    tell(f"Removed the form {name}.")


@forms.command()
@click.argument("name")
@click.option(
    "--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="Export to .csv or .xlsx."
)
@workspace_option
@json_option
def records(name: str, output: Path | None, workspace: Path | None, as_json: bool) -> None:
    """List or export what has been submitted with a form."""
    legajo = open_legajo(workspace)
    if output:
        write_spreadsheet(output, lambda kind: legajo.forms.export(name, kind))
        note(f"Wrote {output}.")
        return
    found = legajo.forms.records(name)
    if as_json:
        print_json([dict(zip(found.columns, row, strict=True)) for row in found.rows])
    elif found.rows:
        print_table(found.columns, found.rows)
    else:
        tell(f"Nothing has been submitted with {name} yet.")


@forms.command()
@click.argument("name", required=False)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    metavar="N",
    help="How many of the latest.",
)
@workspace_option
@json_option
def submissions(name: str | None, limit: int, workspace: Path | None, as_json: bool) -> None:
    """List the latest submissions, with their status."""
    legajo = open_legajo(workspace)
    print_list(
        legajo.forms.submissions(name, limit),
        as_json,
        {
            "reference": lambda sent: sent.reference,
            "form": lambda sent: sent.form,
            "confirmed by": lambda sent: sent.user,
            "at": lambda sent: f"{legajo.local_time(sent.confirmed):%Y-%m-%d %H:%M}",
            "status": lambda sent: sent.status,
            "attempts": lambda sent: sent.attempts,
            "receipt or problem": lambda sent: sent.receipt or sent.problem,
        },
        f"Nothing has been submitted with {name or 'any form'}. `legajo forms` lists the forms.",
    )


@forms.command()
@workspace_option
def send(workspace: Path | None) -> None:
    """Send the queued submissions that are due. The app and the server do this by themselves."""
    attempts = open_legajo(workspace).forms.send_due()
    tell(f"Attempts made: {attempts}. `legajo forms submissions` shows how each stands.")
