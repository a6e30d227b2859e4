"""The `legajo` command. Its modules import the assistant only when they run, so `--help` answers at once."""

import importlib
import io
import os
import pkgutil
import signal
import sys
from typing import NoReturn

import click

from tools.errors import LegajoError
from ui.cli import commands
from ui.cli.options import printable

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
    for stream in (sys.stdout, sys.stderr):
        # A console that lacks a character shows a stand-in, instead of failing.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        legajo()
    except LegajoError as error:
        _fail(str(error))
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        _fail(f"{error.strerror or error}{place}. Check the permissions and the free space, and try again.")
    except MemoryError:
        _fail("There is not enough memory. Close other programs, or work on fewer files at a time.")
    except UnicodeEncodeError:
        _fail("An argument is not valid text. Set the terminal to UTF-8, and type it again.")
    finally:
        # While threads finish their last batch, another Ctrl-C simply ends the process.
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _fail(line: str) -> NoReturn:
    click.echo(printable(line), err=True)
    sys.exit(1)
