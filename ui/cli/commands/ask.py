"""`legajo ask` and `legajo chat`."""

import datetime as dt
import uuid
from contextlib import nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from ui.cli.options import (
    collections_option,
    json_option,
    now_option,
    open_legajo,
    trace_option,
    workspace_option,
)
from ui.cli.printing import note
from ui.cli.progress import advance_move

if TYPE_CHECKING:
    from legajo import Legajo
    from tools.result import Result

agent_option = click.option(
    "--agent",
    type=click.Choice(["rag", "web", "sql", "form", "help"]),
    help="Choose who answers: rag is your documents, and sql your databases.",
)
thread_option = click.option(
    "--thread", metavar="ID", help="Continue this thread, a pending form included. A new id starts one."
)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("question", nargs=-1)
@agent_option
@thread_option
@collections_option
@click.option("--attach", "files", multiple=True, type=FILE, help="Add a private file, and ask about it.")
@click.option("--outline", metavar="OUTLINE", help="For a web report: a saved outline's name, or sections.")
@click.option(
    "--batch", type=click.File("rb"), help="Answer JSON Lines of {id, question, now?, agent?, thread?}."
)
@now_option
@trace_option
@json_option
@workspace_option
def ask(
    question: tuple[str, ...],
    agent: str | None,
    thread: str | None,
    collections: tuple[str, ...],
    files: tuple[Path, ...],
    outline: str | None,
    batch: IO[bytes] | None,
    now: dt.datetime | None,
    trace: bool,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """Ask the assistant one question.

    It answers from your documents, your databases or the web, or fills in a form.
    """
    if bool(question) == bool(batch):
        raise click.UsageError("Give either a QUESTION or --batch FILE.")
    legajo = _open(workspace, agent)

    from tools.task import Filters
    from ui.cli.answers import print_answer, progress
    from ui.cli.batch import BatchLine, run_batch
    from ui.cli.conversation import attach, stoppable

    attached = [source for file in files for source in attach(legajo, file)]

    def answer(line: BatchLine) -> "Result":
        own_thread = line.thread or thread or str(uuid.uuid4())
        # In a batch, Ctrl-C ends the whole of it.
        with nullcontext() if batch else stoppable(legajo, own_thread), progress(trace) as on_event:
            result = legajo.chat.ask(
                line.question,
                thread=own_thread,
                agent=line.agent or agent,
                now=line.now or now,
                filters=Filters(collections=list(collections)),
                outline=outline,
                attached=attached,
                on_event=on_event,
            )
        if result.form and result.form.status == "queued":
            # This process is about to end, so it sends the queued submission on its way out.
            click.get_current_context().call_on_close(legajo.forms.send_due)
        return result

    if batch:
        run_batch(batch, answer)
    else:
        print_answer(answer(BatchLine(question=" ".join(question))), as_json)
    advance_move(legajo)


@click.command()
@agent_option
@thread_option
@collections_option
@now_option
@trace_option
@workspace_option
def chat(
    agent: str | None,
    thread: str | None,
    collections: tuple[str, ...],
    now: dt.datetime | None,
    trace: bool,
    workspace: Path | None,
) -> None:
    """Talk with the assistant in this terminal."""
    from tools.task import Filters
    from ui.cli.conversation import converse

    filters = Filters(collections=list(collections))
    legajo = _open(workspace, agent)
    with legajo.sources.moving_meanwhile():
        converse(legajo, thread, trace, agent=agent, now=now, filters=filters)


def _open(workspace: Path | None, agent: str | None) -> "Legajo":
    from concurrent.futures import ThreadPoolExecutor

    legajo = open_legajo(workspace)
    if agent in (None, "rag"):
        # The search models load while LangGraph is imported. If that fails, their first use says why.
        ThreadPoolExecutor(1).submit(legajo.sources.prepare_search_models)
    if hint := legajo.configuration.hint():
        note(hint)
    return legajo
