"""What the commands share: the workspace, `--json`, `--now`, and groups that list what they hold."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tools.errors import EnglishError

if TYPE_CHECKING:
    from legajo import Legajo
    from tools.settings import Settings


def _moment(text: str) -> dt.datetime:
    try:
        return dt.datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("Write it as 2024-12-16, or as 2024-12-16T12:00.") from None


workspace_option = click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The workspace's folder. By default LEGAJO_WORKSPACE, or your data directory.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")
now_option = click.option(
    "--now",
    type=_moment,
    metavar="DATETIME",
    help='The moment from which "last week" counts, such as 2024-12-16T12:00.',
)
trace_option = click.option("--trace", is_flag=True, help="Print each step on standard error.")
collections_option = click.option(
    "--collection", "collections", multiple=True, metavar="NAME", help="Look only in this collection."
)


def port_option(default: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--port", type=click.IntRange(1, 65535), default=default, show_default=True, metavar="N"
    )


def listing_group(about: str) -> Callable[[Callable[..., None]], click.Group]:
    """Make a command group of a listing function, which runs as `list` and when no subcommand is named."""

    def make(function: Callable[..., None]) -> click.Group:
        listing = click.command("list")(json_option(workspace_option(function)))

        def run(**options: Any) -> None:
            if click.get_current_context().invoked_subcommand:
                pass_on(**options)
            else:
                function(**options)

        return click.Group(
            function.__name__,
            [listing],
            invoke_without_command=True,
            params=listing.params,
            callback=run,
            help=about,
        )

    return make


def pass_on(**options: Any) -> None:
    """Hand the options that were given before a subcommand on to it, as its defaults."""
    context = click.get_current_context()
    context.default_map = {
        str(context.invoked_subcommand): {name: value for name, value in options.items() if value}
    }


def read_settings(workspace: Path | None) -> "Settings":
    from pydantic import ValidationError
    from pydantic_settings import SettingsError

    from tools.settings import Settings

    try:
        return Settings(workspace=workspace) if workspace else Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"LEGAJO_{str(fault['loc'][0]).upper()}"
        raise EnglishError(f"{name} is not valid: {fault['msg']}. Correct it, or unset it.") from error
    except SettingsError as error:
        raise EnglishError(f"A LEGAJO_ variable is not valid ({error}). Correct it, or unset it.") from error


def open_legajo(workspace: Path | None) -> "Legajo":
    """Open the workspace for this command, as the user of LEGAJO_TOKEN if that is set."""
    from legajo import Legajo

    legajo = Legajo.open(settings := read_settings(workspace))
    click.get_current_context().call_on_close(legajo.disconnect)
    if settings.token:
        return legajo.as_user(legajo.accounts.authenticate(settings.token.get_secret_value()))
    return legajo
