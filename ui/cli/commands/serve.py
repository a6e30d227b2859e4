"""`legajo serve`."""

import logging
import os
from pathlib import Path

import click

from ui.cli.options import port_option, read_settings, workspace_option
from ui.cli.printing import note


@click.command()
@port_option(2024)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="To reach beyond this machine, add users."
)
@click.option("--studio", "for_studio", is_flag=True, help="Let LangSmith Studio in, and print its link.")
@click.option("--verbose", is_flag=True, help="Log every request and run.")
@workspace_option
def serve(port: int, host: str, for_studio: bool, verbose: bool, workspace: Path | None) -> None:
    """Run the LangGraph server API. With LEGAJO_REDIS_URL, run one of several workers."""
    from legajo import Legajo
    from ui.server import launch, studio

    legajo = Legajo.open(read_settings(workspace))
    for_studio = for_studio or studio.is_on(legajo.settings)
    address = launch.check(legajo, host, port, for_studio)
    who = "It needs a token." if legajo.accounts.users_exist() else "With no users, it needs no token."
    note(f"Starting the graph `legajo` at {address}. {who} Ctrl+C stops it.")
    if for_studio:
        os.environ[studio.SWITCH] = "1"
        note(f"Studio: {studio.link(address)}")
        if legajo.accounts.users_exist():
            note("In Studio's connection settings, add the header `Authorization` with `Bearer TOKEN`.")
    for chatty in ("langgraph_api", "langgraph_runtime_inmem"):
        logging.getLogger(chatty).setLevel("INFO" if verbose else "ERROR")
    environment, run = launch.plan(legajo, host, port)
    legajo.close()
    os.environ.update(environment, LOG_LEVEL="INFO" if verbose else "WARNING")
    run()
