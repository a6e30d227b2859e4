"""Where an incoming mail goes. Whatever is in doubt goes to its owner's private collection."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, select

from tools.filing.folders import homes_of, was_removed_from
from tools.filing.rules import rules_of
from tools.library import mail
from tools.library.identity import CURRENT
from tools.mailbox.headers import Headers, read_headers
from tools.readers.material import Material
from tools.scope import Scope, private_collection
from tools.storage.tables.mailboxes import stored_mails
from tools.storage.tables.sources import originals, sources, versions


def related_matters(db: Connection, scope: Scope, thread: Material) -> set[str]:
    """The shared collections that the user reads, and that have mail of this thread."""
    found = mail.related(db, thread)
    homes = db.scalars(select(sources.c.collection).where(sources.c.id.in_(found))) if found else ()
    return (set(homes) & scope.readable) - {private_collection(scope.user)}


class Placer:
    def __init__(self, db: Connection, scope: Scope, options: Mapping[str, Any]) -> None:
        self._db, self.scope, self._options = db, scope, options
        self._rules, self._private = rules_of(db, scope.user), private_collection(scope.user)

    def place(self, key: str, folders: Sequence[str], headers: Headers, thread: Material) -> str:
        homes = homes_of(self._options, folders) or self._by_thread_or_rule(headers, thread)
        home = homes.pop() if len(homes) == 1 else self._private
        return (
            home
            if home in self.scope.editable and not was_removed_from(self._db, key, home)
            else self._private
        )

    def _by_thread_or_rule(self, headers: Headers, thread: Material) -> set[str]:
        matters = related_matters(self._db, self.scope, thread)
        editable = matters & self.scope.editable
        # A mail that a matter already has, from a colleague's mailbox or a file, shows nothing new there.
        if held := {one for one in editable if mail.already_held(self._db, one, thread.messages, None)}:
            return {min(held)}
        if continued := {one for one in editable if self._continues(one, headers, thread)}:
            return continued
        matching = [rule for rule in self._rules if rule.matches(headers.people, headers.letter.subject)]
        homes = {rule.collection for rule in matching}
        if not matters:
            return homes
        # A reply to other people keeps its thread's subject, so only a correspondent can vouch for it.
        return homes if homes <= matters and any(one.kind == "correspondent" for one in matching) else set()

    def _continues(self, matter: str, headers: Headers, thread: Material) -> bool:
        """Whether the matter has the mail's thread, with the same participants."""
        stored, people = mail.thread_of(self._db, (), matter, "", thread), set(headers.people)
        if not (stored and people):
            return False
        known, answered = self._participants(stored.id), mail.sent(thread.messages)[0].reply_to
        if answered and answered not in known and self._is_private(answered, thread):
            return False
        everyone = set().union(*(one for copies in known.values() for one in copies))
        return people == everyone or people in known.get(answered or "", [])

    def _participants(self, source: str) -> dict[str, list[set[str]]]:
        """By mail id, those of each copy of a thread's mails: only the sender's copy names who is in Bcc."""
        known = defaultdict(list)
        for row in self._db.execute(select(*stored_mails.c["mail", "people"]).filter_by(source=source)):
            known[row.mail].append(set(row.people))
        own = versions.c.source == source, CURRENT, versions.c.file.ilike("%.eml")
        files = self._db.scalars(select(versions.c.original).where(*own)).all()
        # Some of the thread was added as files.
        for file in files if len(files) > len(known) else ():
            if data := self._db.scalar(select(originals.c.data).filter_by(digest=file)):
                headers = read_headers(data)
                known[headers.letter.id].append(set(headers.people))
        return known

    def _is_private(self, answered: str, thread: Material) -> bool:
        """Whether the mail that is answered stayed private. Its reply most likely quotes it."""
        own = select(stored_mails.c.key).join(sources).where(stored_mails.c.mail == answered)
        near = sources.c.id.in_(mail.related(self._db, thread)), sources.c.collection == self._private
        return bool(self._db.scalar(own.where(*near).limit(1)))
