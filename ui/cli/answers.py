"""Printing a result, and the trace that leads to it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from graph.transcript import with_citations
from tools.result import Result
from tools.trace import TraceEvent
from ui.cli.options import printable

DRAFT_LINES = 12


def print_result(result: Result) -> None:
    """Markdown: drawn on a terminal, and as it is in a pipe."""
    text = printable(with_citations(result))
    if not sys.stdout.isatty():
        click.echo(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # Without hyperlinks, a link shows where it really goes.
    Console().print(Markdown(text, hyperlinks=False))


@contextmanager
def progress(trace: bool) -> Iterator[Callable[[TraceEvent], None] | None]:
    """On standard error: every step if `trace`, or on a terminal the latest step and the draft so far."""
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


def _print_step(event: TraceEvent) -> None:
    if event.kind == "step":
        click.secho(step_line(event), dim=True, err=True)


def step_line(event: TraceEvent) -> str:
    return printable(f"{event.seconds:6.2f}s {event.agent:<10} {event.text}")
