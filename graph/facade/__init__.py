"""The one facade. The CLI, the UI, the server's routes and the evaluations call nothing below it."""

from typing import TYPE_CHECKING

from graph.facade.base import Operations
from tools.scope import LOCAL_USER
from tools.services import Services
from tools.settings import Settings

if TYPE_CHECKING:
    from graph.facade.accounts import Accounts
    from graph.facade.backups import Backups
    from graph.facade.chat import Chat
    from graph.facade.configuration import Configuration
    from graph.facade.context_graph import ContextGraph
    from graph.facade.databases import Databases
    from graph.facade.forms import Forms
    from graph.facade.memory import Memory
    from graph.facade.reports import Reports
    from graph.facade.sources import Sources
    from graph.facade.threads import Threads


class Legajo(Operations):
    """Each part is imported when it is first used, so that a command loads only what it needs."""

    @classmethod
    def open(cls, settings: Settings) -> "Legajo":
        return cls(Services(settings), LOCAL_USER)

    def as_user(self, user: str) -> "Legajo":
        """The same workspace for someone whom the caller has authenticated."""
        return Legajo(self.services, user)

    @property
    def chat(self) -> "Chat":
        from graph.facade.chat import Chat

        return Chat(self.services, self.user)

    @property
    def threads(self) -> "Threads":
        from graph.facade.threads import Threads

        return Threads(self.services, self.user)

    @property
    def memory(self) -> "Memory":
        from graph.facade.memory import Memory

        return Memory(self.services, self.user)

    @property
    def sources(self) -> "Sources":
        from graph.facade.sources import Sources

        return Sources(self.services, self.user)

    @property
    def context_graph(self) -> "ContextGraph":
        from graph.facade.context_graph import ContextGraph

        return ContextGraph(self.services, self.user)

    @property
    def databases(self) -> "Databases":
        from graph.facade.databases import Databases

        return Databases(self.services, self.user)

    @property
    def forms(self) -> "Forms":
        from graph.facade.forms import Forms

        return Forms(self.services, self.user)

    @property
    def reports(self) -> "Reports":
        from graph.facade.reports import Reports

        return Reports(self.services, self.user)

    @property
    def accounts(self) -> "Accounts":
        from graph.facade.accounts import Accounts

        return Accounts(self.services, self.user)

    @property
    def backups(self) -> "Backups":
        from graph.facade.backups import Backups

        return Backups(self.services, self.user)

    @property
    def configuration(self) -> "Configuration":
        from graph.facade.configuration import Configuration

        return Configuration(self.services, self.user)
