"""Adding, listing, searching, correcting and removing sources, and their versions."""

import datetime as dt
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from tools.errors import EnglishError
from ui.cli.options import collections_option, json_option, now_option, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_list, print_outcome, tell, write_file
from ui.cli.progress import advance_move, progress_bar

if TYPE_CHECKING:
    from tools.library.catalogue import Source
    from tools.library.report import Change
    from tools.result import Result


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--collection", metavar="NAME", help="Where they go: a client, a matter or a department.")
@click.option("--per-folder", is_flag=True, help="Make a collection of each folder inside the one given.")
@click.option("--prune", is_flag=True, help="Erase the sources that are no longer in these folders or files.")
@click.option("--force", is_flag=True, help="With --prune, even from a folder that has lost all its files.")
@click.option(
    "--parser", type=click.Choice(["llamaparse"]), help="Send documents to this service to be read."
)
@json_option
@workspace_option
def add(paths: tuple[Path, ...], as_json: bool, workspace: Path | None, **options: Any) -> None:
    """Add files or folders. Run it again to pick up what has changed."""
    if options["force"] and not options["prune"]:
        raise click.UsageError("--force goes with --prune.")
    with progress_bar() as progress:
        report = open_legajo(workspace).sources.add(paths, progress=progress, **options)
    note(*map(_outcome, report.changes), *report.notices, *(failure.reason for failure in report.failed))
    counts = [f"{report.added} added", f"{report.updated} updated", f"{report.unchanged} unchanged"]
    counts += [f"{report.removed} removed"] * options["prune"]
    counts += [f"{len(report.failed)} failed"] * bool(report.failed)
    indexed = f"Indexed {report.fragments:,} fragments in {report.seconds:.1f} s."
    print_outcome(report, as_json, f"Sources: {', '.join(counts)}. {indexed}")
    if report.failed:
        raise SystemExit(1)


def _outcome(change: "Change") -> str:
    named = change.title if change.title == change.file else f"{change.title} ({change.file})"
    named += f", in {change.collection}"
    if change.what == "replaced":
        earlier = (change.version or 0) - 1
        return f"Replaced {named}. What it held is kept as version {earlier} of {change.source}."
    if change.what == "shortened":
        return (
            f"Removed the mails whose files are gone from {named}. Other mails' files may still quote them."
        )
    return f"Added new messages to {named}." if change.what == "continued" else f"Removed {named}."


@click.command()
@click.option("--collection", metavar="NAME", help="Only this collection's.")
@json_option
@workspace_option
def sources(collection: str | None, as_json: bool, workspace: Path | None) -> None:
    """List the sources."""
    print_list(
        open_legajo(workspace).sources.list(collection),
        as_json,
        {
            "id": lambda one: one.id,
            "title": lambda one: one.title + " (missing)" * one.missing,
            "collection": lambda one: one.collection,
            "date": _date,
            "messages": lambda one: one.messages or None,
            "pages": lambda one: one.pages or None,
            "fragments": lambda one: one.fragments,
        },
        f"There are no sources in {collection}. `legajo sources` lists them all."
        if collection
        else "There are no sources yet. Add some with `legajo add PATH`.",
    )


def _date(source: "Source") -> str:
    """A source's date, cut to the year or the month if no more is known."""
    known = {"day": 10, "month": 7, "year": 4}[source.precision]
    return source.date.isoformat()[:known] if source.date else "undated"


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="SOURCE...")
@json_option
@workspace_option
def remove(names: tuple[str, ...], as_json: bool, workspace: Path | None) -> None:
    """Erase sources, by id or title. They go from every index and past answer too."""
    removed = open_legajo(workspace).sources.remove(names)
    told = "\n".join(f"Removed {source.title}." for source in removed)
    note(*filter(None, (source.still_quoted for source in removed)))
    quoting = list(dict.fromkeys(other.id for source in removed for other in source.quoted_in))
    print_outcome({"removed": [source.id for source in removed], "quoted_in": quoting}, as_json, told)


@click.command()
@click.argument("source")
@click.option("--title", help="Its title.")
@click.option("--date", metavar="DATE", help='Its date, such as 2024-03-10, or "none".')
@click.option(
    "--period", metavar="PERIOD", help='What it reports on, such as "2023" or "Q2 2024", or "none".'
)
@click.option("--attach-to", metavar="SOURCE", help='The conversation that it belongs to, or "none".')
@click.option("--collection", metavar="NAME", help="Move it to this collection.")
@json_option
@workspace_option
def correct(source: str, as_json: bool, workspace: Path | None, **typed: str | None) -> None:
    """Correct a source's title or date, attach it, or move it."""
    given = {name: value for name, value in typed.items() if value is not None}
    if not given:
        raise click.UsageError("Say what to correct, such as --title or --date.")
    part = open_legajo(workspace).sources
    before = part.get(source)
    corrected = part.correct_as_typed(before.id, **given)
    if before.attached_to and not corrected.attached_to and "attach_to" not in given:
        note(f"It is no longer attached to its conversation, which stays in {before.collection}.")
    if "date" in given and corrected.date and corrected.last and corrected.last[:10] > str(corrected.date):
        note(f"Its messages moved with it, and now end on {corrected.last[:10]}.")
    print_outcome(corrected, as_json, f"{corrected.title} ({_date(corrected)}, in {corrected.collection}).")


