"""Drawing the graph for a user. The last few views are cached, as every click redraws."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial

from sqlalchemy import func, select

from tools.context.arrays.view import EVERY_VERSION, View
from tools.context.pictures.lanes import lay_out
from tools.context.pictures.network import Network
from tools.context.pictures.parts import Parts
from tools.context.pictures.shapes import Path, Picture, Statistics
from tools.context.retriever import Retriever
from tools.context.settings import GraphSettings
from tools.result import Evidence, Window
from tools.scope import Scope
from tools.storage.tables.matters import fact_links, matters
from tools.storage.workspace import Workspace
from tools.task import Filters

MOST_KEPT = 6

# Links between facts are stored with their matter's brief, and the revision does not count them.
_LINKS_WRITTEN = select(
    select(func.count()).select_from(fact_links).scalar_subquery(),
    select(func.max(matters.c.written_at)).scalar_subquery(),
)


class _CachedView:
    """One view's parts and statistics, each worked out once."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.parts = cache(partial(Parts, network))

    @cached_property
    def statistics(self) -> Statistics:
        return self._network.statistics()


class GraphPictures:
    def __init__(self, workspace: Workspace, retriever: Retriever) -> None:
        self._workspace, self._retriever = workspace, retriever
        self._state: tuple[object, ...] = ()
        self._kept: dict[str, _CachedView] = {}

    def picture(
        self,
        scope: Scope,
        window: Window | None,
        filters: Filters | None,
        *,
        by_source: bool,
        path: Path,
        page: int,
        across: int,
    ) -> Picture:
        with self._cached_view(scope, window, filters) as cached:
            return lay_out(cached.parts(by_source), path, page, max(across, 1)) if cached else Picture()

    def statistics(self, scope: Scope, window: Window | None, filters: Filters | None) -> Statistics:
        with self._cached_view(scope, window, filters) as cached:
            return cached.statistics if cached else Statistics()

    def answer_tree(self, question: str, evidence: Sequence[Evidence], scope: Scope) -> Picture:
        stored = [piece for piece in evidence if piece.collection in scope.readable]
        settings = self._workspace.preferences.get(GraphSettings)
        with self._retriever.corpus() as corpus:
            if not len(corpus):
                return Picture()
            return Network(View(corpus, scope, Filters(), EVERY_VERSION), settings).answer_tree(
                question, stored
            )

    @contextmanager
    def _cached_view(
        self, scope: Scope, window: Window | None, filters: Filters | None
    ) -> Iterator[_CachedView | None]:
        """The cached view for these arguments, or None if the workspace is empty."""
        settings = self._workspace.preferences.get(GraphSettings)
        with self._retriever.corpus() as corpus:
            with self._workspace.read() as db:
                state = (corpus.revision, *db.execute(_LINKS_WRITTEN).one())
            if state != self._state:
                self._state, self._kept = state, {}
            key = repr((sorted(scope.readable), settings, window, filters or Filters()))
            if len(corpus) and key not in self._kept:
                view = View(corpus, scope, filters or Filters())
                if window:
                    view.rows &= view.dated_in(window)
                self._kept = dict([*self._kept.items()][1 - MOST_KEPT :])
                self._kept[key] = _CachedView(Network(view, settings))
            yield self._kept.get(key)
