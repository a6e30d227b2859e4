"""`legajo ui`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ui.cli.options import port_option, read_settings, workspace_option
from ui.cli.printing import note

if TYPE_CHECKING:
    from legajo import Legajo
    from tools.settings import Settings

LOOPBACK, PORT = "127.0.0.1", 8501
browser_option = click.option("--no-browser", is_flag=True, help="Only print the app's address.")


@click.command()
@port_option(PORT)
@click.option(
    "--host", default=LOOPBACK, show_default=True, help="To reach beyond this machine, set up sign-in."
)
@browser_option
@workspace_option
def ui(port: int, host: str, no_browser: bool, workspace: Path | None) -> None:
    """Open the app in a browser."""
    from legajo import Legajo

    open_app(Legajo.open(read_settings(workspace)), read_settings(None), host, port, no_browser)


def open_app(legajo: "Legajo", own: "Settings", host: str, port: int, no_browser: bool) -> None:
    """Run the app until it is stopped. `own` is the user's workspace, which can be opened from the demo."""
    from ui.app import launch

    url = launch.check(legajo, host, port)
    note(f"Legajo is at {url}. Ctrl+C stops it.")
    launch.run(legajo, own, host, port, url, open_browser=not no_browser)
