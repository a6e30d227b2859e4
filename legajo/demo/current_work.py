"""The demo firm's matters in hand. Their dates count from the day that the demo is first filled.

`kestrel` is a dispute, for a brief, an agenda and a reply. `miralbueno` has contracts for a review table.
"""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from email.utils import format_datetime
from pathlib import Path

from jinja2 import Template

from legajo import Legajo
from legajo.agenda import ItemEdit
from tools.errors import EnglishError
from tools.language.dates.spelling import spell_day

TEMPLATES = Path(__file__).parent / "templates"
FIRST_DAY = "DEMO_DAY"
"""The file that keeps the day, so that opening the demo again writes the same files."""
REVIEW_COLUMNS = ["Precio mensual", "Plazo de preaviso", "¿Qué pasa si cambia el control del hotel?"]
REPLY = """Dear Mr Pryce,

Kestrel declines Corvane's offer of £40,000. It would not settle for less than £62,000.

Thomas Reed"""
"""It gives away the client's lowest figure, to show the warning."""


def add_current_work(legajo: Legajo) -> None:
    today = _first_day(legajo)
    for collection, name, text in written_on(today):
        if failed := legajo.sources.upload(name, text.encode(), collection).failed:
            raise EnglishError(f"The demo's own files could not be read: {failed[0].reason}")
    # With no model the agenda has only coming days, so the one that is overdue is a person's own.
    if not any(item.edited_by for item in legajo.agenda.list("kestrel", everything=True)):
        late = ItemEdit(what="Send Kestrel the fee estimate", who="Thomas Reed", due=today - dt.timedelta(2))
        legajo.agenda.add("kestrel", late)
        legajo.reviews.create(REVIEW_COLUMNS, "miralbueno")
        reply = legajo.drafts.new(REPLY, subject="Corvane's offer to Kestrel", collection="kestrel")
        legajo.drafts.change(reply.id, recipient="Owen Pryce")


def written_on(today: dt.date) -> Iterator[tuple[str, str, str]]:
    """Each file's collection, name and text. A template gives a date as so many days from `today`."""

    def on(days: int) -> dt.date:
        return today + dt.timedelta(days)

    def weekday(days: int) -> dt.date:
        return next(on(later) for later in range(days, days + 3) if on(later).weekday() < 5)

    spellings = {
        "weekday": lambda days: spell_day(weekday(days), "en"),
        "day": lambda days: spell_day(on(days), "en"),
        "dia": lambda days: spell_day(on(days), "es"),
        "iso": on,
        "sent": lambda days: format_datetime(dt.datetime.combine(on(days), dt.time(11), dt.UTC)),
    }
    for path in sorted(TEMPLATES.glob("*/[!.]*")):
        template = Template(path.read_text(encoding="utf-8"), keep_trailing_newline=True)
        yield path.parent.name, path.name, template.render(spellings)


def _first_day(legajo: Legajo) -> dt.date:
    kept = legajo.folder / FIRST_DAY
    with suppress(FileNotFoundError, ValueError):
        return dt.date.fromisoformat(kept.read_text(encoding="utf-8").strip())
    today = legajo.local_time().date()
    kept.write_text(f"{today}\n", encoding="utf-8")
    return today
