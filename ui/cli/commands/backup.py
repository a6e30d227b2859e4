"""`legajo backup` and `legajo restore`."""

import time
from pathlib import Path

import click

from ui.cli.options import json_option, open_legajo, print_json, workspace_option


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=Path())
@json_option
@workspace_option
def backup(file: Path, as_json: bool, workspace: Path | None) -> None:
    """Save the whole workspace in FILE, or in a dated file in a folder. Servers may keep running."""
    if file.is_dir():
        file /= time.strftime("legajo-%Y%m%d-%H%M%S.zip")
    contents = open_legajo(workspace).backups.create(file)
    if as_json:
        print_json({"file": file, **dict(contents)})
    else:
        click.echo(f"Saved {contents} in {file}. It is not encrypted.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace all that the workspace holds now.")
@json_option
@workspace_option
def restore(file: Path, replace: bool, as_json: bool, workspace: Path | None) -> None:
    """Make the workspace what it was when FILE was saved. Servers may keep running."""
    contents = open_legajo(workspace).backups.restore(file, replace)
    if as_json:
        print_json(contents)
    else:
        click.echo(f"Restored {contents}.")


COMMANDS = [backup, restore]
