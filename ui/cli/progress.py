"""Progress on standard error: the bar of an import, and the state of a move to another embedder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tools.errors import LegajoError
from ui.cli.printing import note

if TYPE_CHECKING:
    from legajo import Legajo
    from tools.library.report import Progress


def advance_move(legajo: "Legajo") -> None:
    """After an answer, spend a few seconds on any move to another embedder.

    The answer stands, so neither a failure nor Ctrl-C changes the exit status.
    """
    try:
        with suppress(KeyboardInterrupt):
            if left := legajo.sources.advance_move():
                note(f"Moving to the embedder {left.new}: {left.percent}%. `legajo reindex` finishes it now.")
    except LegajoError as error:
        note(f"The move to another embedder goes on later. {error}")


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage.title(), completed=done, total=total
        )
