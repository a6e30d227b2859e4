"""The `legajo` command. Its modules import the assistant only when they run, so `--help` answers at once."""

import importlib
import os
import pkgutil
import sys

import click

from tools.errors import LegajoError
from ui.cli import commands

# Libraries read these when they are imported. Nothing leaves the machine unless the user turns it on.
QUIET_LIBRARIES = {"ANONYMIZED_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="legajo")
def legajo() -> None:
    """An assistant for a firm's working knowledge, in Spanish and English. Start with `legajo demo`."""


for _module in pkgutil.iter_modules(commands.__path__):
    for _command in importlib.import_module(f"{commands.__name__}.{_module.name}").COMMANDS:
        legajo.add_command(_command)


def main() -> None:
    os.environ.update(QUIET_LIBRARIES)
    try:
        legajo()
    except LegajoError as error:
        click.echo(str(error), err=True)
        sys.exit(1)
