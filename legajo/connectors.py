"""The folders and mailboxes that the workspace keeps in step with."""

import builtins
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from legajo.operations import Operations
from legajo.process import Process
from tools.connectors.registry import ConnectorState, is_paused, whose_mailbox
from tools.connectors.runner import Runner, Synced
from tools.library.heirs import Heirs
from tools.library.report import Progress
from tools.scope import DEFAULT_COLLECTION
from tools.storage.access import collection_meant

MANY_ITEMS = 500
"""A sync that brings in more loads and saves the search arrays, ready for the first question."""


class Connectors(Operations):
    """A user sees their own mailboxes, and an administrator also the folders. Each goes by its id or name."""

    def list(self) -> builtins.list[ConnectorState]:
        return self.services.connectors.states(self.scope)

    def get(self, name: str) -> ConnectorState:
        return self.services.connectors.state(self.scope, name)

    def add_folder(
        self,
        path: Path | str,
        collection: str | None = None,
        per_folder: bool = False,
        prune: bool = False,
        name: str | None = None,
    ) -> ConnectorState:
        """A folder on this machine, which only an administrator may name. Nothing is read yet."""
        from tools.connectors.folders.place import checked_folder

        scope, registry = self.scope, self.services.connectors
        scope.require_admin()
        folder = checked_folder(self.services.workspace, path)
        collection = collection_meant(collection, scope.readable) if collection else DEFAULT_COLLECTION
        options = {"collection": collection, "per_folder": per_folder}
        usual = folder.name or str(folder)
        added = registry.add(scope, "folder", str(folder), options, name=name, usual_name=usual, prune=prune)
        return self.get(added.id)

    def change(self, name: str, paused: bool | None = None, prune: bool | None = None) -> ConnectorState:
        connector = self.services.connectors.named(self.scope, name).id
        self.services.connectors.change(self.scope, connector, paused, prune)
        return self.get(connector)

    def remove(self, name: str) -> str:
        """What it brought in stays. Returns its name."""
        return self.services.connectors.remove(self.scope, name).name

    def sync_soon(self, name: str) -> ConnectorState:
        """For a long-running process: have the worker run it next, even if it is waiting after a failure."""
        self.services.connectors.make_due(self.scope, name)
        self.services.worker.wake()
        return self.get(name)

    def sync(self, names: Sequence[str] = (), progress: Progress | None = None) -> builtins.list[Synced]:
        """Run these, or all that are not paused, to the end. Returns when all is indexed.

        An administrator's "all" takes in other users' mailboxes, and says only whose each is.
        """
        scope, registry = self.scope, self.services.connectors
        active, seen = registry.every(), registry.ids(scope)
        chosen = [registry.named(scope, name) for name in names]
        for connector in chosen:
            if connector not in active:
                raise is_paused(connector.name)
        done = []
        for connector in chosen or [one for one in active if scope.admin or one.id in seen]:
            synced = runner(self.services).to_the_end(connector, progress)
            if connector.id not in seen:
                whose, hidden = whose_mailbox(connector.owner)
                synced = replace(synced, name=whose, failure=synced.failure and hidden, failed=[])
            done.append(synced)
        self.services.indexer.finish(progress)
        if sum(one.added + one.updated for one in done) > MANY_ITEMS:
            self.services.retriever.save_segments()
        return done


class _Editor(Operations):
    def erase(self, whole: list[str], mails: Mapping[str, set[str]], heirs: Heirs) -> None:
        from legajo.sources import Sources

        Sources(self.services, self.user).erase(whole, mails, heirs)

    def move(self, ids: list[str], collection: str) -> None:
        from legajo.sources import Sources

        Sources(self.services, self.user).move(ids, collection)


def runner(services: Process) -> Runner:
    return Runner(services.workspace, services.connector_kinds, partial(_Editor, services))
