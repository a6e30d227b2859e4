"""Review tables. Each belongs to the user who made it."""

import builtins
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from legajo.operations import Operations
from tools.errors import LegajoError
from tools.reviews.export import to_excel
from tools.reviews.reviews import AT_ONCE, Progress
from tools.reviews.store import ReviewStore
from tools.reviews.table import Cost, Review, ReviewSummary
from tools.stopping import Stopped
from tools.storage.access import collection_meant, no_collection


class Reviews(Operations):
    def create(
        self, columns: Sequence[str], collection: str | None = None, sources: Sequence[str] = ()
    ) -> str:
        """The id of a table of `sources` (ids, titles or file names) or else of a collection's documents.

        The same request gives the same table again. No model is called until `fill`.
        """
        if sources:
            return self._store.open(columns, None, self._chosen(sources, collection))
        if not collection:
            raise LegajoError("Choose a collection, or some documents.")
        return self._store.open(columns, self._named(collection), [])

    def add(self, review: str, columns: Sequence[str] = (), sources: Sequence[str] = ()) -> None:
        self._store.add(review, columns, self._chosen(sources))

    def cost(self, review: str) -> Cost:
        """What `fill` would send. A table of a collection first gets a row for each new document."""
        return self.services.review_tables.cost(review, self.scope, self.services.open_model())

    def fill(
        self,
        review: str,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
        at_once: int = AT_ONCE,
    ) -> Review:
        """Fill the cells that are due. If it is stopped or the model fails, the table is as far as it got."""
        stop = stop or threading.Event()
        model = self.services.open_model(stop)
        with suppress(Stopped):
            self.services.review_tables.fill(review, self.scope, model, stop, progress, at_once)
        table = self.get(review)
        return table.model_copy(update={"usage": model.usage}) if model else table

    def stop(self, review: str) -> bool:
        """Stop whichever process is filling it. False if none is."""
        return self._store.ask_to_stop(review)

    def get(self, review: str) -> Review:
        return self.services.review_tables.get(review, self.scope)

    def summary(self, review: str) -> ReviewSummary:
        return self._store.summary(review)

    def export(self, review: str) -> tuple[str, bytes]:
        """An Excel file's name and bytes."""
        return f"review-{review}.xlsx", to_excel(self.get(review))

    def remove_column(self, review: str, column: str) -> None:
        self._store.remove_column(review, column)

    def delete(self, review: str) -> None:
        self._store.delete(review)
        self.services.workspace.flush_log_soon()

    def list(self) -> builtins.list[ReviewSummary]:
        """Newest first."""
        return self._store.all()

    @property
    def _store(self) -> ReviewStore:
        return ReviewStore(self.services.workspace, self.scope)

    def _named(self, typed: str) -> str:
        readable = self.scope.readable
        if (collection := collection_meant(typed, readable)) not in readable:
            raise no_collection(collection)
        return collection

    def _chosen(self, names: Sequence[str], collection: str | None = None) -> builtins.list[str]:
        scope = (
            replace(self.scope, readable=frozenset([self._named(collection)])) if collection else self.scope
        )
        return [source.id for source in self.services.library.called(names, scope)] if names else []
