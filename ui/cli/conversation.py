"""The chat in a terminal."""

import signal
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tools.errors import EnglishError, LegajoError
from tools.messages import Text
from ui.cli.answers import continue_command, print_result, progress
from ui.cli.printing import note, tell

if TYPE_CHECKING:
    from legajo import Legajo

GUIDE = Text(
    'Type a question, or "help". Ctrl-C stops an answer.\n  /rag /sql /web /form /help TEXT  choose who'
    " answers    /attach FILE  attach a private file\n  /good /bad [CORRECTION]          rate the answer"
    "       /new  another thread    /quit  leave"
)


def converse(legajo: "Legajo", thread: str | None = None, trace: bool = False, **options: Any) -> None:
    """Chat until the input ends. `options` are those of `legajo.chat.ask`, for every message."""
    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows edits lines without it.
            import readline  # noqa: F401
    _TerminalChat(legajo, thread or str(uuid.uuid4()), trace, options).run()


@contextmanager
def stoppable(legajo: "Legajo", thread: str) -> Iterator[None]:
    """The first Ctrl-C stops the turn, which is then kept in its thread. A second one interrupts."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        if not legajo.chat.stop(thread):
            raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def attach(legajo: "Legajo", path: Path) -> list[str]:
    """Add a file to the user's private collection. Returns its sources' ids."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise EnglishError(f"{path} cannot be attached: {error.strerror}. Check its name.") from error
    report = legajo.sources.upload(path.name, data, private=True)
    if report.failed:
        raise LegajoError(report.failed[0].reason)
    note(*report.notices)
    return list(report.sources)


class _TerminalChat:
    def __init__(self, legajo: "Legajo", thread: str, trace: bool, options: dict[str, Any]) -> None:
        self.legajo, self.thread, self.trace, self.options = legajo, thread, trace, options
        self.language = legajo.region.language
        self.attached: list[str] = []
        self.last_turn: str | None = None

    def run(self) -> None:
        self.remark(GUIDE)
        for turn in self.legajo.threads.turns(self.thread, last=1):
            tell(f"\n> {turn.message}\n")
            print_result(turn.result)
            self.last_turn = turn.id
        while (line := self.read()) not in ("/quit", "/exit", "/salir"):
            try:
                if line:
                    self.handle(line)
            except LegajoError as error:
                note(str(error))
        if self.last_turn:
            command = continue_command("chat", self.thread)
            self.remark(Text("To continue: {command}", command=command))

    def read(self) -> str:
        try:
            return input("\n> ").strip()
        except (EOFError, KeyboardInterrupt):
            click.echo()
            return "/quit"

    def handle(self, line: str) -> None:
        if token := self.legajo.settings.token:
            # It may have been revoked since the chat began.
            self.legajo.accounts.authenticate(token.get_secret_value())
        command, _, rest = line.partition(" ")
        if not command.startswith("/"):
            self.ask(line)
        elif command[1:] in self.legajo.chat.agents(self.language) and rest:
            self.ask(rest, agent=command[1:])
        elif command == "/new":
            self.thread, self.attached, self.last_turn = str(uuid.uuid4()), [], None
            self.remark(Text("New thread."))
        elif command == "/attach" and rest:
            self.attach(Path(rest.strip("'\" ")).expanduser())
        elif command in ("/good", "/bad") and self.last_turn:
            self.legajo.threads.rate(self.last_turn, helpful=command == "/good", correction=rest or None)
            self.remark(Text("Noted."))
        else:
            self.remark(GUIDE)

    def ask(self, message: str, **chosen: Any) -> None:
        options = self.options | chosen
        with stoppable(self.legajo, self.thread), progress(self.trace) as on_event:
            result = self.legajo.chat.ask(
                message, thread=self.thread, attached=self.attached, on_event=on_event, **options
            )
        self.attached, self.last_turn, self.language = [], result.turn, result.language or self.language
        click.echo()
        print_result(result)
        if result.form and result.form.status == "queued":
            self.legajo.forms.send_due()

    def attach(self, path: Path) -> None:
        self.attached += attach(self.legajo, path)
        self.remark(Text("Attached: {name}", name=path.name))

    def remark(self, text: Text) -> None:
        note(text.shown(self.language), dim=True)
