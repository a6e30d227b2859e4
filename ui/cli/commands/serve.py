"""`legajo serve`."""

import contextlib
import logging
import os
import tempfile
from pathlib import Path

import click

from ui.cli.options import read_settings, workspace_option


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=2024, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs users.")
@click.option("--verbose", is_flag=True, help="Log every request and run.")
@workspace_option
def serve(port: int, host: str, verbose: bool, workspace: Path | None) -> None:
    """Run the LangGraph server API. With LEGAJO_REDIS_URL, run one of several workers."""
    from graph.facade import Legajo
    from graph.server import launching

    legajo = Legajo.open(read_settings(workspace))
    launching.check(legajo, host, port)
    who = "It needs a token." if legajo.accounts.users_exist() else "With no users, it needs no token."
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    click.echo(f"Starting the graph `legajo` at {address}. {who} Ctrl+C stops it.", err=True)
    for chatty in ("langgraph_api", "langgraph_runtime_inmem"):
        logging.getLogger(chatty).setLevel("INFO" if verbose else "ERROR")
    with tempfile.TemporaryDirectory(prefix="legajo-server-") as scratch:
        environment, run = launching.plan(legajo, host, port, Path(scratch))
        legajo.services.close()
        os.environ.update(environment, LOG_LEVEL="INFO" if verbose else "WARNING")
        # Tracing is for whoever asks for it: LangGraph's server would take a key alone as asking.
        os.environ.setdefault("LANGSMITH_TRACING", "false")
        with contextlib.chdir(scratch):
            run()


COMMANDS = [serve]
