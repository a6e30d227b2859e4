"""`legajo ui`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ui.cli.options import read_settings, workspace_option

if TYPE_CHECKING:
    from graph.facade import Legajo
    from tools.settings import Settings

LOOPBACK = "127.0.0.1"
port_option = click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the app's address.")


@click.command()
@port_option
@click.option("--host", default=LOOPBACK, show_default=True, help="Any but loopback needs users and OIDC.")
@browser_option
@workspace_option
def ui(port: int, host: str, no_browser: bool, workspace: Path | None) -> None:
    """Open the app in a browser: chat, sources, graph, activity and settings."""
    from graph.facade import Legajo

    open_app(Legajo.open(read_settings(workspace)), read_settings(None), host, port, no_browser)


def open_app(legajo: "Legajo", own: "Settings", host: str, port: int, no_browser: bool) -> None:
    """`own` is where the app leads from the demo."""
    from ui.app import launching

    url = launching.check(legajo, host, port)
    click.echo(f"Legajo is at {url}. Ctrl+C stops it.", err=True)
    launching.run(legajo, own, host, port, url, open_browser=not no_browser)


COMMANDS = [ui]
