"""Answering one stored message as its sender's user. Each step is noted, so none is repeated after a kill."""

import logging
import secrets
import threading
import time
import uuid
from typing import Any

from sqlalchemy import update

from legajo import Legajo
from legajo.channels.commands import OFF, Command, help_text, read_command
from legajo.channels.replies import Reply, reply_of, summary_of
from legajo.chat import SUPERVISOR
from legajo.process import Process
from tools.channels import inbox, links
from tools.channels.adapter import Adapter, Outgoing
from tools.channels.inbox import Entry, Message
from tools.channels.links import Link
from tools.errors import LegajoError, NotFound
from tools.language.consent import read_consent
from tools.messages import Text, say
from tools.result import Language, Pending
from tools.scope import Scope
from tools.stopping import Stopped
from tools.storage.accounts import digest
from tools.storage.tables.channels import channel_links
from tools.storage.threads import answer_to
from tools.task import BUTTONS, Decision
from tools.text.markdown import plain

DELIVERY_SECONDS = 2.0
"""A reply may be on the person's screen this long before its service tells us so."""
STALE = Text("That is no longer pending, or has changed since you saw it. I have done nothing.")

log = logging.getLogger(__name__)


def answer(services: Process, adapter: Adapter, key: str, stop: threading.Event) -> None:
    """After `stop` nothing is noted or sent, and whoever next holds the channel goes on."""
    workspace = services.workspace
    with workspace.write() as db:
        if not (entry := inbox.begin(db, key)):
            return
        link = links.find(db, id=entry.link)
        scope = link and links.in_force(db, link)
        if not (link and scope) or entry.attempts > len(inbox.RETRY_SECONDS) + 1:
            inbox.finish(db, key)
            return
    try:
        _Answer(Legajo(services, link.user), scope, adapter, link, entry, stop).give()
    except Stopped:
        pass
    except Exception as error:
        if not stop.is_set():
            log.warning("A reply was not sent. %s", error, exc_info=not isinstance(error, LegajoError))
            with workspace.write() as db:
                inbox.postpone(db, entry)


