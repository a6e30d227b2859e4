"""`legajo connectors add imap`, and the commands that change a mailbox."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli.commands.connectors import Command, add, adding_options, connectors, named, print_added
from ui.cli.options import open_legajo
from ui.cli.printing import note, print_list, print_outcome

if TYPE_CHECKING:
    from legajo.mailboxes import Mailboxes
    from tools.mailbox.credentials import Credential
    from tools.mailbox.oauth import Grant


def sign_in_options(command: Command) -> Command:
    providers = click.Choice(["microsoft", "google"])
    for option in (
        click.option("--tenant", default="organizations", metavar="ID", help="Your Microsoft tenant."),
        click.option("--client-id", default="", metavar="ID", help="Your application's, at the provider."),
        click.option("--oauth", type=providers, help="Sign in at the provider, with no password."),
    ):
        command = option(command)
    return command


@add.command()
@click.argument("url")
@click.option("--collection", metavar="NAME", help="File all its mail here. By default it stays private.")
@click.option(
    "--folder", "folders", multiple=True, metavar="FOLDER=NAME", help="File a folder's mail in NAME."
)
@click.option("--skip", multiple=True, metavar="FOLDER", help="Do not read this folder.")
@sign_in_options
@adding_options
def imap(
    url: str,
    collection: str | None,
    folders: tuple[str, ...],
    skip: tuple[str, ...],
    name: str | None,
    prune: bool,
    as_json: bool,
    workspace: Path | None,
    **sign_in: Any,
) -> None:
    """Keep in step with your mailbox, which Legajo only ever reads.

    URL is as imaps://ana@firm.example@imap.firm.example, with /Folder to read only that one. The password is
    asked for, or read from standard input.
    """
    from tools.mailbox.address import parse

    if not all("=" in one for one in folders):
        raise click.UsageError("Write --folder as FOLDER=COLLECTION.")
    homes = {one.rpartition("=")[0]: one.rpartition("=")[2] for one in folders}
    part = open_legajo(workspace).mailboxes
    credential = None if parse(url)[1] and not sign_in["oauth"] else _credential(part, url, **sign_in)
    added = part.add(url, credential, collection=collection, folders=homes, skip=skip, name=name, prune=prune)
    print_added(added, as_json)


@connectors.command("sign-in")
@sign_in_options
@named
def sign_in_again(name: str, as_json: bool, workspace: Path | None, **sign_in: Any) -> None:
    """Give a mailbox its new password, or sign in to it again."""
    legajo = open_legajo(workspace)
    credential = _credential(legajo.mailboxes, legajo.connectors.get(name).place, **sign_in)
    changed = legajo.mailboxes.sign_in_again(name, credential)
    print_outcome(changed, as_json, f"Signed in to {changed.name}.")


@connectors.command("map")
@named
@click.argument("folder", required=False)
@click.argument("collection", required=False)
@click.option("--clear", is_flag=True, help="End the folder's mapping. What it filed stays.")
def map_folder(
    name: str, folder: str | None, collection: str | None, clear: bool, as_json: bool, workspace: Path | None
) -> None:
    """File the mail of a mailbox's folder in a collection. With only NAME, list its folders."""
    if (folder is not None) != (bool(collection) != clear) or (collection and clear):
        raise click.UsageError("Give a folder, and either a collection or --clear.")
    part = open_legajo(workspace).mailboxes
    if folder is not None:
        part.map_folder(name, folder, collection)
    found = [{"folder": one, "collection": home} for one, home in part.folders(name).items()]
    columns = {"folder": lambda one: one["folder"], "collection": lambda one: one["collection"]}
    print_list(found, as_json, columns, "It has no folders.")


def _credential(part: "Mailboxes", url: str, oauth: Any, client_id: str, tenant: str) -> "Credential":
    from tools.mailbox.oauth import Grant

    if not oauth:
        return _secret("Password")
    if oauth == "microsoft":
        return _by_device_code(part, url, Grant(oauth, client_id, tenant=tenant))
    return _by_redirect(part, url, Grant(oauth, client_id, _secret("Client secret") if client_id else ""))


def _secret(label: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(label, hide_input=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _by_device_code(part: "Mailboxes", url: str, application: "Grant") -> "Grant":
    from tools.mailbox.oauth import NotYet

    started = part.begin_sign_in(url, application)
    note(f"Open {started.url} and enter the code {started.user_code}.")
    interval = started.interval
    while True:
        time.sleep(interval)
        try:
            return part.finish_sign_in(started)
        except NotYet as pending:
            interval += 5 * pending.slow_down


def _by_redirect(part: "Mailboxes", url: str, application: "Grant") -> "Grant":
    from http.server import BaseHTTPRequestHandler, HTTPServer

    arrived: list[str] = []

    class Landing(BaseHTTPRequestHandler):
        timeout = 5

        def do_GET(self) -> None:
            arrived.extend([self.path] * (started.proof["state"] in self.path))
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"Go back to the terminal.")

        def log_message(self, *_: object) -> None:
            """The address holds the code, so it is not printed."""

    with HTTPServer(("127.0.0.1", 0), Landing) as server:
        started = part.begin_sign_in(url, application, server.server_port)
        note("Open this in a browser on this machine:", started.url)
        while not arrived:
            server.handle_request()
    return part.finish_sign_in(started, arrived[0])
