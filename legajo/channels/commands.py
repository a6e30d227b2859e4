"""The few things that a person tells the channel itself, and not the assistant."""

import re
from typing import Literal, NamedTuple

from tools.channels.setup import Kind
from tools.messages import say
from tools.result import Language

Name = Literal["new", "summary", "unlink", "help"]
NAMES: dict[str, Name] = {
    **dict.fromkeys(("new", "nuevo"), "new"),
    **dict.fromkeys(("summary", "resumen"), "summary"),
    **dict.fromkeys(("unlink", "desvincular"), "unlink"),
    **dict.fromkeys(("help", "ayuda", "start"), "help"),
}
OFF = ("off", "no")
# Slack keeps "/" for itself, so "!" does as well. Telegram may add the bot's name.
_COMMAND = re.compile(r"[/!](\w+)(?:@\w+)?(?:\s+(.*))?")


class Command(NamedTuple):
    name: Name
    argument: str


def read_command(text: str) -> Command | None:
    """The command on the first line. An unknown one asks for help, unless more words make it a question."""
    if not (found := _COMMAND.fullmatch(text.strip().partition("\n")[0].strip())):
        return None
    name, argument = NAMES.get(found[1].lower()), (found[2] or "").lower()
    return Command(name or "help", argument) if name or not argument else None


def help_text(kind: Kind, language: Language) -> str:
    sign = "/" if kind == "telegram" else "!"
    lines = [
        say(language, "{sign}summary 08:00 sends your agenda each day at that time", sign=sign),
        say(language, "{sign}summary off stops it", sign=sign),
        say(language, "{sign}unlink unlinks this account", sign=sign),
        say(language, "{sign}help shows this", sign=sign),
    ]
    if kind == "email":
        lead = say(
            language,
            "A new mail starts a thread, and a reply continues it. Send files and these commands in a reply:",
        )
    else:
        lead = say(
            language, "Ask as you would in the app, in writing or by voice note, or send a photo or a file."
        )
        lines.insert(0, say(language, "{sign}new starts a new thread", sign=sign))
    return "\n".join([lead, "", *(f"- {line}" for line in lines)])
