"""Where a process's parts are wired together. No part knows of this module: each is given what it needs."""

import datetime as dt
import threading
from collections import defaultdict
from typing import TYPE_CHECKING

from tools.lazy import close_parts, lazy
from tools.settings import Settings
from tools.storage.preferences import Region
from tools.storage.workspace import Clock, Workspace, utc_now

if TYPE_CHECKING:
    from tools.connectors.connector import Kind, Kinds
    from tools.connectors.registry import ConnectorRegistry
    from tools.context.pictures.views import GraphPictures
    from tools.context.retriever import Retriever
    from tools.library.embedder_move import EmbedderMove
    from tools.library.indexing import Indexer
    from tools.library.library import Library
    from tools.library.search_models import Embedders, Rerankers
    from tools.mailbox.kind import Mailboxes
    from tools.matters.agenda import Agenda
    from tools.matters.upkeep import Briefs
    from tools.models.chat import KnownLimits, Model
    from tools.models.choice import ModelChoices
    from tools.models.embedder import Embedder
    from tools.reviews.reviews import ReviewTables
    from tools.sql.registry import DatabaseRegistry
    from tools.storage.secrets import Secrets
    from tools.web.pages import PageReader
    from tools.web.search import SearchEngine


class Services:
    """Each part is imported and built when it is first used, so that a command loads only what it needs."""

    def __init__(self, settings: Settings, clock: Clock = utc_now) -> None:
        self.settings = settings
        self.workspace = Workspace(settings, clock)

    def close(self) -> None:
        close_parts(self)
        self.workspace.close()

    @property
    def region(self) -> Region:
        return self.workspace.region

    def local_time(self, moment: dt.datetime | None = None) -> dt.datetime:
        return self.workspace.local_time(moment)

    @lazy
    def secrets(self) -> "Secrets":
        from tools.storage.secrets import Secrets

        return Secrets(self.workspace)

    @lazy
    def models(self) -> "ModelChoices":
        from tools.models.choice import ModelChoices

        return ModelChoices(self.workspace, self.secrets)

    @lazy
    def model_limits(self) -> "KnownLimits":
        from tools.models.chat import LearntLimits

        return defaultdict(LearntLimits)

    def open_model(self, stop: threading.Event | None = None) -> "Model | None":
        """The language model for one turn, if one is named. Setting `stop` hangs up a call in flight."""
        from tools.models.chat import Model

        choice = self.models.chosen()
        return Model(choice, self.model_limits, stop) if choice else None

    @lazy
    def embedders(self) -> "Embedders":
        from tools.library.search_models import Embedders

        return Embedders(self.workspace)

    @property
    def embedder(self) -> "Embedder":
        return self.embedders.current()

    @lazy
    def rerankers(self) -> "Rerankers":
        from tools.library.search_models import Rerankers

        return Rerankers(self.settings, self.embedders)

    @lazy
    def indexer(self) -> "Indexer":
        from tools.library.indexing import Indexer

        return Indexer(self.workspace, self.embedders)

    @lazy
    def embedder_move(self) -> "EmbedderMove":
        from tools.library.embedder_move import EmbedderMove

        return EmbedderMove(self.workspace, self.embedders, self.rerankers, self.indexer)

    @lazy
    def library(self) -> "Library":
        from tools.library.library import Library

        return Library(self.workspace, self.indexer)

    @lazy
    def retriever(self) -> "Retriever":
        from tools.context.retriever import Retriever

        return Retriever(self.workspace, self.embedders, self.rerankers, self.indexer)

    @lazy
    def gallery(self) -> "GraphPictures":
        from tools.context.pictures.views import GraphPictures

        return GraphPictures(self.workspace, self.retriever)

    @lazy
    def briefs(self) -> "Briefs":
        from tools.matters.upkeep import Briefs

        return Briefs(self.workspace, self.retriever)

    @lazy
    def agenda(self) -> "Agenda":
        from tools.matters.agenda import Agenda

        return Agenda(self.workspace, self.retriever)

    @lazy
    def review_tables(self) -> "ReviewTables":
        from tools.reviews.reviews import ReviewTables

        return ReviewTables(self.workspace, self.retriever)

    @lazy
    def connectors(self) -> "ConnectorRegistry":
        from tools.connectors.registry import ConnectorRegistry

        return ConnectorRegistry(self.workspace, self.secrets, self.connector_kinds)

    @property
    def connector_kinds(self) -> "Kinds":
        """Each kind of connector is named here, and built when a connector of that kind is first met."""
        return {
            "folder": lambda: self.folder_connectors,
            "imap": lambda: self.mailboxes,
        }

    @lazy
    def mailboxes(self) -> "Mailboxes":
        from tools.mailbox.kind import Mailboxes

        return Mailboxes(self.workspace, self.secrets, lambda: self.library)

    @lazy
    def folder_connectors(self) -> "Kind":
        from tools.connectors.folders.kind import Folders

        return Folders(self.workspace, lambda: self.library)

    @lazy
    def databases(self) -> "DatabaseRegistry":
        from tools.sql.registry import DatabaseRegistry

        return DatabaseRegistry(self.workspace, self.secrets)

    @lazy
    def web_search(self) -> "SearchEngine":
        from tools.web.search import SearchEngine

        return SearchEngine(self.settings)

    @lazy
    def web_pages(self) -> "PageReader":
        from tools.web.pages import PageReader

        return PageReader(self.workspace)
