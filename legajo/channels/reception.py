"""Who wrote, and whether they are answered. A linked person's message is stored before it is acknowledged."""

import logging
from collections.abc import Callable, Sequence

from limits import RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from legajo.channels import commands
from tools.channels import inbox, links
from tools.channels.adapter import Adapter, File, Incoming, Outgoing
from tools.channels.inbox import Message, StoredFile
from tools.channels.links import Link
from tools.channels.setup import Kind
from tools.errors import LegajoError
from tools.messages import Text, say
from tools.readers.characters import one_line
from tools.readers.options import MB
from tools.remedies import LINK_ACCOUNT
from tools.result import Language
from tools.storage.accounts import digest
from tools.storage.workspace import Workspace
from tools.text.markdown import plain

MOST_FILES, MOST_MEGABYTES = 10, 20
MESSAGES = RateLimitItemPerMinute(20)
UNPROVEN_MAILS = RateLimitItemPerHour(20)
"""Counted apart, so that a forger cannot use up the real user's replies."""
GUESSES = RateLimitItemPerMinute(5, links.CODE_MINUTES)
HINTS_TO_ONE, HINTS_TO_ALL = RateLimitItemPerMinute(1, 10), RateLimitItemPerMinute(10)

log = logging.getLogger(__name__)


class Reception:
    def __init__(self, workspace: Workspace, kind: Kind, adapter: Adapter, wake: Callable[[], None]) -> None:
        self._workspace, self._kind, self._adapter, self._wake = workspace, kind, adapter, wake
        # One process holds a channel, so its memory can count for strangers, who get no rows.
        self._rates = MovingWindowRateLimiter(MemoryStorage())

    def receive(self, incoming: Incoming) -> None:
        code, key = links.code_in(incoming.text), inbox.key_of(self._kind, incoming.account, incoming.id)
        if not incoming.is_direct:
            if code:
                # Others have seen it.
                with self._workspace.write() as db:
                    links.spend(db, code)
            return
        with self._workspace.read() as db:
            if inbox.knows(db, key):
                return
            link = links.find(db, channel=self._kind, account=incoming.account)
            in_force = link and links.in_force(db, link)
        if link and in_force:
            self._store(key, link, incoming, has_code=bool(code))
        elif not (code and self._link(key, code, incoming)) and not link and self._kind != "email":
            self._hint(incoming)
        self._wake()

    def _link(self, key: str, code: str, incoming: Incoming) -> bool:
        if not self._rates.hit(GUESSES, "guess", incoming.account):
            return False
        language = self._language(incoming)
        with self._workspace.write() as db:
            if link := links.link_account(db, self._kind, code, incoming, language):
                linked = say(
                    language, "This account is now linked to Legajo, as {user}.", user=plain(link.user)
                )
                notes = [linked, commands.help_text(self._kind, language)]
                inbox.add(db, key, link.id, Message("send", topic=incoming.topic, notes=notes))
        return bool(link)

    def _hint(self, incoming: Incoming) -> None:
        if self._rates.hit(HINTS_TO_ONE, "hint", incoming.account) and self._rates.hit(HINTS_TO_ALL, "hint"):
            hint = Text("To link this account, send a new code from Legajo.", remedy=LINK_ACCOUNT)
            line = plain(hint.shown(self._language(incoming)))
            try:
                self._adapter.send(Outgoing(incoming.conversation, line, incoming.topic))
            except LegajoError as error:
                log.warning("%s", error)

    def _store(self, key: str, link: Link, incoming: Incoming, has_code: bool) -> None:
        proof, language = incoming.proof and digest(incoming.proof), link.language
        with self._workspace.read() as db:
            proven = self._kind != "email" or bool(proof and inbox.replied_to(db, link.id, proof))
            limit = MESSAGES if proven else UNPROVEN_MAILS
            over = inbox.count_recent(db, link.id, proven, limit.get_expiry()) - limit.amount
        if over > 0:
            return
        message, held = Message("send", topic=incoming.topic), list[StoredFile]()
        if over == 0:
            message.notes = [
                say(
                    language,
                    "That is too many messages, and I am skipping them. Send them again later.",
                )
            ]
        elif has_code:
            # Another's code, sent unawares, would put this person's questions in that user's threads.
            message.notes = [
                say(language, "This account is already linked, as {user}.", user=plain(link.user))
            ]
        else:
            message = Message("answer", incoming.text, incoming.topic, incoming.pressed, proof)
            held, failures = _fetch(incoming.files, proven)
            message.notes = [plain(failure.shown(language)) for failure in failures]
        with self._workspace.write() as db:
            if proven and incoming.is_shared:
                message.proof = inbox.spend_proof(db, link.id, proof)
            if links.find(db, id=link.id):
                inbox.add(db, key, link.id, message, proven, held)

    def _language(self, incoming: Incoming) -> Language:
        return incoming.language or self._workspace.region.language


def _fetch(files: Sequence[File], proven: bool) -> tuple[list[StoredFile], list[Text]]:
    """The files that can be taken, and why the others cannot."""
    if files and not proven:
        return [], [
            Text(
                "I have not opened the attachments, since anyone can forge a first mail."
                " Reply to this one, and attach them again."
            )
        ]
    held, failures, most = [], [], MOST_MEGABYTES * MB
    if len(files) > MOST_FILES:
        failures.append(Text("I read only the first {most} files of a message.", most=MOST_FILES))
    for file in files[:MOST_FILES]:
        name = one_line(file.name)
        try:
            if (file.size or 0) > most or len(data := file.fetch()) > most:
                raise LegajoError(
                    "{name} is over {most} MB. Add it in the app.", name=name, most=MOST_MEGABYTES
                )
            held.append(StoredFile(name, file.kind == "voice", data))
        except LegajoError as error:
            failures.append(error.text)
    return held, failures
