"""`legajo brief`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from tools.errors import LegajoError
from ui.cli.options import json_option, open_legajo, workspace_option
from ui.cli.printing import note, print_json, tell, write_file

if TYPE_CHECKING:
    from legajo import Legajo
    from legajo.brief_page import BriefPage

KINDS: dict[str, Literal["md", "docx"]] = {".md": "md", ".docx": "docx"}
PROGRESS_LINES = 10


@click.command()
@click.argument("collection")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write it to a .docx or .md file, with its sources.",
)
@click.option("--refresh", is_flag=True, help="Have the model bring it and the agenda up to date now.")
@click.option(
    "--keep-current/--no-keep-current",
    default=None,
    help="Whether a running app or server sends each new source of this collection to the model.",
)
@json_option
@workspace_option
def brief(
    collection: str,
    output: Path | None,
    refresh: bool,
    keep_current: bool | None,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """Print a matter's cited brief.

    It says where the matter stands, what is open, the money, the terms in force and who is who. Until a
    model has written one, it gives the timeline, the people and the latest activity.
    """
    from tools.result import Result
    from ui.cli.answers import print_result

    if output and output.suffix.lower() not in KINDS:
        raise click.BadParameter("It must end in .docx or .md.", param_hint="--output")
    legajo = open_legajo(workspace)
    collection = legajo.matters.named(collection)
    if refresh or keep_current:
        note(legajo.matters.what_is_sent(collection))
    if keep_current is not None:
        legajo.matters.keep_current(collection, keep_current)
        note(
            f"{collection} is kept current while `legajo ui` or `legajo serve` runs."
            if keep_current
            else f"{collection} is not kept current. Its brief and its agenda stay."
        )
    failure = _refresh(legajo, collection) if refresh else None
    page = legajo.matters.page(collection)
    if output:
        write_file(output, legajo.matters.export(collection, KINDS[output.suffix.lower()])[1])
    if as_json:
        print_json(page)
    elif output:
        tell(str(output))
        note(" ".join(page.notices))
    else:
        print_result(Result(answer=page.as_markdown()))
    if failure:
        raise failure
    if not (refresh or as_json):
        _advise(page)


def _refresh(legajo: "Legajo", collection: str) -> LegajoError | None:
    """Returns what stopped it, so that the last good brief can be printed first."""

    def show(done: int, total: int) -> None:
        if done * PROGRESS_LINES // total != (done - 1) * PROGRESS_LINES // total:
            note(f"Reading: {done} of {total}." + " Writing the brief." * (done == total), dim=True)

    # With neither a model nor a brief, all that is shown is worked out afresh, so nothing is behind.
    if not (legajo.configuration.model_name() or legajo.matters.brief(collection).written):
        return None
    try:
        usage = legajo.matters.refresh(collection, show)
    except LegajoError as error:
        return error
    note(f"Up to date. Calls to the model: {usage.model_calls}.")
    return None


def _advise(page: "BriefPage") -> None:
    if page.failure:
        note(f"The last update stopped: {page.failure}")
    if page.unread and not page.is_updating:
        command = f"legajo brief {shlex.quote(page.collection)} --refresh"
        note(f"With a model, `{command}` {'brings it up to date' if page.written else 'writes one'}.")
