"""`legajo threads` and `legajo feedback`."""

import shlex
from pathlib import Path
from typing import IO

import click

from tools.errors import NotFound
from tools.messages import EnglishText
from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_list, printable, tell


@listing_group("List, show, export and delete your threads.")
def threads(as_json: bool, workspace: Path | None) -> None:
    """Your talks with the assistant, latest first."""
    legajo = open_legajo(workspace)
    print_list(
        legajo.threads.list(limit=None),
        as_json,
        {
            "id": lambda thread: thread.id,
            "last used": lambda thread: f"{legajo.local_time(thread.updated):%Y-%m-%d %H:%M}",
            "turns": lambda thread: thread.turns,
            "pinned to": lambda thread: thread.collection,
            "title": lambda thread: thread.title,
        },
        "You have no threads yet. `legajo ask` or `legajo chat` starts one.",
    )


@threads.command()
@click.argument("thread", required=False)
@click.option("--collection", metavar="NAME", help="Pin it: every question looks only in this collection.")
@workspace_option
def new(thread: str | None, collection: str | None, workspace: Path | None) -> None:
    """Start a thread, and print its id."""
    click.echo(open_legajo(workspace).threads.start(collection, thread))


@threads.command()
@click.argument("thread")
@click.option("--trace", is_flag=True, help="Print each turn's steps too.")
@json_option
@workspace_option
def show(thread: str, trace: bool, as_json: bool, workspace: Path | None) -> None:
    """A thread's questions and answers."""
    from tools.task import BUTTONS
    from ui.cli.answers import continue_command, print_result, step_line

    legajo = open_legajo(workspace)
    described = legajo.threads.get(thread)
    turns = legajo.threads.turns(thread)
    if as_json:
        print_json(turns)
    for turn in () if as_json else turns:
        tell(f"> {turn.message or '…'}", bold=True)
        tell(f"{legajo.local_time(turn.at):%Y-%m-%d %H:%M} · {turn.id}", dim=True)
        if filters := legajo.threads.filters_in_words(turn.result):
            tell(filters, dim=True)
        for event in turn.trace if trace else ():
            tell(step_line(event), dim=True)
        click.echo()
        print_result(turn.result)
        click.echo()
    if message := described.unanswered:
        show_it = note if as_json else tell
        show_it(f"> {message}")
        if described.running:
            show_it("It is being answered.")
        elif message in BUTTONS.values():
            show_it("Legajo was stopped before it answered that button. Press it again in the app.")
        else:
            again = f"{continue_command('ask', shlex.quote(thread))} -- {shlex.quote(message)}"
            show_it(f"Legajo was stopped before it answered. To send it again:\n{again}")


@threads.command()
@click.argument("thread")
@click.option("--output", "-o", type=click.File("wb"), default="-", help="By default, standard output.")
@json_option
@workspace_option
def export(thread: str, output: IO[bytes], as_json: bool, workspace: Path | None) -> None:
    """Write a thread out. Markdown has its citations, and JSON its evidence and traces."""
    text = open_legajo(workspace).threads.export(thread, "json" if as_json else "markdown")
    output.write(printable(text).encode())


@threads.command()
@click.argument("thread")
@click.argument("name")
@workspace_option
def rename(thread: str, name: str, workspace: Path | None) -> None:
    """Give a thread a title."""
    open_legajo(workspace).threads.rename(thread, name)
    tell(f"Renamed {thread}.")


@threads.command()
@click.argument("ids", nargs=-1, required=True, metavar="THREAD...")
@workspace_option
def delete(ids: tuple[str, ...], workspace: Path | None) -> None:
    """Erase threads, with their turns and feedback."""
    own = open_legajo(workspace).threads
    for thread in [own.get(thread) for thread in dict.fromkeys(ids)]:
        own.delete(thread.id)
        tell(f"Deleted {thread.id}: {thread.title}")


@click.command()
@click.argument("turn", required=False)
@click.option("--good/--bad", "helpful", default=None, help="Thumbs up or down.")
@click.option("--agent", metavar="NAME", help="Who should have answered. Similar messages will go there.")
@click.option("--correction", metavar="TEXT", help="The right answer. It never becomes evidence.")
@click.option("--export", is_flag=True, help="Print your rated turns as evaluation cases, in JSON Lines.")
@workspace_option
def feedback(
    turn: str | None,
    helpful: bool | None,
    agent: str | None,
    correction: str | None,
    export: bool,
    workspace: Path | None,
) -> None:
    """Rate or correct an answer: TURN, or else your latest."""
    if export == (helpful is not None or bool(agent or correction)):
        raise click.UsageError("Give --good, --bad, --agent or --correction; or --export alone.")
    own = open_legajo(workspace).threads
    if export:
        for case in own.cases():
            print_json(case)
        return
    turn = turn or next((latest.id for latest in own.activity(limit=1)), None)
    if turn is None:
        raise NotFound(EnglishText("There is no answer to rate yet. Ask something first."))
    own.rate(turn, helpful, agent, correction)
    tell(f"Noted for turn {turn}.")
