"""`legajo users`, `legajo tokens`, `legajo collections` and `legajo audit`."""

from pathlib import Path
from typing import Any

import click

from ui.cli.commands.threads import run_or_pass_on
from ui.cli.options import json_option, open_legajo, print_json, print_table, printable, workspace_option

full_name_option = click.option("--full-name", metavar="TEXT", help="How forms and screens name them.")
email_option = click.option("--email", metavar="ADDRESS", help="The address with which they first sign in.")
identity_option = click.option(
    "--identity", metavar="ISSUER#SUBJECT", help="Their sign-in, for a provider that verifies no addresses."
)


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def users(context: click.Context, /, **options: Any) -> None:
    """List, add, change and disable the people and programs that may use the servers."""
    run_or_pass_on(context, list_users, options)


@users.command("list")
@json_option
@workspace_option
def list_users(as_json: bool, workspace: Path | None) -> None:
    """Every user."""
    found = open_legajo(workspace).accounts.users()
    if as_json:
        print_json(found)
    elif not found:
        click.echo(
            "There are no users, so the servers answer only this machine. `legajo users add` adds one."
        )
    else:
        roles = ("disabled" if u.disabled else "administrator" if u.admin else "user" for u in found)
        rows = ([u.name, u.full_name, u.email, role] for u, role in zip(found, roles, strict=True))
        print_table(["name", "full name", "email", "role"], rows)


@users.command("add")
@click.argument("name")
@full_name_option
@email_option
@identity_option
@click.option("--admin", is_flag=True, help="They edit every collection, and change users and settings.")
@json_option
@workspace_option
def add_user(name: str, as_json: bool, workspace: Path | None, **details: Any) -> None:
    """Add a user. From the first one on, the servers need a token or a sign-in."""
    user = open_legajo(workspace).accounts.add_user(name, **details)
    if as_json:
        print_json(user)
    elif user.admin:
        click.echo(f"Added {user.name}, an administrator.")
    else:
        click.echo(f"Added {user.name}, who reads nothing until `legajo collections grant NAME {user.name}`.")


@users.command("set")
@click.argument("name")
@full_name_option
@email_option
@identity_option
@click.option("--admin/--no-admin", default=None, help="Whether they administer the workspace.")
@workspace_option
def set_user(name: str, workspace: Path | None, **details: Any) -> None:
    """Change a user's details. An empty value clears one."""
    changes: Any = {field: value for field, value in details.items() if value is not None}
    if not changes:
        raise click.UsageError("Give --full-name, --email, --identity, --admin or --no-admin.")
    click.echo(f"Changed {open_legajo(workspace).accounts.update_user(name, **changes).name}.")


@users.command()
@click.argument("name")
@workspace_option
def disable(name: str, workspace: Path | None) -> None:
    """End a user's access at once, by every token and sign-in."""
    click.echo(f"Disabled {open_legajo(workspace).accounts.update_user(name, disabled=True).name}.")


@users.command()
@click.argument("name")
@workspace_option
def enable(name: str, workspace: Path | None) -> None:
    """Give a disabled user their access back."""
    click.echo(f"Enabled {open_legajo(workspace).accounts.update_user(name, disabled=False).name}.")


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def tokens(context: click.Context, /, **options: Any) -> None:
    """List, create and revoke API tokens."""
    run_or_pass_on(context, list_tokens, options)


@tokens.command("list")
@json_option
@workspace_option
def list_tokens(as_json: bool, workspace: Path | None) -> None:
    """Every token, without its secret."""
    legajo = open_legajo(workspace)
    found, local = legajo.accounts.tokens(), legajo.services.local_time
    if as_json:
        print_json(found)
    elif not found:
        click.echo("There are no tokens. `legajo tokens create USER` makes one.")
    else:
        rows = (
            [
                t.id,
                t.user,
                t.label,
                local(t.created).date(),
                local(t.expires).date() if t.expires else "never",
            ]
            for t in found
        )
        print_table(["id", "user", "label", "created", "expires"], rows)


