"""Drafts of letters, mails and memos. Each is private to its user, and nothing here sends one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete, insert, select

from graph.provenance import viewer_of
from legajo.operations import Operations
from tools.drafts import warnings
from tools.drafts.conversations import Mail, mail_to_answer, mails_in, messages_around
from tools.drafts.store import DraftStore, by_hand, merge_notice, one_line, version_of
from tools.drafts.versions import Draft, DraftVersion
from tools.drafts.warnings import DraftWarning
from tools.errors import NotFound
from tools.language.words import words
from tools.messages import Text
from tools.storage import audit
from tools.storage.access import collection_meant, no_collection
from tools.storage.tables.sources import originals
from tools.storage.tables.text_drafts import word_template
from tools.storage.threads import open_thread

FileKind = Literal["docx", "eml"]


class CheckedDraft(Draft):
    """A draft with what to check before sending its current version."""

    warnings: list[DraftWarning]
    notices: list[Text]


@dataclass(frozen=True)
class ExportedDraft:
    name: str
    data: bytes
    warnings: list[DraftWarning]
    notices: list[Text]


class Drafts(Operations):
    def new(
        self, text: str = "", *, subject: str = "", collection: str | None = None, thread: str | None = None
    ) -> CheckedDraft:
        """Start a draft by hand. In a thread it becomes the current one, and takes the pinned matter."""
        first, scope, matter = by_hand(text, subject), self.scope, self._matter(collection)
        with self._writing() as (db, store):
            pinned = open_thread(db, scope, thread).collection if thread else None
            draft = store.begin(first, matter or self._matter(pinned), thread)
        return self._checked(draft)

    def get(self, draft: str) -> CheckedDraft:
        return self._checked(self._get(draft))

    def current(self, thread: str) -> CheckedDraft | None:
        """The thread's draft that was last worked on, which is the one that its model is shown."""
        return next(map(self._checked, self.list(thread, limit=1)), None)

    def versions(self, draft: str) -> Sequence[DraftVersion]:
        """Oldest first."""
        return self._get(draft).versions

    def version(self, draft: str, number: int) -> DraftVersion:
        return version_of(self._get(draft), number)

    def edit(self, draft: str, text: str, *, base: int, subject: str | None = None) -> CheckedDraft:
        """Save a hand edit of the version `base`, merged with whatever has been saved since."""
        with self._writing() as (_, store):
            began = version_of(store.get(draft, lock=True), base)
            saved = store.save(draft, base, by_hand(text, subject, began))
        return self._checked(saved)

    def restore(self, draft: str, number: int) -> CheckedDraft:
        """Make an earlier version the current one, by adding a copy of it."""
        with self._writing() as (_, store):
            restored = store.restore(draft, number)
        return self._checked(restored)

    def change(
        self,
        draft: str,
        *,
        collection: str | None = None,
        recipient: str | None = None,
        reply_to: str | None = None,
    ) -> CheckedDraft:
        """Set its matter, its recipient, or the mail that it answers. None leaves one, and "" clears it."""
        given = {
            "collection": self._matter(collection),
            "recipient": recipient and one_line(recipient),
            "reply_to": reply_to,
        }
        scope = self.scope
        with self._writing() as (db, store):
            changed = store.change(
                draft, **{name: value or None for name, value in given.items() if value is not None}
            )
            if reply_to and not mail_to_answer(changed, mails_in(messages_around(db, changed, scope))):
                raise NotFound(
                    "That mail is not in the draft's matter. Choose another.",
                    cli="The draft's matter has no mail {id}. See `legajo drafts mails`.",
                    id=reply_to,
                )
        return self._checked(changed)

    def resume(self, draft: str) -> str:
        """Make it its thread's current draft, and return the thread. One that has none gets a new thread."""
        from legajo.threads import Threads

        thread = self._get(draft).thread or Threads(self.services, self.user).start()
        with self._writing() as (_, store):
            store.change(draft, thread=thread)
        return thread

    def mails(self, draft: str) -> Sequence[Mail]:
        """The mails that it can answer, the latest first: its matter's recent ones, and those cited."""
        found, scope = self._get(draft), self.scope
        with self.services.workspace.read() as db:
            return mails_in(messages_around(db, found, scope))

    def export(self, draft: str, kind: FileKind = "docx") -> ExportedDraft:
        """The current version as a file, without its citations."""
        found = self.get(draft)
        version, name = found.current, "-".join(words(found.title))[:60].rstrip("-") or found.id
        if kind == "docx":
            from tools.drafts.word import to_docx

            with self.services.workspace.read() as db:
                template = db.scalar(select(word_template.c.data))
            return ExportedDraft(
                f"{name}.docx", to_docx(version.text, version.subject, template), found.warnings, []
            )
        from tools.drafts.reply import to_eml

        mail = mail_to_answer(found, self.mails(draft))
        with self.services.workspace.read() as db:
            original = db.scalar(select(originals.c.data).filter_by(digest=mail.original)) if mail else None
        message = to_eml(version.text, version.subject, found.recipient, mail, original)
        if "To" in message:
            notice = Text("The mail is addressed to {to}. Nothing was sent.", to=str(message["To"]))
        else:
            notice = Text("No address is known for it. Type one in your mail program.")
        return ExportedDraft(f"{name}.eml", message.as_bytes(), found.warnings, [notice])

    def delete(self, draft: str) -> None:
        """Delete it with all its versions. The answers that showed its text stay in their thread."""
        with self._writing() as (db, store):
            store.delete(draft)
            audit.record(db, self.user, "delete draft", one_line(draft))
        self.services.workspace.flush_log()

    def template(self) -> str | None:
        """The name of the firm's Word template, if it has one."""
        with self.services.workspace.read() as db:
            name: str | None = db.scalar(select(word_template.c.name))
        return name

    def set_template(self, name: str, data: bytes) -> bool:
        """Set the firm's Word template. Returns whether it has a placeholder for the text."""
        from tools.drafts.word import check_template

        self.scope.require_admin()
        has_placeholder = check_template(name := one_line(name), data)
        with self.services.workspace.write() as db:
            db.execute(delete(word_template))
            db.execute(insert(word_template), {"name": name, "data": data})
            audit.record(db, self.user, "configure", "template")
        return has_placeholder

    def remove_template(self) -> None:
        self.scope.require_admin()
        with self.services.workspace.write() as db:
            if db.execute(delete(word_template)).rowcount:
                audit.record(db, self.user, "configure", "template")

    def list(self, thread: str | None = None, limit: int | None = None) -> Sequence[Draft]:
        """The user's drafts, or a thread's, with the one last worked on first."""
        viewer = viewer_of(self.scope, self.services)
        with self.services.workspace.read() as db:
            return DraftStore(db, viewer).all(thread, limit)

    def _get(self, draft: str) -> Draft:
        viewer = viewer_of(self.scope, self.services)
        with self.services.workspace.read() as db:
            return DraftStore(db, viewer).get(draft)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Connection, DraftStore]]:
        viewer = viewer_of(self.scope, self.services)
        with self.services.workspace.write() as db:
            yield db, DraftStore(db, viewer)

    def _matter(self, collection: str | None) -> str | None:
        readable = self.scope.readable
        if collection and (collection := collection_meant(collection, readable)) not in readable:
            raise no_collection(collection)
        return collection

    def _checked(self, draft: Draft) -> CheckedDraft:
        given = self.services.workspace, draft, self.scope, self.services.retriever.likely_holders
        found = [*warnings.internal(*given), *warnings.other_matters(*given)]
        notices = [*filter(None, [merge_notice(draft.current)])]
        if draft.current.reduced:
            notices.append(
                Text(
                    "Only what is cited and your own sentences are left: the model saw something that was"
                    " removed or is now closed to you."
                )
            )
        return CheckedDraft(**dict(draft), warnings=found, notices=notices)
