"""Registering forms, and reading what was submitted. They are filled with `legajo ask` or `legajo chat`."""

from pathlib import Path

import click

from ui.cli.exports import write_spreadsheet
from ui.cli.options import json_option, open_legajo, print_json, print_table, printable, workspace_option


@click.group()
def forms() -> None:
    """Add forms, and see their records and submissions."""


@forms.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@click.option("--collection", metavar="NAME", help="Whose readers may fill it.")
@click.option("--name", help="By default, its x-name, or else its file's name.")
@workspace_option
@json_option
def add(
    files: tuple[Path, ...], collection: str | None, name: str | None, workspace: Path | None, as_json: bool
) -> None:
    """Register a form: a JSON Schema, as JSON or YAML. One with the same name is replaced."""
    if name and len(files) > 1:
        raise click.UsageError("--name takes a single FILE.")
    legajo = open_legajo(workspace)
    for file in files:
        form = legajo.forms.add(file, collection, name)
        if as_json:
            print_json(form)
        else:
            target = form.target or "this workspace's records"
            click.echo(printable(f"Added the form {form.name} ({form.title}). It submits to {target}."))


@forms.command("list")
@workspace_option
@json_option
def list_forms(workspace: Path | None, as_json: bool) -> None:
    """List the forms."""
    found = open_legajo(workspace).forms.list()
    if as_json:
        print_json(found)
    elif not found:
        click.echo("There are no forms. Add one with `legajo forms add FILE`.")
    else:
        rows = [(f.name, f.title, f.collection, ", ".join(f.fields), f.target or "records") for f in found]
        print_table(["name", "title", "collection", "fields", "target"], rows)


@forms.command()
@click.argument("name")
@workspace_option
@json_option
def show(name: str, workspace: Path | None, as_json: bool) -> None:
    """Print a form's definition, ready to be edited and added again."""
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
    click.echo(f"Removed the form {name}.")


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
        click.echo(f"Wrote {output}.", err=True)
        return
    found = legajo.forms.records(name)
    if as_json:
        print_json([dict(zip(found.columns, row, strict=True)) for row in found.rows])
    else:
        print_table(found.columns, found.rows)


@forms.command()
@click.argument("name", required=False)
@click.option(
    "--limit", type=click.IntRange(1), default=50, show_default=True, help="How many of the latest."
)
@workspace_option
@json_option
def submissions(name: str | None, limit: int, workspace: Path | None, as_json: bool) -> None:
    """List confirmed submissions with their status, the latest first."""
    legajo = open_legajo(workspace)
    found = legajo.forms.submissions(name, limit)
    if as_json:
        print_json(found)
        return
    local = legajo.services.local_time
    print_table(
        ["reference", "form", "confirmed by", "at", "status", "attempts", "receipt or problem"],
        [
            (
                s.reference,
                s.form,
                s.user,
                f"{local(s.confirmed):%Y-%m-%d %H:%M}",
                s.status,
                s.attempts,
                s.receipt or s.problem,
            )
            for s in found
        ],
    )


@forms.command()
@workspace_option
def send(workspace: Path | None) -> None:
    """Send the queued submissions that are due. The UI and the server do this by themselves."""
    attempts = open_legajo(workspace).forms.send_due()
    click.echo(f"Attempts made: {attempts}. `legajo forms submissions` shows how each stands.")


COMMANDS = [forms]
