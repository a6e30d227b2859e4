"""Printing a result, and the trace that leads to it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from legajo.transcript import with_citations
from tools.errors import EnglishError
from tools.messages import say
from tools.result import Result
from tools.turn import TraceEvent
from ui.cli.printing import note, print_json, printable

DRAFT_LINES = 12


def print_answer(result: Result, as_json: bool) -> None:
    """Print a result as a command's whole output. A failed result makes the command fail."""
    if as_json:
        print_json(result)
    if result.failed:
        raise EnglishError(f"{result.answer} {_commands(result)}".strip())
    if not as_json:
        print_result(result)
        if result.draft:
            note(
                f"\nThe draft and its warnings: legajo drafts show {result.draft.id}",
                dim=True,
            )
        if result.pending and result.thread:
            note(f'\n{continue_command("ask", result.thread)} "..."', dim=True)


def continue_command(command: str, thread: str) -> str:
    """The command that continues a thread, in the workspace that this one was given."""
    workspace = click.get_current_context().params.get("workspace")
    return f"legajo {command} --thread {thread}" + (f' --workspace "{workspace}"' if workspace else "")


def print_result(result: Result) -> None:
    """Print an answer's Markdown: rendered on a terminal, and as it is in a pipe."""
    text = printable(f"{with_citations(result)}\n\n{_commands(result)}".rstrip())
    if not sys.stdout.isatty():
        click.echo(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # Without hyperlinks, a link shows where it really goes.
    Console().print(Markdown(text, hyperlinks=False))


@contextmanager
def progress(trace: bool) -> Iterator[Callable[[TraceEvent], None] | None]:
    """Yield an `on_event` that reports on standard error.

    It prints every step if `trace`. Otherwise a terminal shows the latest step or the draft so far.
    """
    if trace:
        yield _print_step
        return
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.text import Text

    draft = ""
    with Console(stderr=True).status("") as status:

        def show(event: TraceEvent) -> None:
            nonlocal draft
            draft = draft + event.text if event.kind == "token" else ""
            latest = "\n".join(draft.splitlines()[-DRAFT_LINES:]) or event.text
            status.update(Text(printable(latest), style="dim"))

        yield show


def step_line(event: TraceEvent) -> str:
    return f"{event.seconds:6.2f}s {event.agent:<10} {event.text}"


def _commands(result: Result) -> str:
    """A line with the commands that match the answer's advice, which speaks of the app's screens."""
    listed = ", ".join(f"`{command}`" for command in result.commands)
    return listed and say(
        result.language or "en", "`legajo ui` opens the app. From the command line: {listed}.", listed=listed
    )


def _print_step(event: TraceEvent) -> None:
    if event.kind == "step":
        note(step_line(event), dim=True)
