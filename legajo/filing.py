"""Filing one's own mail in matters: what waits, the suggestions, and the rules."""

from sqlalchemy import update

from legajo.operations import Operations
from legajo.sources import Sources
from tools.errors import LegajoError
from tools.filing import rules, suggestions
from tools.filing.moving import Mover, private_thread
from tools.filing.rules import Rule, RuleKind
from tools.filing.suggestions import Unfiled
from tools.library.catalogue import Source
from tools.scope import private_collection
from tools.storage.access import collection_meant, require_place
from tools.storage.tables.mailboxes import stored_mails
from tools.task import Filters

MOST_LISTED = 100


class Filing(Operations):
    def waiting(self, start: int = 0, count: int = 25) -> tuple[list[Unfiled], int]:
        """A page of the threads that stayed private, newest first, and their total."""
        scope, sources = self.scope, Sources(self.services, self.user)
        among = Filters(collections=sorted(scope.editable - {private_collection(self.user)}))
        with self.services.workspace.snapshot() as db:
            found, total = suggestions.unfiled(db, scope, max(start, 0), max(min(count, MOST_LISTED), 0))
            suggestions.suggest(db, scope, found, lambda text: sources.search(text, filters=among).evidence)
        return found, total

    def file(self, thread: str, collection: str, rule: tuple[RuleKind, str] | None = None) -> Source:
        """File a private thread with its attachments, and return it as the matter has it.

        `rule` files later mail in the same matter. If it is refused, nothing is filed.
        """
        scope, sources, collection = self.scope, Sources(self.services, self.user), self._matter(collection)
        with self.services.workspace.write() as db:
            private_thread(db, scope, thread)
            if rule:
                rules.add(db, scope, *rule, collection)
        library = self.services.library
        with library.importing(scope, embeds=False) as importing:
            filed = Mover(self.services.workspace, importing, scope, sources.erase).file(thread, collection)
        self.services.indexer.finish(source_ids=library.family(filed))
        return sources.get(filed)

    def keep_private(self, thread: str) -> None:
        """Take a thread off the list, until it has a new mail."""
        scope = self.scope
        with self.services.workspace.write() as db:
            private_thread(db, scope, thread)
            db.execute(update(stored_mails).filter_by(source=thread), {"is_dismissed": True})

    def rules(self) -> list[Rule]:
        user = self.scope.user
        with self.services.workspace.read() as db:
            return rules.rules_of(db, user)

    def add_rule(self, kind: RuleKind, text: str, collection: str) -> Rule:
        """It files the mail that comes from now on. For mail that is already here, it only suggests."""
        scope, collection = self.scope, self._matter(collection)
        with self.services.workspace.write() as db:
            return rules.add(db, scope, kind, text, collection)

    def remove_rule(self, rule: str) -> None:
        user = self.scope.user
        with self.services.workspace.write() as db:
            rules.remove(db, user, rule)

    def _matter(self, typed: str) -> str:
        scope = self.scope
        collection = collection_meant(typed, scope.readable)
        if collection in ("", private_collection(self.user)):
            raise LegajoError("Choose the matter to file it in.")
        require_place(scope, collection)
        return collection
