"""The `legajo` command. Its modules import the assistant only when they run, so `--help` answers at once."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from tools.errors import LegajoError
from ui.cli.commands import (
    accounts,
    agenda,
    ask,
    backup,
    brief,
    channels,
    config,
    connectors,
    databases,
    demo,
    doctor,
    drafts,
    evaluate,
    filing,
    forms,
    mailboxes,  # noqa: F401 (it adds its commands to `connectors`)
    memory,
    queries,
    reports,
    review,
    serve,
    setup,
    sources,
    threads,
    ui,
)
from ui.cli.options import pass_on, workspace_option
from ui.cli.printing import note

# Libraries read these when they are imported. Nothing leaves the machine unless the user turns it on.
QUIET_LIBRARIES = {"ANONYMIZED_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}

COMMANDS: dict[str, list[click.Command]] = {
    "Start": [demo.demo, setup.setup, ui.ui, doctor.doctor],
    "Ask": [
        ask.ask,
        ask.chat,
        sources.search,
        threads.threads,
        threads.feedback,
        memory.memory,
        channels.channels,
    ],
    "Work on a matter": [brief.brief, agenda.agenda, drafts.drafts],
    "Documents and conversations": [
        sources.add,
        sources.sources,
        sources.correct,
        sources.versions,
        sources.remove,
        sources.reindex,
        connectors.connectors,
        connectors.sync,
        filing.filing,
        review.review,
    ],
    "Databases, forms and the web": [
        databases.connect,
        databases.databases,
        queries.queries,
        forms.forms,
        reports.reports,
        reports.outlines,
    ],
    "Administer": [
        config.config,
        accounts.users,
        accounts.collections,
        accounts.tokens,
        accounts.audit,
        backup.backup,
        backup.restore,
        serve.serve,
    ],
    "Measure": [evaluate.evaluate, evaluate.bench],
}


class CommandsByTask(click.Group):
    """Lists the commands in `--help` under the headings of `COMMANDS`."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, commands in COMMANDS.items():
            with formatter.section(task):
                formatter.write_dl([(f"{one.name:<11}", one.get_short_help_str(80)) for one in commands])


@click.group(
    cls=CommandsByTask,
    commands=[command for commands in COMMANDS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="legajo")
@workspace_option
def legajo(workspace: Path | None) -> None:
    """An assistant for a firm's working knowledge, in Spanish and English. Start with `legajo demo`."""
    pass_on(workspace=workspace)


def main() -> None:
    # Importing makes many objects and little garbage. At its usual pace the collector slows every start.
    gc.set_threshold(50_000)
    # Freezing at exit spares the collector freeing each module, which takes a fifth of a short command.
    atexit.register(gc.freeze)
    os.environ.update(QUIET_LIBRARIES)
    # Numpy's products are small here. Its other threads would only spin, and take cores from the embedder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    note(line)
    sys.exit(1)