@click.group()
def versions() -> None:
    """List, add, read or restore the versions of a source."""


@versions.command("list")
@click.argument("source")
@json_option
@workspace_option
def list_versions(source: str, as_json: bool, workspace: Path | None) -> None:
    """List a source's versions."""
    legajo = open_legajo(workspace)
    print_list(
        legajo.sources.versions(legajo.sources.get(source).id),
        as_json,
        {
            "version": lambda one: f"{one.number} (current)" if one.current else one.number,
            "added": lambda one: f"{legajo.local_time(one.added):%Y-%m-%d %H:%M}",
            "file": lambda one: one.file,
            "messages": lambda one: one.messages or None,
            "fragments": lambda one: one.fragments,
        },
        "",
    )


@versions.command("add")
@click.argument("source")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@json_option
@workspace_option
def add_version(source: str, file: Path, as_json: bool, workspace: Path | None) -> None:
    """Make FILE the source's new version. The earlier ones are kept."""
    from tools.library.folders import contents

    part = open_legajo(workspace).sources
    try:
        name, data = contents(file)
    except OSError as error:
        raise EnglishError(f"{file} could not be opened: {error.strerror}. Check the path.") from error
    report = part.upload_version(part.get(source).id, name, data)
    note(*report.notices)
    told = "\n".join(map(_outcome, report.changes))
    print_outcome(report, as_json, told or f"{name} has nothing new, so nothing was changed.")


@versions.command("show")
@click.argument("source")
@click.argument("number", type=int)
@click.option("--output", type=click.Path(path_type=Path), metavar="FILE", help="Save its file here instead.")
@click.option("--force", is_flag=True, help="Overwrite that file.")
@json_option
@workspace_option
def show_version(
    source: str, number: int, output: Path | None, force: bool, as_json: bool, workspace: Path | None
) -> None:
    """Print a version's text, or save its file."""
    part = open_legajo(workspace).sources
    source = part.get(source).id
    if output:
        name, data = part.original(source, version=number)
        write_file(output, data, overwrite=force)
        print_outcome({"file": name, "output": str(output)}, as_json, f"Saved {name} as {output}.")
    else:
        fragments = part.read_version(source, number)
        print_outcome(fragments, as_json, "\n\n".join(piece.text for piece in fragments))


@versions.command("restore")
@click.argument("source")
@click.argument("number", type=int)
@json_option
@workspace_option
def restore_version(source: str, number: int, as_json: bool, workspace: Path | None) -> None:
    """Go back to an earlier version. The one that it replaces is kept."""
    part = open_legajo(workspace).sources
    chosen = part.get(source)
    latest = part.restore_version(chosen.id, number)
    told = (
        f"Restored version {number} of {chosen.title}. What it held is kept as version {latest.number - 1}."
    )
    print_outcome(latest, as_json, told)


@click.command()
@click.argument("query", nargs=-1)
@click.option(
    "--words",
    type=click.IntRange(1),
    default=1500,
    show_default=True,
    metavar="N",
    help="How many words of passages to print.",
)
@collections_option
@click.option("--title", help="Only in sources whose title or file name holds this.")
@click.option(
    "--year", type=click.IntRange(1, 9998), metavar="YEAR", help="Only in material of, or about, this year."
)
@click.option("--person", help="Only in sources where this person speaks or is named.")
@click.option("--batch", type=click.File("rb"), help="Search for JSON Lines of {id, question, now?}.")
@now_option
@json_option
@workspace_option
def search(
    query: tuple[str, ...],
    words: int,
    batch: IO[bytes] | None,
    now: dt.datetime | None,
    as_json: bool,
    workspace: Path | None,
    **limits: Any,
) -> None:
    """List the passages that best match a query. It answers nothing, and keeps weak matches too."""
    if bool(query) == bool(batch):
        raise click.UsageError("Give either a QUERY or --batch FILE.")
    from tools.task import Filters
    from ui.cli.batch import run_batch

    legajo = open_legajo(workspace)
    found, filters = legajo.sources, Filters(**limits)
    if batch:
        run_batch(batch, lambda line: found.search(line.question, line.now or now, words, filters))
    elif as_json:
        print_json(found.search(" ".join(query), now, words, filters))
    else:
        ranking = found.search(" ".join(query), now, words, filters)
        if ranking.evidence and not found.matches(" ".join(query), now, filters).evidence:
            note("Nothing matches. These passages are only the nearest.")
        _print_ranking(ranking)
    advance_move(legajo)


def _print_ranking(result: "Result") -> None:
    from tools.citations.passages import describe

    note(*result.notices)
    if not result.evidence:
        tell("There is nothing to search. Add sources with `legajo add PATH`, or loosen the filters.")
    for rank, piece in enumerate(result.evidence, 1):
        tell(f"{rank}. {describe(piece, 'en')}", bold=True)
        tell(f"{piece.text}\n")


@click.command()
@workspace_option
def reindex(workspace: Path | None) -> None:
    """Read again what an earlier release read, finish a move to another embedder, and build the indexes."""
    with progress_bar() as progress:
        report = open_legajo(workspace).sources.reindex(progress)
    note(*report.notices)
    if report.updated or report.added:
        tell(f"Sources read again: {report.updated} updated, {report.added} added.")
    tell("The indexes were rebuilt.")
