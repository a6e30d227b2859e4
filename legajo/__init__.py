"""The facade, `Legajo`: every operation, done as one user. Interfaces reach a workspace only through it."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING

from legajo.operations import Operations
from legajo.process import Process
from tools.scope import LOCAL_USER
from tools.settings import Settings
from tools.storage.preferences import Region

if TYPE_CHECKING:
    from legajo.accounts import Accounts
    from legajo.agenda import Agendas
    from legajo.assistants import Assistants
    from legajo.backups import Backups
    from legajo.channels import Channels
    from legajo.chat import Chat
    from legajo.configuration import Configuration
    from legajo.connectors import Connectors
    from legajo.context_graph import ContextGraph
    from legajo.databases import Databases
    from legajo.drafts import Drafts
    from legajo.filing import Filing
    from legajo.forms import Forms
    from legajo.hosting import Hosting
    from legajo.mailboxes import Mailboxes
    from legajo.matters import Matters
    from legajo.memory import Memory
    from legajo.overview import Overview
    from legajo.reports import Reports
    from legajo.reviews import Reviews
    from legajo.sources import Sources
    from legajo.threads import Threads


class Legajo(Operations):
    """Each part is imported when it is first used, so that a command loads only what it needs."""

    @classmethod
    def open(cls, settings: Settings) -> "Legajo":
        return cls(Process(settings), LOCAL_USER)

    def as_user(self, user: str) -> "Legajo":
        """The same workspace for someone whom the caller has authenticated."""
        return Legajo(self.services, user)

    def close(self) -> None:
        """Close the workspace for every user of this process, once the background work under way ends."""
        self.services.close()

    def disconnect(self) -> None:
        """Close only the database, in a process about to end. Pending work is stored, not awaited."""
        self.services.workspace.close()

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def folder(self) -> Path:
        return self.services.workspace.folder

    @property
    def region(self) -> Region:
        return self.services.region

    def local_time(self, moment: dt.datetime | None = None) -> dt.datetime:
        """`moment` (by default, now) on the workspace's wall clock."""
        return self.services.local_time(moment)

    @property
    def chat(self) -> "Chat":
        from legajo.chat import Chat

        return Chat(self.services, self.user)

    @property
    def assistants(self) -> "Assistants":
        from legajo.assistants import Assistants

        return Assistants(self.services, self.user)

    @property
    def channels(self) -> "Channels":
        from legajo.channels import Channels

        return Channels(self.services, self.user)

    @property
    def threads(self) -> "Threads":
        from legajo.threads import Threads

        return Threads(self.services, self.user)

    @property
    def memory(self) -> "Memory":
        from legajo.memory import Memory

        return Memory(self.services, self.user)

    @property
    def sources(self) -> "Sources":
        from legajo.sources import Sources

        return Sources(self.services, self.user)

    @property
    def connectors(self) -> "Connectors":
        from legajo.connectors import Connectors

        return Connectors(self.services, self.user)

    @property
    def mailboxes(self) -> "Mailboxes":
        from legajo.mailboxes import Mailboxes

        return Mailboxes(self.services, self.user)

    @property
    def filing(self) -> "Filing":
        from legajo.filing import Filing

        return Filing(self.services, self.user)

    @property
    def context_graph(self) -> "ContextGraph":
        from legajo.context_graph import ContextGraph

        return ContextGraph(self.services, self.user)

    @property
    def databases(self) -> "Databases":
        from legajo.databases import Databases

        return Databases(self.services, self.user)

    @property
    def forms(self) -> "Forms":
        from legajo.forms import Forms

        return Forms(self.services, self.user)

    @property
    def reports(self) -> "Reports":
        from legajo.reports import Reports

        return Reports(self.services, self.user)

    @property
    def drafts(self) -> "Drafts":
        from legajo.drafts import Drafts

        return Drafts(self.services, self.user)

    @property
    def reviews(self) -> "Reviews":
        from legajo.reviews import Reviews

        return Reviews(self.services, self.user)

    @property
    def accounts(self) -> "Accounts":
        from legajo.accounts import Accounts

        return Accounts(self.services, self.user)

    @property
    def backups(self) -> "Backups":
        from legajo.backups import Backups

        return Backups(self.services, self.user)

    @property
    def configuration(self) -> "Configuration":
        from legajo.configuration import Configuration

        return Configuration(self.services, self.user)

    @property
    def hosting(self) -> "Hosting":
        from legajo.hosting import Hosting

        return Hosting(self.services, self.user)

    @property
    def overview(self) -> "Overview":
        from legajo.overview import Overview

        return Overview(self.services, self.user)

    @property
    def matters(self) -> "Matters":
        from legajo.matters import Matters

        return Matters(self.services, self.user)

    @property
    def agenda(self) -> "Agendas":
        from legajo.agenda import Agendas

        return Agendas(self.services, self.user)
