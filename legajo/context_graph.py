"""Pictures and statistics of the context graph, limited to what the user may read."""

from collections.abc import Sequence

from legajo.operations import Operations
from tools.context.pictures.shapes import Path, Picture, Statistics
from tools.context.pictures.views import GraphPictures
from tools.result import Evidence, Window
from tools.task import Filters

ACROSS = 24


class ContextGraph(Operations):
    """`path` names a lane or a node of an earlier picture. `across` is how many marks fit side by side."""

    def by_source(
        self,
        window: Window | None = None,
        filters: Filters | None = None,
        path: Path = (),
        page: int = 0,
        across: int = ACROSS,
    ) -> Picture:
        return self._gallery.picture(
            self.scope, window, filters, by_source=True, path=path, page=page, across=across
        )

    def fragments(
        self,
        window: Window | None = None,
        filters: Filters | None = None,
        path: Path = (),
        page: int = 0,
        across: int = ACROSS,
    ) -> Picture:
        return self._gallery.picture(
            self.scope, window, filters, by_source=False, path=path, page=page, across=across
        )

    def of_source(
        self, source_id: str, window: Window | None = None, page: int = 0, across: int = ACROSS
    ) -> Picture:
        """One source's fragments, and those that they are joined to."""
        picture = self.fragments(window, None, (f"around:{source_id}",), page, across)
        return picture if picture.trail else Picture()

    def statistics(self, window: Window | None = None, filters: Filters | None = None) -> Statistics:
        """The graph's figures. The same object may be returned again, so copy it before changing it."""
        return self._gallery.statistics(self.scope, window, filters)

    def answer_tree(self, question: str, evidence: Sequence[Evidence]) -> Picture:
        """A picture of how the evidence was found: from the question, through the seeds, by propagation."""
        return self._gallery.answer_tree(question, evidence, self.scope)

    @property
    def _gallery(self) -> GraphPictures:
        return self.services.gallery
