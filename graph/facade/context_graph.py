"""Views of the context graph, of what the user may read."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from graph.facade.base import Operations
from tools.context.arrays.view import View
from tools.context.links.pictures import Picture, Pictures, Statistics
from tools.context.tuning import GraphSettings
from tools.result import Evidence, Window
from tools.task import Filters

T = TypeVar("T")


class ContextGraph(Operations):
    def by_source(self, window: Window | None = None, filters: Filters | None = None) -> Picture:
        return self._draw(lambda pictures, _: pictures.sources(), window, filters) or Picture()

    def fragments(self, window: Window | None = None, filters: Filters | None = None) -> Picture:
        return self._draw(lambda pictures, _: pictures.fragments(), window, filters) or Picture()

    def of_source(self, source_id: str, window: Window | None = None) -> Picture:
        """One source's fragments, and those that they are joined to."""

        def draw(pictures: Pictures, view: View) -> Picture:
            corpus = view.corpus
            own = view.rows & np.isin(corpus.wholes.of, corpus.of_source.get(source_id, []))
            return pictures.neighbourhood(np.flatnonzero(own[corpus.fragments.starts]).tolist())

        return self._draw(draw, window) or Picture()

    def statistics(self, window: Window | None = None, filters: Filters | None = None) -> Statistics:
        return self._draw(lambda pictures, _: pictures.statistics(), window, filters) or Statistics()

    def answer_tree(self, question: str, evidence: Sequence[Evidence]) -> Picture:
        """From the question, through the seeds, to what propagation reached. A node's `y` is its depth."""
        readable = self.scope.readable
        stored = [piece for piece in evidence if piece.collection in readable]
        return (
            self._draw(lambda pictures, _: pictures.answer_tree(question, stored), earlier=True) or Picture()
        )

    def _draw(
        self,
        draw: Callable[[Pictures, View], T],
        window: Window | None = None,
        filters: Filters | None = None,
        earlier: bool = False,
    ) -> T | None:
        scope, settings = self.scope, self.services.workspace.preferences.get(GraphSettings)
        with self.services.retriever.corpus() as corpus:
            if not len(corpus):
                return None
            view = View(corpus, scope, filters or Filters(), 1 if earlier else None)
            if window:
                view.rows &= view.dated_in(window)
            return draw(Pictures(view, settings), view)
