"""`legajo connectors` and `legajo sync`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli.options import json_option, listing_group, open_legajo, pass_on, workspace_option
from ui.cli.printing import note, print_json, print_list, print_outcome, tell
from ui.cli.progress import progress_bar

if TYPE_CHECKING:
    from tools.connectors.registry import ConnectorState

Command = Callable[..., None]
MOST_LISTED = 10


def named(command: Command) -> Command:
    return click.argument("name")(json_option(workspace_option(command)))


def adding_options(command: Command) -> Command:
    """What every kind's `add` takes: `name`, `prune`, `as_json` and `workspace`."""
    name = click.option("--name", metavar="NAME", help="What to call the connector.")
    prune = click.option(
        "--prune", is_flag=True, help="Erase what disappears, instead of marking it missing."
    )
    return name(prune(json_option(workspace_option(command))))


def print_added(added: "ConnectorState", as_json: bool) -> None:
    told = f"Added the connector {added.name}. `legajo sync` reads it, or a running app or server will."
    print_outcome(added, as_json, told)


@listing_group("Keep in step with folders and mailboxes.")
def connectors(as_json: bool, workspace: Path | None) -> None:
    """List the connectors, with their state."""
    legajo = open_legajo(workspace)
    found = legajo.connectors.list()
    print_list(
        found,
        as_json,
        {
            "name": lambda one: one.name,
            "kind": lambda one: one.kind,
            "place": lambda one: one.place,
            "state": lambda one: one.state + ", pruning" * one.prune,
            "last run": lambda one: one.last_run and f"{legajo.local_time(one.last_run):%Y-%m-%d %H:%M}",
            "items": lambda one: one.items,
            "waiting": lambda one: one.waiting or None,
            "missing": lambda one: one.missing or None,
            "unreadable": lambda one: len(one.failed) or None,
        },
        "There are no connectors yet. Add one with `legajo connectors add folder PATH`.",
    )
    for one in () if as_json else found:
        note(*[f"{one.name}: {one.failure}"] * bool(one.failure))
        _note_unreadable(one)


def _note_unreadable(connector: "ConnectorState") -> None:
    note(*(f"{connector.name}: {failure.reason}" for failure in connector.failed[:MOST_LISTED]))
    if (more := len(connector.failed) - MOST_LISTED) > 0:
        note(f"{connector.name}: {more:,} more could not be read. `legajo connectors --json` lists them all.")


@connectors.group()
@json_option
@workspace_option
def add(as_json: bool, workspace: Path | None) -> None:
    """Add a folder or a mailbox."""
    pass_on(as_json=as_json, workspace=workspace)


@add.command()
@click.argument("path", type=click.Path(path_type=Path, readable=False))
@click.option("--collection", metavar="NAME", help="Where its files go: a client, a matter or a department.")
@click.option("--per-folder", is_flag=True, help="Make a collection of each folder inside it.")
@adding_options
def folder(path: Path, as_json: bool, workspace: Path | None, **options: Any) -> None:
    """Keep in step with a folder on this machine, such as one of OneDrive, Dropbox or Google Drive."""
    print_added(open_legajo(workspace).connectors.add_folder(path, **options), as_json)


@connectors.command()
@named
def pause(name: str, as_json: bool, workspace: Path | None) -> None:
    """Stop syncing a connector, until it is resumed."""
    changed = open_legajo(workspace).connectors.change(name, paused=True)
    print_outcome(changed, as_json, f"Paused {changed.name}.")


@connectors.command()
@named
def resume(name: str, as_json: bool, workspace: Path | None) -> None:
    """Sync a paused connector again."""
    changed = open_legajo(workspace).connectors.change(name, paused=False)
    print_outcome(changed, as_json, f"Resumed {changed.name}.")


@connectors.command("set")
@click.option("--prune/--no-prune", default=None, help="Erase what disappears, or only mark it missing.")
@named
def set_options(name: str, prune: bool | None, as_json: bool, workspace: Path | None) -> None:
    """Turn a connector's pruning on or off."""
    if prune is None:
        raise click.UsageError("Give --prune or --no-prune.")
    changed = open_legajo(workspace).connectors.change(name, prune=prune)
    what = "erased, from the next sync" if prune else "only marked as missing"
    print_outcome(changed, as_json, f"What is gone from {changed.name} is {what}.")


@connectors.command()
@named
def remove(name: str, as_json: bool, workspace: Path | None) -> None:
    """Remove a connector. The sources that it brought in stay."""
    removed = open_legajo(workspace).connectors.remove(name)
    print_outcome({"removed": removed}, as_json, f"Removed the connector {removed}. Its sources stay.")


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@json_option
@workspace_option
def sync(names: tuple[str, ...], as_json: bool, workspace: Path | None) -> None:
    """Bring every connector up to date, once. A running app or server does it by itself."""
    with progress_bar() as progress:
        done = open_legajo(workspace).connectors.sync(names, progress)
    for one in done:
        note(*(f"{one.name}: {failure.reason}" for failure in one.failed[:MOST_LISTED]))
        counts = {"missing": one.missing, "erased": one.erased, "waiting": one.waiting}
        counts["unreadable"] = len(one.failed)
        told = [f"{one.added:,} added", f"{one.updated:,} updated"]
        told += [f"{count:,} {what}" for what, count in counts.items() if count]
        if not as_json and (not one.failure or one.added or one.updated or any(counts.values())):
            tell(f"{one.name}: {', '.join(told)}.")
        note(*[f"{one.name}: {one.failure}"] * bool(one.failure))
    if as_json:
        print_json(done)
    elif not done:
        tell("There is no connector to sync. `legajo connectors` lists them, and adds one.")
    if any(one.failure for one in done):
        raise SystemExit(1)
