"""`legajo users`, `legajo tokens`, `legajo collections` and `legajo audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_list, print_outcome, tell

if TYPE_CHECKING:
    from tools.storage.audit_log import AuditTarget

full_name_option = click.option("--full-name", metavar="TEXT", help="How forms and screens name them.")
email_option = click.option("--email", metavar="ADDRESS", help="The address with which they first sign in.")
identity_option = click.option(
    "--identity", metavar="ISSUER#SUBJECT", help="Their sign-in, for a provider that verifies no addresses."
)


@listing_group("List, add, change and disable users.")
def users(as_json: bool, workspace: Path | None) -> None:
    """The people and programs that may use the app and the server."""
    print_list(
        open_legajo(workspace).accounts.users(),
        as_json,
        {
            "name": lambda user: user.name,
            "full name": lambda user: user.full_name,
            "email": lambda user: user.email,
            "role": lambda user: "disabled" if user.disabled else "administrator" if user.admin else "user",
        },
        "There are no users, so the servers answer only this machine. `legajo users add` adds one.",
    )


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
    legajo = open_legajo(workspace)
    user = legajo.accounts.add_user(name, **details)
    rights = f"who reads nothing until `legajo collections grant COLLECTION {user.name}`"
    print_outcome(user, as_json, f"Added {user.name}, {'an administrator' if user.admin else rights}.")
    if legajo.settings.oidc_issuer and not (user.email or user.identity):
        note(f"To sign in to the app they need an email: `legajo users set {user.name} --email ADDRESS`.")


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
    tell(f"Changed {open_legajo(workspace).accounts.update_user(name, **changes).name}.")


@users.command()
@click.argument("name")
@workspace_option
def disable(name: str, workspace: Path | None) -> None:
    """End a user's access at once, by every token and sign-in."""
    tell(f"Disabled {open_legajo(workspace).accounts.update_user(name, disabled=True).name}.")


@users.command()
@click.argument("name")
@workspace_option
def enable(name: str, workspace: Path | None) -> None:
    """Give a disabled user their access back."""
    tell(f"Enabled {open_legajo(workspace).accounts.update_user(name, disabled=False).name}.")


@listing_group("List, create and revoke API tokens.")
def tokens(as_json: bool, workspace: Path | None) -> None:
    """Every token, without its secret."""
    legajo = open_legajo(workspace)
    local = legajo.local_time
    print_list(
        legajo.accounts.tokens(),
        as_json,
        {
            "id": lambda token: token.id,
            "user": lambda token: token.user,
            "label": lambda token: token.label,
            "created": lambda token: local(token.created).date(),
            "expires": lambda token: local(token.expires).date() if token.expires else "never",
        },
        "There are no tokens. `legajo tokens create USER` makes one.",
    )


@tokens.command()
@click.argument("user")
@click.option("--label", default="", metavar="TEXT", help="What it is for.")
@click.option("--days", type=float, metavar="N", help="How long it lasts. By default, until it is revoked.")
@json_option
@workspace_option
def create(user: str, label: str, days: float | None, as_json: bool, workspace: Path | None) -> None:
    """Make a token that acts as USER, and print it."""
    token, secret = open_legajo(workspace).accounts.create_token(user, label, days)
    if not as_json:
        note(f"Token {token.id}, for {token.user}. Keep it now: it cannot be shown again.")
    print_outcome({**token.model_dump(), "token": secret}, as_json, secret)


@tokens.command("revoke")
@click.argument("token_id", metavar="ID")
@workspace_option
def revoke_token(token_id: str, workspace: Path | None) -> None:
    """End a token at once."""
    open_legajo(workspace).accounts.revoke_token(token_id)
    tell(f"Revoked {token_id}.")


@listing_group("List and add collections, and say who reads and edits each.")
def collections(as_json: bool, workspace: Path | None) -> None:
    """Every collection, with its readers and editors."""
    print_list(
        open_legajo(workspace).accounts.collections(),
        as_json,
        {
            "collection": lambda one: one.name,
            "you are": lambda one: one.role,
            "readers": lambda one: ", ".join(one.readers),
            "editors": lambda one: ", ".join(one.editors),
        },
        "You read no collection. Ask an administrator for one.",
    )


@collections.command("add")
@click.argument("name")
@workspace_option
def add_collection(name: str, workspace: Path | None) -> None:
    """Add an empty collection: a client, a matter or a department."""
    open_legajo(workspace).accounts.add_collection(name)
    tell(f"Added {name}.")


@collections.command()
@click.argument("name")
@workspace_option
def remove(name: str, workspace: Path | None) -> None:
    """Remove an empty collection."""
    open_legajo(workspace).accounts.remove_collection(name)
    tell(f"Removed {name}.")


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
        tell(f"{name} {'edits' if editor else 'reads'} {collection}.")


@collections.command()
@click.argument("collection")
@click.argument("names", nargs=-1, required=True, metavar="USER...")
@workspace_option
def revoke(collection: str, names: tuple[str, ...], workspace: Path | None) -> None:
    """Take a collection from users. Their past answers that drew on it are withheld too."""
    accounts = open_legajo(workspace).accounts
    administrators = {user.name for user in accounts.users() if user.admin}
    for name in names:
        accounts.grant(collection, name, None)
        left = "is an administrator, and so still reads" if name in administrators else "no longer reads"
        tell(f"{name} {left} {collection}.")


@click.command()
@click.option(
    "--last", type=click.IntRange(1), default=50, show_default=True, metavar="N", help="How many entries."
)
@json_option
@workspace_option
def audit(last: int, as_json: bool, workspace: Path | None) -> None:
    """List who changed what, latest first."""
    legajo = open_legajo(workspace)
    print_list(
        legajo.accounts.audit(last),
        as_json,
        {
            "when": lambda act: f"{legajo.local_time(act.at):%Y-%m-%d %H:%M:%S}",
            "who": lambda act: act.user,
            "did": lambda act: act.action,
            "to": lambda act: _described(act.target),
        },
        "Nothing has been changed yet.",
    )


def _described(target: "AuditTarget") -> str:
    if target.kind == "token":
        return f"token {target.id} of {target.holder}" + (f" ({target.name})" if target.name else "")
    if target.kind == "submission":
        return f"{target.name}, submission {target.id}"
    if target.unnamed:
        return f"a {target.unnamed} {target.kind} ({target.id})"
    place = f" in {target.collection}" if target.collection else ""
    return f'{target.kind} "{target.name}"{place}' if target.id else f"{target.name}{place}"