@tokens.command()
@click.argument("user")
@click.option("--label", default="", metavar="TEXT", help="What it is for.")
@click.option("--days", type=float, metavar="N", help="How long it lasts. By default, until it is revoked.")
@json_option
@workspace_option
def create(user: str, label: str, days: float | None, as_json: bool, workspace: Path | None) -> None:
    """Make a token that acts as USER, and print it."""
    token, secret = open_legajo(workspace).accounts.create_token(user, label, days)
    if as_json:
        print_json({**token.model_dump(), "token": secret})
    else:
        click.echo(f"Token {token.id}, for {token.user}. Keep it now: it cannot be shown again.", err=True)
        click.echo(secret)


@tokens.command("revoke")
@click.argument("token_id", metavar="ID")
@workspace_option
def revoke_token(token_id: str, workspace: Path | None) -> None:
    """End a token at once."""
    open_legajo(workspace).accounts.revoke_token(token_id)
    click.echo(f"Revoked {token_id}.")


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def collections(context: click.Context, /, **options: Any) -> None:
    """List and add collections, and say who reads and edits each."""
    run_or_pass_on(context, list_collections, options)


@collections.command("list")
@json_option
@workspace_option
def list_collections(as_json: bool, workspace: Path | None) -> None:
    """Every collection, with its readers and editors."""
    found = open_legajo(workspace).accounts.collections()
    if as_json:
        print_json(found)
    else:
        rows = ([c.name, c.role, ", ".join(c.readers), ", ".join(c.editors)] for c in found)
        print_table(["collection", "you are", "readers", "editors"], rows)


@collections.command("add")
@click.argument("name")
@workspace_option
def add_collection(name: str, workspace: Path | None) -> None:
    """Add an empty collection: a client, a matter or a department."""
    open_legajo(workspace).accounts.add_collection(name)
    click.echo(printable(f"Added {name}."))


@collections.command()
@click.argument("name")
@workspace_option
def remove(name: str, workspace: Path | None) -> None:
    """Remove an empty collection."""
    open_legajo(workspace).accounts.remove_collection(name)
    click.echo(printable(f"Removed {name}."))


@collections.command()
@click.argument("collection")
@click.argument("names", nargs=-1, required=True, metavar="USER...")
@click.option("--editor", is_flag=True, help="They may also change its sources and publish saved queries.")
@workspace_option
def grant(collection: str, names: tuple[str, ...], editor: bool, workspace: Path | None) -> None:
    """Let users read a collection."""
    accounts = open_legajo(workspace).accounts
    for name in names:
        accounts.grant(collection, name, "editor" if editor else "reader")
        click.echo(printable(f"{name} {'edits' if editor else 'reads'} {collection}."))


@collections.command()
@click.argument("collection")
@click.argument("names", nargs=-1, required=True, metavar="USER...")
@workspace_option
def revoke(collection: str, names: tuple[str, ...], workspace: Path | None) -> None:
    """Take a collection from users, with their past answers that drew on it."""
    accounts = open_legajo(workspace).accounts
    administrators = {user.name for user in accounts.users() if user.admin}
    for name in names:
        accounts.grant(collection, name, None)
        left = "is an administrator, and so still reads" if name in administrators else "no longer reads"
        click.echo(printable(f"{name} {left} {collection}."))


@click.command()
@click.option("--last", type=click.IntRange(1), default=50, show_default=True, help="How many entries.")
@json_option
@workspace_option
def audit(last: int, as_json: bool, workspace: Path | None) -> None:
    """Who changed what, latest first."""
    legajo = open_legajo(workspace)
    acts, local = legajo.accounts.audit(last), legajo.services.local_time
    if as_json:
        print_json(acts)
    else:
        rows = ([f"{local(act.at):%Y-%m-%d %H:%M:%S}", act.user, act.action, act.subject] for act in acts)
        print_table(["when", "who", "did", "to"], rows)


COMMANDS = [users, tokens, collections, audit]
