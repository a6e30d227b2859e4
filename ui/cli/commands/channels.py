"""`legajo channels`."""

import logging
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tools.errors import EnglishError
from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_list, print_outcome

if TYPE_CHECKING:
    from legajo.channels import Channel
    from tools.channels.setup import Kind, Setup

kind_argument = click.argument("kind", type=click.Choice(["telegram", "slack", "email"]))
user_option = click.option("--user", metavar="NAME", help="For an administrator: do it for this user.")
api_option = click.option("--api-url", metavar="URL", help="The service's API, if it is not the usual one.")


@listing_group("Ask through Telegram, Slack and email.")
def channels(as_json: bool, workspace: Path | None) -> None:
    """The channels, with their state and who is linked."""
    print_list(
        open_legajo(workspace).channels.list(),
        as_json,
        {
            "channel": lambda one: one.kind,
            "write to": lambda one: one.name,
            "state": lambda one: f"{one.state}: {one.failure}" if one.failure else one.state,
            "linked": _linked,
        },
        "There are no channels. `legajo channels add` sets one up.",
    )


@channels.group()
def add() -> None:
    """Set a channel up, or change its credentials.

    Secrets are asked for, or read from standard input, one a line.
    """


@add.command()
@api_option
@json_option
@workspace_option
def telegram(api_url: str | None, as_json: bool, workspace: Path | None) -> None:
    """A Telegram bot. It asks for the token that @BotFather gave."""
    from tools.channels.setup import TelegramSetup

    _add(TelegramSetup(token=_secret("Bot token"), api_url=api_url), as_json, workspace)


@add.command()
@api_option
@json_option
@workspace_option
def slack(api_url: str | None, as_json: bool, workspace: Path | None) -> None:
    """A Slack app in Socket Mode. It asks for the bot token, and then the app token."""
    from tools.channels.setup import SlackSetup

    bot, app = _secret("Bot token (xoxb-)"), _secret("App token (xapp-)")
    _add(SlackSetup(bot_token=bot, app_token=app, api_url=api_url), as_json, workspace)


@add.command()
@click.argument("address")
@click.option("--imap", required=True, metavar="URL", help="As imaps://LOGIN@HOST.")
@click.option("--smtp", required=True, metavar="URL", help="As smtps://LOGIN@HOST, or smtp:// for STARTTLS.")
@json_option
@workspace_option
def email(address: str, imap: str, smtp: str, as_json: bool, workspace: Path | None) -> None:
    """A mailbox of Legajo's own. It asks for the password."""
    from tools.channels.setup import EmailSetup

    setup = EmailSetup(address=address, imap_url=imap, smtp_url=smtp, password=_secret("Password"))
    _add(setup, as_json, workspace)


@channels.command()
@kind_argument
@json_option
@workspace_option
def remove(kind: "Kind", as_json: bool, workspace: Path | None) -> None:
    """Forget a channel's credentials, and unlink everyone. Their threads stay."""
    open_legajo(workspace).channels.remove(kind)
    print_outcome({"removed": kind}, as_json, f"Removed {kind}.")


@channels.command()
@kind_argument
@user_option
@json_option
@workspace_option
def link(kind: "Kind", user: str | None, as_json: bool, workspace: Path | None) -> None:
    """Print a one-time code that links the account which sends it."""
    code = open_legajo(workspace).channels.code(kind, user)
    print_outcome(code, as_json, code.code)
    how = "from the user's registered address" if kind == "email" else "in a direct message"
    note(f"Send it to {code.send_to} {how}, within {code.minutes} minutes. It works once.")


@channels.command()
@kind_argument
@user_option
@json_option
@workspace_option
def unlink(kind: "Kind", user: str | None, as_json: bool, workspace: Path | None) -> None:
    """Stop answering a linked account."""
    open_legajo(workspace).channels.unlink(kind, user)
    print_outcome({"unlinked": kind}, as_json, "Unlinked.")


@channels.command()
@kind_argument
@click.argument("at", metavar="HH:MM|off")
@user_option
@json_option
@workspace_option
def summary(kind: "Kind", at: str, user: str | None, as_json: bool, workspace: Path | None) -> None:
    """Send the agenda each morning, on the days when it has something."""
    legajo = open_legajo(workspace)
    time = legajo.channels.set_summary(kind, None if at.lower() == "off" else at, user)
    told = f"at {time} ({legajo.region.time_zone})" if time else "off"
    print_outcome({"summary_at": time}, as_json, f"The morning summary is {told}.")


@channels.command()
@workspace_option
def run(workspace: Path | None) -> None:
    """Answer on every channel until Ctrl+C. A running app or server does it by itself."""
    legajo = open_legajo(workspace)
    legajo.scope.require_admin()
    if not (found := legajo.channels.list()):
        raise EnglishError("There are no channels. `legajo channels add` sets one up.")
    logging.basicConfig(format="%(message)s")
    note(f"Answering as {', '.join(f'{one.name} ({one.kind})' for one in found)}. Ctrl+C stops it.")
    try:
        legajo.sources.warm_up()
        legajo.chat.warm_up()
        threading.Event().wait()
    except KeyboardInterrupt:
        note("Stopping.")
    finally:
        legajo.close()


def _secret(label: str) -> str:
    """Never an option, which other users of the machine and the shell's history would see."""
    if sys.stdin.isatty():
        return str(click.prompt(label, hide_input=True, err=True))
    if not (secret := sys.stdin.readline().strip()):
        raise EnglishError(f"{label} is missing. Give it as a line on standard input.")
    return secret


def _add(setup: "Setup", as_json: bool, workspace: Path | None) -> None:
    channel = open_legajo(workspace).channels.add(setup)
    then = f"`legajo channels link {channel.kind}` gives each person their code."
    print_outcome(channel, as_json, f"Set up {channel.kind}, as {channel.name}. {then}")


def _linked(channel: "Channel") -> str:
    return ", ".join(
        link.user
        + f" (summary at {link.summary_at})" * bool(link.summary_at)
        + " (not answered)" * (not link.in_force)
        for link in channel.links
    )
