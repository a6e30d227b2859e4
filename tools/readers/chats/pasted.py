"""A conversation that someone typed or pasted: `Speaker: text` lines, or messages copied from WhatsApp."""

import datetime as dt
import re
from dataclasses import replace

from tools.language.dates.written import Dated, numeric_date
from tools.readers.characters import tidy
from tools.readers.chats.dialogue import read_dialogue
from tools.readers.chats.whatsapp import read_whatsapp
from tools.readers.material import Material
from tools.readers.options import ReadOptions

# Android copies a message as "[10/3, 09:15] Ana: ...".
_WITHOUT_YEAR = re.compile(r"(?m)^[ \u200e]*\[(\d\d?)[/.-](\d\d?)\.?,? (?=\d\d?[:.]\d\d[^\]\n]{0,12}\])")


def read_pasted(title: str, day: dt.date | None, text: str, options: ReadOptions) -> Material:
    """The text as a conversation. `day` dates it, unless its messages have times of their own."""
    if chat := read_whatsapp(title, text, options):
        return replace(chat, title=title, key="")
    return Material(
        "conversation", title, date=Dated(day) if day else None, messages=read_dialogue(tidy(text))
    )


def with_years(text: str, near: dt.date, today: dt.date, day_first: bool) -> str:
    """The text with a year in each stamp that lacks one: the nearest to `near` that is not in the future."""

    def day_of(stamp: re.Match[str], order: bool) -> dt.date | None:
        years = range(near.year - 1, near.year + 2)
        days = (numeric_date(stamp[1], stamp[2], str(year), order) for year in years)
        past = [day for day in days if day and day <= max(today, near)]
        return min(past, key=lambda day: abs(day - near), default=None)

    stamps = list(_WITHOUT_YEAR.finditer(text))
    order = min(day_first, not day_first, key=lambda one: sum(not day_of(stamp, one) for stamp in stamps))
    return _WITHOUT_YEAR.sub(lambda stamp: f"[{day}, " if (day := day_of(stamp, order)) else stamp[0], text)
