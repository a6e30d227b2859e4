"""`legajo reports` and `legajo outlines`."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from tools.errors import LegajoError
from ui.cli.options import (
    json_option,
    open_legajo,
    print_json,
    print_table,
    printable,
    workspace_option,
)

if TYPE_CHECKING:
    from tools.result import Result

report_argument = click.argument("report", metavar="ID")


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def reports(context: click.Context, as_json: bool, workspace: Path | None) -> None:
    """List your web reports. Ask for one with: legajo ask "Write a report on ..."."""
    if context.invoked_subcommand:
        _pass_on(context)
        return
    found = open_legajo(workspace).reports.list()
    if as_json:
        print_json(found)
    elif not found:
        click.echo('You have no reports. Try: legajo ask "Write a report on Inditex"')
    else:
        rows = (
            (
                one.id,
                one.date,
                one.title,
                f"{one.filled} of {one.sections}",
                "finished" if one.finished else "unfinished",
            )
            for one in found
        )
        print_table(["id", "date", "title", "sections", "state"], rows)


@reports.command()
@report_argument
@json_option
@workspace_option
def show(report: str, as_json: bool, workspace: Path | None) -> None:
    """Print a report."""
    _print(open_legajo(workspace).reports.get(report), as_json)


@reports.command()
@report_argument
@click.option("--trace", is_flag=True, help="Print each step on standard error.")
@json_option
@workspace_option
def resume(report: str, trace: bool, as_json: bool, workspace: Path | None) -> None:
    """Finish a report that was interrupted or blocked."""
    from ui.cli.answers import progress

    with progress(trace) as on_event:
        result = open_legajo(workspace).reports.resume(report, on_event=on_event)
    _print(result, as_json)


@reports.command()
@report_argument
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Overwrite FILE.")
@workspace_option
def export(report: str, file: Path | None, force: bool, workspace: Path | None) -> None:
    """Write a report to FILE, which ends in .md or .docx. By default, a Word file named after it."""
    suffix = file.suffix.lower() if file else ".docx"
    if suffix not in (".md", ".docx"):
        raise click.BadParameter("It must end in .md or .docx.", param_hint="FILE")
    name, data = open_legajo(workspace).reports.export(report, "md" if suffix == ".md" else "docx")
    file = file or Path(name)
    try:
        with file.open("wb" if force else "xb") as written:
            written.write(data)
    except OSError as error:
        remedy = (
            "Add --force to overwrite it" if isinstance(error, FileExistsError) else "Choose another place"
        )
        raise LegajoError(f"{file} cannot be written: {error.strerror}. {remedy}.") from error
    click.echo(file)


@reports.command()
@report_argument
@click.option("--collection", metavar="NAME", help="By default, beside the documents that it quotes.")
@json_option
@workspace_option
def save(report: str, collection: str | None, as_json: bool, workspace: Path | None) -> None:
    """Add a report to the workspace as a dated source."""
    added = open_legajo(workspace).reports.save(report, collection)
    if added.failed:
        raise LegajoError(added.failed[0].reason)
    if as_json:
        print_json(added)
    else:
        click.echo(f"Saved as source {added.sources[0]}.")


@reports.command()
@report_argument
@workspace_option
def remove(report: str, workspace: Path | None) -> None:
    """Delete a report. A copy that was saved as a source stays."""
    open_legajo(workspace).reports.delete(report)
    click.echo(f"Deleted report {report}.")


@click.group(invoke_without_command=True)
@json_option
@workspace_option
@click.pass_context
def outlines(context: click.Context, as_json: bool, workspace: Path | None) -> None:
    """List the outlines that a web report can follow."""
    if context.invoked_subcommand:
        _pass_on(context)
        return
    found = open_legajo(workspace).reports.outlines()
    if as_json:
        print_json(found)
        return
    rows = (
        (one.name, "bundled" if one.bundled else "yours", ", ".join(topic.heading for topic in one.sections))
        for one in found
    )
    print_table(["name", "origin", "sections"], rows)


@outlines.command("add")
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@workspace_option
def add_outline(name: str, file: IO[bytes], workspace: Path | None) -> None:
    """Save the outline in FILE (- for standard input): a section a line, as "Heading: what to cover"."""
    from tools.text.decoding import decode

    outline = open_legajo(workspace).reports.save_outline(name, decode(file.read()))
    click.echo(printable(f"Saved {outline.name}: {', '.join(topic.heading for topic in outline.sections)}."))


@outlines.command("remove")
@click.argument("name")
@workspace_option
def remove_outline(name: str, workspace: Path | None) -> None:
    """Delete one of your outlines."""
    open_legajo(workspace).reports.delete_outline(name)
    click.echo(printable(f"Deleted {name}."))


def _pass_on(context: click.Context) -> None:
    """An option given before the subcommand counts for it too."""
    context.default_map = {str(context.invoked_subcommand): {k: v for k, v in context.params.items() if v}}


def _print(result: "Result", as_json: bool) -> None:
    from ui.cli.answers import print_result

    if as_json:
        print_json(result)
    if result.failed:
        raise LegajoError(printable(result.answer))
    if not as_json:
        print_result(result)
        if result.pending:
            click.secho(f'\nlegajo ask --thread {result.thread} "..."', dim=True, err=True)


COMMANDS = [reports, outlines]
