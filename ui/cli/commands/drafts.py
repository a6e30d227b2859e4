"""`legajo drafts`."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_list, print_outcome, tell, write_file

if TYPE_CHECKING:
    from legajo.drafts import CheckedDraft
    from tools.drafts.versions import DraftVersion

draft_argument = click.argument("draft", metavar="ID")
file_argument = click.argument("file", required=False, type=click.File("rb"))
subject_option = click.option("--subject", metavar="TEXT", help="Its subject, if it is a mail.")
matter_option = click.option("--collection", metavar="NAME", help="The matter that it belongs to.")
reply_option = click.option(
    "--reply-to", metavar="MAIL", help="The mail that it answers, from `drafts mails`."
)


@listing_group("List, show, edit and export drafts of letters, mails and memos.")
def drafts(as_json: bool, workspace: Path | None) -> None:
    """Your drafts, with the one last worked on first."""
    print_list(
        open_legajo(workspace).drafts.list(),
        as_json,
        {
            "id": lambda one: one.id,
            "matter": lambda one: one.collection,
            "version": lambda one: one.current.number,
            "title": lambda one: one.title,
        },
        "You have no drafts. Ask for a letter, or start one with `legajo drafts new FILE`.",
    )


@drafts.command()
@draft_argument
@click.option("--version", "number", type=int, metavar="N", help="An earlier version.")
@json_option
@workspace_option
def show(draft: str, number: int | None, as_json: bool, workspace: Path | None) -> None:
    """Print a draft's text. Its citations and warnings go to standard error."""
    own = open_legajo(workspace).drafts
    if as_json:
        print_json(own.get(draft) if number is None else own.version(draft, number))
    elif number is None:
        _print_version((found := own.get(draft)).current)
        _print_warnings(found)
    else:
        _print_version(own.version(draft, number))


