"""`legajo agenda`."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tools.errors import EnglishError, first_fault
from ui.cli.options import json_option, listing_group, now_option, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_list, tell, write_file

if TYPE_CHECKING:
    from legajo import Legajo
    from legajo.agenda import ItemEdit
    from tools.matters.agenda import Item, State
    from tools.matters.periods import Period

Command = Callable[..., None]
UNITS = ("days", "workdays", "weeks", "months", "years")


def item_options(command: Command) -> Command:
    return click.argument("item", metavar="ID")(now_option(json_option(workspace_option(command))))


def detail_options(command: Command) -> Command:
    options = [
        click.option("--who", metavar="NAME", help="Who owes it, or must attend."),
        click.option("--due", metavar="DAY", help='Such as 2027-03-10, "next Friday" or "el 3 de marzo".'),
        click.option("--time", metavar="HH:MM", help='Its hour. "" makes it all day.'),
        click.option(
            "--period",
            type=(int, click.Choice(UNITS)),
            metavar="N UNIT",
            help=f"Count its day instead, in {', '.join(UNITS)}. No court's own rules are applied.",
        ),
        click.option("--from", "start", metavar="DAY", help="The day that --period runs from, or today."),
        click.option("--before", metavar="DAY", help="Count --period back from this day."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@listing_group("List and change who owes what by when, across matters.")
@click.option("--all", "everything", is_flag=True, help="Also list what is done, moved or cancelled.")
@click.option("--collection", metavar="NAME", help="Only this matter's.")
@click.option(
    "--ics",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a calendar too. It has done and cancelled items as well, so that importing it updates them.",
)
@now_option
def agenda(
    everything: bool,
    collection: str | None,
    ics: Path | None,
    now: dt.datetime | None,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """Open and unconfirmed commitments, by date."""
    legajo = open_legajo(workspace)
    items, today = legajo.agenda.list(collection, everything, now), legajo.local_time(now).date()
    if ics:
        write_file(ics, legajo.agenda.calendar(collection, now))
        note(f"Wrote the calendar {ics}.")
    print_list(
        items,
        as_json,
        {
            "id": lambda item: item.id,
            "due": _when,
            "status": lambda item: _status(item, today),
            "what": lambda item: item.what,
            "who": lambda item: item.who,
            "matter": lambda item: item.collection,
            "source": lambda item: item.evidence[-1].title if item.evidence else "",
        },
        "Nothing is on the agenda. `legajo agenda add` adds an item, and"
        " `legajo brief COLLECTION --refresh` has a model read a matter's.",
    )
    if not as_json and any(item.proposal for item in items):
        note("`legajo agenda accept ID` or `legajo agenda decline ID` settles a proposal.")


@agenda.command()
@item_options
def show(item: str, now: dt.datetime | None, as_json: bool, workspace: Path | None) -> None:
    """Print an item, with its working and the passages that it rests on."""
    from tools.citations.passages import describe

    legajo = open_legajo(workspace)
    found = legajo.agenda.get(item, now)
    _print_item(legajo, found, now, as_json)
    for number, piece in enumerate([] if as_json else found.evidence, 1):
        tell(f"\n[{number}] {describe(piece, 'en')}", bold=True)
        tell(piece.text)


@agenda.command()
@click.argument("what")
@click.option("--collection", required=True, metavar="NAME", help="The matter that it belongs to.")
@detail_options
@now_option
@json_option
@workspace_option
def add(
    collection: str, now: dt.datetime | None, as_json: bool, workspace: Path | None, **typed: Any
) -> None:
    """Add an item, due on a day or at the end of a period."""
    if typed["due"] is None and not typed["period"]:
        raise click.UsageError("Give its day with --due, or count it with --period.")
    legajo = open_legajo(workspace)
    given, period = _read(legajo, now, **typed)
    _print_item(legajo, legajo.agenda.add(collection, given, period), now, as_json)


@agenda.command()
@click.option("--what", metavar="TEXT", help="What is due.")
@detail_options
@item_options
def edit(item: str, now: dt.datetime | None, as_json: bool, workspace: Path | None, **typed: Any) -> None:
    """Change an item. That confirms it too."""
    if all(value is None for value in typed.values()):
        raise click.UsageError("Say what changes, with --what, --who, --due, --time or --period.")
    legajo = open_legajo(workspace)
    given, period = _read(legajo, now, **typed)
    _print_item(legajo, legajo.agenda.edit(item, given, now, period), now, as_json)


@agenda.command()
@item_options
def confirm(**options: Any) -> None:
    """Confirm an item, or open it again. From then on, sources only propose changes to it."""
    _set_status("open", **options)


@agenda.command()
@item_options
def done(**options: Any) -> None:
    """Mark an item as done."""
    _set_status("done", **options)


@agenda.command()
@item_options
def dismiss(**options: Any) -> None:
    """Cancel an item. `confirm` brings it back."""
    _set_status("cancelled", **options)


@agenda.command()
@item_options
def accept(item: str, now: dt.datetime | None, as_json: bool, workspace: Path | None) -> None:
    """Move or close an item as its sources propose."""
    legajo = open_legajo(workspace)
    _print_item(legajo, legajo.agenda.accept_proposal(item, now), now, as_json)


@agenda.command()
@item_options
def decline(item: str, now: dt.datetime | None, as_json: bool, workspace: Path | None) -> None:
    """Keep an item as it is, against what its sources propose."""
    legajo = open_legajo(workspace)
    _print_item(legajo, legajo.agenda.decline_proposal(item, now), now, as_json)


def _set_status(
    status: str, item: str, now: dt.datetime | None, as_json: bool, workspace: Path | None
) -> None:
    legajo = open_legajo(workspace)
    _print_item(legajo, legajo.agenda.edit(item, _edit(status=status), now), now, as_json)


def _read(
    legajo: "Legajo",
    now: dt.datetime | None,
    due: str | None,
    time: str | None,
    period: tuple[int, str] | None,
    start: str | None,
    before: str | None,
    **texts: str | None,
) -> tuple["ItemEdit", "Period | None"]:
    from tools.matters.periods import Period

    if period and due is not None:
        raise click.UsageError("Give --due or --period, not both.")
    if [start, before].count(None) < (1 if period else 2):
        raise click.UsageError("Give --period, with one of --from and --before.")
    day = legajo.agenda.day
    given = _edit(**texts, due=None if due is None else day(due, now), time=time and _hour(time))
    if not period:
        return given, None
    first = day("today" if start is None else start, now, "past") if before is None else day(before, now)
    counted = {"start": first, "count": period[0], "unit": period[1], "backwards": before is not None}
    return given, Period.model_validate(counted)


def _hour(typed: str) -> str:
    try:
        return f"{dt.datetime.strptime(typed.strip(), '%H:%M'):%H:%M}"
    except ValueError:
        raise click.BadParameter("Write it as 9:30, or as 17:00.", param_hint="--time") from None


def _edit(**fields: object) -> "ItemEdit":
    from pydantic import ValidationError

    from legajo.agenda import ItemEdit

    try:
        return ItemEdit.model_validate(fields)
    except ValidationError as error:
        place, cause = first_fault(error)
        raise EnglishError(f"The item's `{place[0]}` cannot be used: {cause}.") from error


def _print_item(legajo: "Legajo", item: "Item", now: dt.datetime | None, as_json: bool) -> None:
    from tools.matters.periods import in_words

    if as_json:
        print_json(item)
        return
    about = [item.who, item.collection, _status(item, legajo.local_time(now).date())]
    tell(f"{item.id}  {_when(item)}  {item.what} ({'; '.join(filter(None, about))})")
    if item.working:
        tell(in_words(item.working, "en"))


def _when(state: "State") -> str:
    return f"{state.due:%a} {state.due} {state.time}".strip()


def _status(item: "Item", today: dt.date) -> str:
    words: list[str] = [item.status]
    if item.status in ("open", "unconfirmed") and item.due <= today:
        words.append("today" if item.due == today else "overdue")
    if proposal := item.proposal:
        ends = proposal.status in ("done", "cancelled")
        words.append(f"proposed: {proposal.status if ends else _when(proposal)}")
    return ", ".join(words)
