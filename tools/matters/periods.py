"""Due dates as a person gives them: a day in their own words, or a period that code counts from one."""

import datetime as dt
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tools.citations.formulas import LONGEST_COUNT, Formula
from tools.errors import LegajoError
from tools.language.dates.tokens import tokenize
from tools.language.dates.windows import Preference, find_windows
from tools.language.words import flatten
from tools.messages import Text, figure, say
from tools.result import Language, Window, Working
from tools.storage.preferences import Region


class Period(BaseModel):
    """It is counted from the day after `start`, or back from the day before it."""

    model_config = ConfigDict(extra="forbid")

    start: dt.date
    count: int
    unit: Literal["days", "workdays", "weeks", "months", "years"]
    backwards: bool = False


def read_day(typed: str, now: dt.datetime, region: Region, prefer: Preference) -> dt.date:
    # The reader of dates skips weekends alone, and shows no working.
    if any(token.symbol == "workday" for token in tokenize(typed, flatten(typed))):
        raise LegajoError(
            "Give working days as a period from a day, so that holidays are skipped.",
            cli="Count working days with --period N workdays --from DAY, so that holidays are skipped.",
        )
    found = find_windows(typed, now, region.day_first, prefer)
    window = found[0].window if len(found) == 1 else Window()
    # Words outside the date, as in "Friday at 10:00", would otherwise be dropped unseen.
    is_whole = found and not any(map(str.isalnum, typed[: found[0].start] + typed[found[0].end :]))
    if not (is_whole and window.start and window.end and (window.end - window.start).days == 1):
        raise LegajoError(
            '"{text}" could not be read.', remedy=Text("Write a day, such as 2024-03-10."), text=typed
        )
    return window.start


def count(period: Period, region: Region) -> tuple[dt.date, Working]:
    if not 0 < period.count <= LONGEST_COUNT:
        raise LegajoError("A period's length is a number from 1 to {most}.", most=figure(LONGEST_COUNT))
    pattern = f"{{}} {'-' if period.backwards else '+'} {period.unit}({{}})"
    formula = Formula(pattern, (period.start, Decimal(period.count)), region.language, region)
    if not isinstance(day := formula.value(), dt.date):
        raise LegajoError("That period ends outside the calendar. Give a shorter one.")
    return day, formula.working(day)


def in_words(working: Working, language: Language) -> str:
    return say(
        language,
        "Counted without any court's own rules: {result} = {steps}",
        result=working.result,
        steps=working.steps,
    )
