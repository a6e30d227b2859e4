"""Drawing the graph for a user. The last few pictures are kept, as a click redraws a screen thrice."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from tools.context.arrays.view import EVERY_VERSION, View
from tools.context.links.pictures import Picture, Pictures
from tools.context.tuning import GraphSettings
from tools.result import Evidence, Window
from tools.scope import Scope
from tools.task import Filters

if TYPE_CHECKING:
    from tools.services import Services

T = TypeVar("T")

MOST_KEPT = 16


class Gallery:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._kept: dict[str, Any] = {}

    def drawn(
        self, draw: Callable[..., T], scope: Scope, window: Window | None, filters: Filters | None, *more: str
    ) -> T | None:
        """`draw` is a method of `Pictures`. None if the workspace is empty."""
        settings = self._services.workspace.preferences.get(GraphSettings)
        with self._services.retriever.corpus() as corpus:
            if not len(corpus):
                return None
            key = repr((draw, corpus.revision, sorted(scope.readable), settings, window, filters, more))
            if key not in self._kept:
                view = View(corpus, scope, filters or Filters())
                if window:
                    view.rows &= view.dated_in(window)
                self._kept = dict([*self._kept.items()][-MOST_KEPT:])
                self._kept[key] = draw(Pictures(view, settings), *more)
            return cast(T, self._kept[key])

    def answer_tree(self, question: str, evidence: Sequence[Evidence], scope: Scope) -> Picture:
        stored = [piece for piece in evidence if piece.collection in scope.readable]
        with self._services.retriever.corpus() as corpus:
            if not len(corpus):
                return Picture()
            view = View(corpus, scope, Filters(), EVERY_VERSION)
            return Pictures(view, GraphSettings()).answer_tree(question, stored)
