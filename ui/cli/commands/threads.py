"""`legajo threads` and `legajo feedback`."""

from pathlib import Path
from typing import IO, Any

import click

from ui.cli.options import json_option, open_legajo, print_json, print_table, printable, workspace_option


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def threads(context: click.Context, /, **options: Any) -> None:
    """List, show, export and delete your conversations with the assistant."""
    run_or_pass_on(context, list_threads, options)


def run_or_pass_on(context: click.Context, default: click.Command, options: dict[str, Any]) -> None:
    """A group's options go to its subcommand, or to `default` when none is named."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: options}
    else:
        context.invoke(default, **options)


@threads.command("list")
@json_option
@workspace_option
def list_threads(as_json: bool, workspace: Path | None) -> None:
    """Your threads, latest first."""
    legajo = open_legajo(workspace)
    found = legajo.threads.list(limit=None)
    if as_json:
        print_json(found)
    elif not found:
        click.echo("You have no threads yet. `legajo ask` or `legajo chat` starts one.")
    else:
        local = legajo.services.local_time
        print_table(
            ["id", "last used", "turns", "pinned to", "title"],
            ([t.id, f"{local(t.updated):%Y-%m-%d %H:%M}", t.turns, t.collection, t.title] for t in found),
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
    from ui.cli.answers import print_result, step_line

    legajo = open_legajo(workspace)
    turns = legajo.threads.turns(legajo.threads.get(thread).id)
    if as_json:
        print_json(turns)
        return
    for turn in turns:
        click.secho(printable(f"> {turn.message}"), bold=True)
        click.secho(f"{legajo.services.local_time(turn.at):%Y-%m-%d %H:%M} · {turn.id}", dim=True)
        for event in turn.trace if trace else ():
            click.secho(step_line(event), dim=True)
        click.echo()
        print_result(turn.result)
        click.echo()


@threads.command()
@click.argument("thread")
@click.option("--output", "-o", type=click.File("wb"), default="-", help="By default, standard output.")
@json_option
@workspace_option
def export(thread: str, output: IO[bytes], as_json: bool, workspace: Path | None) -> None:
    """A thread as Markdown with its citations, or as JSON with its evidence and traces."""
    text = open_legajo(workspace).threads.export(thread, "json" if as_json else "markdown")
    output.write(printable(text).encode())


@threads.command()
@click.argument("thread")
@click.argument("name")
@workspace_option
def rename(thread: str, name: str, workspace: Path | None) -> None:
    """Give a thread a title."""
    open_legajo(workspace).threads.rename(thread, name)


@threads.command()
@click.argument("ids", nargs=-1, required=True, metavar="THREAD...")
@workspace_option
def delete(ids: tuple[str, ...], workspace: Path | None) -> None:
    """Erase threads, with their turns and feedback."""
    own = open_legajo(workspace).threads
    for thread in [own.get(thread) for thread in dict.fromkeys(ids)]:
        own.delete(thread.id)
        click.echo(printable(f"Deleted {thread.id}: {thread.title}"))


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
    from tools.errors import NotFound

    if export == (helpful is not None or bool(agent or correction)):
        raise click.UsageError("Give --good, --bad, --agent or --correction; or --export alone.")
    own = open_legajo(workspace).threads
    if export:
        for case in own.cases():
            print_json(case)
        return
    turn = turn or next((latest.id for latest in own.activity(limit=1)), None)
    if turn is None:
        raise NotFound("There is no answer to rate yet. Ask something first.")
    own.rate(turn, helpful, agent, correction)
    click.echo(f"Noted for turn {turn}.")


COMMANDS = [threads, feedback]
