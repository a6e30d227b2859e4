"""A command's share of a move to another embedder, once its answer is printed."""

from contextlib import suppress
from typing import TYPE_CHECKING

from tools.errors import LegajoError
from ui.cli.printing import note

if TYPE_CHECKING:
    from legajo import Legajo


def advance_move(legajo: "Legajo") -> None:
    """The answer stands, so neither a failure nor Ctrl-C changes the exit status."""
    try:
        with suppress(KeyboardInterrupt):
            if left := legajo.sources.advance_move():
                note(f"Moving to the embedder {left.new}: {left.percent}%. `legajo reindex` finishes it now.")
    except LegajoError as error:
        note(f"The move to another embedder goes on later. {error}")
