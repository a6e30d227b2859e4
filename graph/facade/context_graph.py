"""Views of the context graph, of what the user may read."""

from collections.abc import Sequence

from graph.facade.base import Operations
from tools.context.links.gallery import Gallery
from tools.context.links.pictures import Picture, Pictures, Statistics
from tools.result import Evidence, Window
from tools.task import Filters


class ContextGraph(Operations):
    """The same object may be returned again, so change only copies."""

    def by_source(self, window: Window | None = None, filters: Filters | None = None) -> Picture:
        return self._gallery.drawn(Pictures.sources, self.scope, window, filters) or Picture()

    def fragments(self, window: Window | None = None, filters: Filters | None = None) -> Picture:
        return self._gallery.drawn(Pictures.fragments, self.scope, window, filters) or Picture()

    def of_source(self, source_id: str, window: Window | None = None) -> Picture:
        """One source's fragments, and those that they are joined to."""
        return self._gallery.drawn(Pictures.of_source, self.scope, window, None, source_id) or Picture()

    def statistics(self, window: Window | None = None, filters: Filters | None = None) -> Statistics:
        return self._gallery.drawn(Pictures.statistics, self.scope, window, filters) or Statistics()

    def answer_tree(self, question: str, evidence: Sequence[Evidence]) -> Picture:
        """From the question, through the seeds, to what propagation reached. A node's `y` is its depth."""
        return self._gallery.answer_tree(question, evidence, self.scope)

    @property
    def _gallery(self) -> Gallery:
        return self.services.shared(Gallery)