class _Answer:
    def __init__(
        self, legajo: Legajo, scope: Scope, adapter: Adapter, link: Link, entry: Entry, stop: threading.Event
    ) -> None:
        self.legajo, self.scope, self.adapter = legajo, scope, adapter
        self.link, self.entry, self.stop = link, entry, stop
        self.workspace = legajo.services.workspace
        self.message = Message(**entry.message)
        self.language: Language = link.language
        self.is_mail = link.channel == "email"

    def give(self) -> None:
        if self.message.step == "answer":
            try:
                self._act()
            except LegajoError as error:
                self._note(error.text)
            except Exception:
                if not self.stop.is_set():
                    log.exception("A message could not be answered.")
                self._note(Text("Something failed, and I could not answer. Try again."))
            self.message.step, self.message.text = "send", ""
            self._save()
        self._send()

    def _act(self) -> None:
        message = self.message
        with self.workspace.read() as db:
            # A turn that ran before a kill is not run again, even if its button has since gone stale.
            message.turn = self.entry.thread and answer_to(db, self.entry.thread, self.entry.key)
        if message.turn:
            return
        if message.pressed:
            self._press(message.pressed)
        elif not message.is_spoken and (command := read_command(message.text)):
            self._obey(command)
        else:
            self.adapter.show_busy(self.link.conversation)
            self._take_files()
            if message.text.strip():
                self._ask_as_typed()
            elif not message.notes:
                message.notes.append(help_text(self.link.channel, self.language))

    def _obey(self, command: Command) -> None:
        kind, channels = self.link.channel, self.legajo.channels
        if command.name == "help" or (command.name == "new" and self.is_mail):
            self.message.notes.append(help_text(kind, self.language))
        elif not self.entry.proven:
            self._note(
                Text(
                    "I have done nothing, since anyone can forge a first mail."
                    " Reply to this one with the same command."
                )
            )
        elif command.name == "new":
            self._change_link(thread=str(uuid.uuid4()))
            self._note(Text("This is a new thread. The earlier ones are in the app."))
        elif command.name == "unlink":
            channels.unlink(kind)
            # The message went with the link, so this reply is tried only once.
            told = say(self.language, "This account is no longer linked.")
            self.adapter.send(Outgoing(self.link.conversation, told, self.message.topic))
        elif at := channels.set_summary(kind, None if command.argument in OFF else command.argument):
            zone = self.legajo.region.time_zone
            self._note(
                Text(
                    "You will get your agenda at {at} ({zone}), on the days when it has something.",
                    at=at,
                    zone=zone,
                )
            )
        else:
            self._note(Text("The morning summary is off."))

    def _take_files(self) -> None:
        message, sources = self.message, self.legajo.sources
        with self.workspace.read() as db:
            files = inbox.files_of(db, self.entry.key)
        for recording in (file.data for file in files if file.is_voice):
            if not (heard := sources.transcribe(recording).strip()):
                raise LegajoError("I could not hear any words in that recording.")
            message.text, message.is_spoken = f"{message.text} {heard}".strip(), True
        if documents := [(file.name, file.data) for file in files if not file.is_voice]:
            message.attached, unread = sources.attach(documents, self.stop)
            message.text = message.text.strip() or say(self.language, "Summarise this document")
            for text in unread:
                self._note(text)

    def _ask_as_typed(self) -> None:
        """A yes counts only for what the person had been sent, or by mail for the mail that they reply to."""
        message, proven = self.message, self.entry.proven
        with self.workspace.read() as db:
            if self.is_mail:
                seen = inbox.replied_to(db, self.link.id, message.proof) if proven else None
                # Mail that could be forged never enters a thread that has begun.
                thread = self.entry.thread or (seen and seen.thread) or str(uuid.uuid4())
            else:
                thread = self.entry.thread or self.link.thread
                seen = inbox.last_shown(db, self.entry, thread)
        shown, waiting = (seen.pending, seen.version) if seen else ("", 0), self._waiting(thread)
        if self.is_mail and waiting and (waiting.id, waiting.version) != shown:
            proven = False
        confirming = waiting if waiting and (waiting.confirm or waiting.agent == SUPERVISOR) else None
        if message.is_spoken:
            # As in the app, a misheard yes must approve nothing.
            shown = ("", 0)
            if confirming:
                self._note(Text("A voice note confirms nothing. To confirm, press the button or write."))
        self._ask(message.text, thread, Decision(action="typed", id=shown[0], version=shown[1]), proven)
        first, *below = message.text.strip().splitlines()
        still = confirming and below and read_consent(first) == "yes" and self._waiting(thread)
        if still and confirming and still.id == confirming.id:
            # What is below may be a sign-off that we do not know, and that the person would write again.
            self._note(Text("To confirm, reply with a yes alone. Any line below it may be a correction."))

    def _press(self, value: str) -> None:
        action, _, turn = value.partition(":")
        try:
            past = self.legajo.threads.turn(turn)
        except NotFound:
            raise LegajoError(STALE) from None
        pending, waiting = past.result.pending, self._waiting(past.thread)
        is_current = pending and waiting and (pending.id, pending.version) == (waiting.id, waiting.version)
        if not (pending and is_current and self.entry.proven):
            raise LegajoError(STALE)
        options = {str(at): str(one) for at, one in enumerate(pending.details.get("options", ()))}
        if action not in ("approve", "reject", *options):
            raise LegajoError(STALE)
        named = {
            "action": "typed" if action in options else action,
            "id": pending.id,
            "version": pending.version,
        }
        self._ask(options.get(action) or BUTTONS[action], past.thread, Decision.model_validate(named), True)

    def _waiting(self, thread: str) -> Pending | None:
        return next((one for turn in self.legajo.threads.turns(thread, 1) for one in turn.waiting[-1:]), None)

    def _ask(self, text: str, thread: str, decision: Decision, proven: bool) -> None:
        self._save(thread=thread)
        result = self.legajo.chat.ask(
            text,
            thread=thread,
            attached=self.message.attached,
            decision=decision,
            message_id=self.entry.key,
            proven=proven,
        )
        self.message.turn = result.turn
        if proven and result.language and result.language != self.language:
            self._change_link(language=result.language)

    def _send(self) -> None:
        """The reply is made afresh at each attempt, from what its reader may see by then."""
        key, shown_at = self.entry.key, None
        with self.workspace.read() as db:
            is_linked = links.find(db, id=self.link.id) and links.in_force(db, self.link)
        reply, noted = self._reply() if is_linked else (Reply(), {})
        if reply.blocks:
            proof = secrets.token_hex(16) if self.is_mail else ""
            self._save(proof=digest(proof) if proof else None, **noted)
            markdown, buttons = "\n\n".join(reply.blocks), () if self.is_mail else reply.buttons
            began = time.time()
            self.adapter.send(
                Outgoing(self.link.conversation, markdown, self.message.topic, buttons, reply.files, proof)
            )
            shown_at = max(began, time.time() - DELIVERY_SECONDS) if self.message.turn else None
        with self.workspace.write() as db:
            inbox.finish(db, key, shown_at)

    def _reply(self) -> tuple[Reply, dict[str, Any]]:
        """The reply, and the id and version of what it shows as pending."""
        message = self.message
        if message.step == "summary":
            return summary_of(self.legajo, self.language) if self.link.summary_at else Reply(), {}
        if not message.turn:
            return Reply(message.notes), {}
        try:
            turn = self.legajo.threads.turn(message.turn)
        except NotFound:
            return Reply(), {}
        reply, pending = reply_of(turn.result, self.legajo), turn.result.pending
        if not turn.withheld:
            heard = say(turn.result.language or "en", "I heard: “{words}”", words=plain(turn.message))
            reply.blocks[:0] = [heard] * message.is_spoken + message.notes
        return reply, {"pending": pending.id if pending else "", "version": pending.version if pending else 0}

    def _note(self, text: Text) -> None:
        self.message.notes.append(plain(text.shown(self.language, self.scope.admin)))

    def _save(self, **columns: Any) -> None:
        if self.stop.is_set():
            raise Stopped
        with self.workspace.write() as db:
            inbox.save(db, self.entry.key, self.message, **columns)

    def _change_link(self, **changes: str) -> None:
        with self.workspace.write() as db:
            db.execute(update(channel_links).filter_by(id=self.link.id), changes)
