"""`legajo backup` and `legajo restore`."""

import time
from pathlib import Path

import click

from ui.cli.options import json_option, open_legajo, workspace_option
from ui.cli.printing import print_outcome


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=Path())
@json_option
@workspace_option
def backup(file: Path, as_json: bool, workspace: Path | None) -> None:
    """Save the whole workspace in one file.

    If FILE is a folder, or is left out, the file is named after the time. Servers may keep running.
    """
    if file.is_dir():
        file /= time.strftime("legajo-%Y%m%d-%H%M%S.zip")
    contents = open_legajo(workspace).backups.create(file)
    saved = f"Saved {contents} in {file}. It is not encrypted."
    print_outcome({"file": file, **dict(contents)}, as_json, saved)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace all that the workspace holds now.")
@json_option
@workspace_option
def restore(file: Path, replace: bool, as_json: bool, workspace: Path | None) -> None:
    """Bring the workspace back from a backup. Servers may keep running."""
    contents = open_legajo(workspace).backups.restore(file, replace)
    print_outcome(contents, as_json, f"Restored {contents}.")