@drafts.command()
@file_argument
@subject_option
@matter_option
@click.option("--thread", metavar="ID", help="The thread in which you will ask for changes to it.")
@json_option
@workspace_option
def new(
    file: IO[bytes] | None,
    subject: str | None,
    collection: str | None,
    thread: str | None,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """Start a draft with the text of FILE (- for standard input), or an empty one."""
    text = _text_of(file) if file else ""
    _print_saved(
        open_legajo(workspace).drafts.new(text, subject=subject or "", collection=collection, thread=thread),
        as_json,
    )


@drafts.command()
@draft_argument
@file_argument
@click.option("--base", type=int, metavar="N", help="The version that FILE began from. FILE needs it.")
@subject_option
@matter_option
@click.option("--to", "recipient", metavar="NAME", help="Its recipient, as Name or Name <address>.")
@reply_option
@json_option
@workspace_option
def edit(
    draft: str,
    file: IO[bytes] | None,
    base: int | None,
    subject: str | None,
    as_json: bool,
    workspace: Path | None,
    **details: str | None,
) -> None:
    """Save FILE (- for standard input) as the next version, or set the draft's details.

    With neither, the draft opens in your editor. Changes that were saved meanwhile are merged with yours.
    """
    own = open_legajo(workspace).drafts
    began = own.get(draft).current if base is None else own.version(draft, base)
    if file and base is None:
        raise click.UsageError(
            f"Add --base with the version that FILE began from. The latest is {began.number}."
        )
    text = _text_of(file) if file else began.text
    if any(value is not None for value in details.values()):
        own.change(draft, **details)
    elif not file and subject is None:
        text = click.edit(text, extension=".md") or text
    _print_saved(own.edit(draft, text, base=began.number, subject=subject), as_json)


@drafts.command()
@draft_argument
@click.option("--restore", type=int, metavar="N", help="Make this version the current one.")
@json_option
@workspace_option
def versions(draft: str, restore: int | None, as_json: bool, workspace: Path | None) -> None:
    """List a draft's versions, or restore one."""
    legajo = open_legajo(workspace)
    if restore is not None:
        _print_saved(legajo.drafts.restore(draft, restore), as_json)
        return
    print_list(
        legajo.drafts.versions(draft),
        as_json,
        {
            "version": lambda one: one.number,
            "saved": lambda one: f"{legajo.local_time(one.at):%Y-%m-%d %H:%M}",
            "author": lambda one: one.author,
            "merges": lambda one: " and ".join(map(str, one.merges)),
            "title": lambda one: one.title,
        },
        "It has no versions.",
    )


@drafts.command()
@draft_argument
@json_option
@workspace_option
def mails(draft: str, as_json: bool, workspace: Path | None) -> None:
    """List the mails that a draft can answer."""
    print_list(
        open_legajo(workspace).drafts.mails(draft),
        as_json,
        {
            "id": lambda one: one.id,
            "date": lambda one: one.time[:10],
            "from": lambda one: one.sender,
            "subject": lambda one: one.subject,
            "cited": lambda one: "yes" * one.cited,
        },
        "Its matter has no mail.",
    )


@drafts.command()
@draft_argument
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@reply_option
@click.option("--force", is_flag=True, help="Overwrite FILE.")
@json_option
@workspace_option
def export(
    draft: str, file: Path | None, reply_to: str | None, force: bool, as_json: bool, workspace: Path | None
) -> None:
    """Write a draft to FILE, which ends in .docx or .eml. By default, a Word file named after it."""
    suffix = file.suffix.lower() if file else ".eml" if reply_to else ".docx"
    if suffix not in (".docx", ".eml"):
        raise click.BadParameter("It must end in .docx or .eml.", param_hint="FILE")
    own = open_legajo(workspace).drafts
    if reply_to is not None:
        own.change(draft, reply_to=reply_to)
    made = own.export(draft, "eml" if suffix == ".eml" else "docx")
    write_file(file := file or Path(made.name), made.data, overwrite=force)
    print_outcome({"file": file, "warnings": made.warnings, "notices": made.notices}, as_json, str(file))
    if not as_json:
        note(*made.notices, *(f"Warning: {one.text}" for one in made.warnings))


@drafts.command()
@draft_argument
@json_option
@workspace_option
def remove(draft: str, as_json: bool, workspace: Path | None) -> None:
    """Delete a draft and all its versions."""
    open_legajo(workspace).drafts.delete(draft)
    print_outcome({"deleted": draft}, as_json, f"Deleted draft {draft}.")


@drafts.command()
@file_argument
@click.option("--remove", is_flag=True, help="Go back to plain documents.")
@json_option
@workspace_option
def template(file: IO[bytes] | None, remove: bool, as_json: bool, workspace: Path | None) -> None:
    """Show or set the firm's Word template. The text goes in place of a paragraph that says {{text}}."""
    if file and remove:
        raise click.UsageError("Give FILE or --remove, not both.")
    own = open_legajo(workspace).drafts
    if remove:
        own.remove_template()
    elif file and not own.set_template(Path(file.name).name, file.read()):
        note("It has no paragraph that says {{text}}, so a draft goes after its body.")
    name = own.template()
    print_outcome(
        {"template": name}, as_json, f"The template is {name}." if name else "There is no template."
    )


def _text_of(file: IO[bytes]) -> str:
    from tools.text.decoding import decode

    data = file.read()
    if data.startswith((b"PK\x03\x04", b"%PDF")):
        raise click.BadParameter("It must be plain text or Markdown.", param_hint="FILE")
    return decode(data)


def _print_version(version: "DraftVersion") -> None:
    from tools.citations.passages import describe

    tell(version.text)
    note(
        "",
        f"Version {version.number}, by the {version.author}."
        + f" Subject: {version.subject}" * bool(version.subject),
    )
    note(*(f"[{number}] {describe(piece, 'en')}" for number, piece in version.citations.items()))


def _print_saved(draft: "CheckedDraft", as_json: bool) -> None:
    print_outcome(draft, as_json, f"Draft {draft.id} is at version {draft.current.number}.")
    if not as_json:
        _print_warnings(draft)


def _print_warnings(draft: "CheckedDraft") -> None:
    note(*draft.notices, *(f"Warning: {one.text}" for one in draft.warnings))
