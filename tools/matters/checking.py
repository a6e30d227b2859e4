"""Holding a model's facts, lines and due dates to the passages that they cite, as an answer is held."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tools.citations.checking import check_answer
from tools.citations.numbering import cite, cited, standard_marks, uncited
from tools.citations.verdicts import ClaimChecker, ShownToModel, Unsupported
from tools.result import Evidence, Language, Working
from tools.storage.preferences import Region

LONGEST_TEXT = 1000


class Statement(NamedTuple):
    text: str
    """With `[n]` for the passages shown."""
    workings: list[Working]

    @property
    def numbers(self) -> list[int]:
        return cited(self.text)

    @property
    def plain(self) -> str:
        return uncited(self.text)


class Due(NamedTuple):
    day: dt.date
    is_sure: bool
    working: Working | None
    numbers: list[int]


class Checker:
    def __init__(self, passages: Sequence[Evidence], region: Region, language: Language) -> None:
        self._shown, self._language = ShownToModel(passages, region), language

    def statement(self, text: str, numbers: Sequence[int] = ()) -> Statement | None:
        """The text on one line and cited, or None if it cites nothing or any part of it does not hold."""
        text = standard_marks(" ".join(text.split()).replace("<", "‹"))
        text = cite(text, [number for number in self._real(numbers) if number not in cited(text)])
        if len(text) > LONGEST_TEXT or not self._real(cited(text)):
            return None
        checked = check_answer(text, self._shown, self._language)
        holds = not checked.faults and cited(checked.answer)
        return Statement(checked.answer, checked.workings) if holds else None

    def due(self, written: str, numbers: Sequence[int]) -> Due | None:
        """`written` is an ISO date, or a formula that code counts. None if it is neither."""
        written, numbers = written.strip("{} "), self._real(numbers)
        with suppress(ValueError):
            day = dt.date.fromisoformat(written)
            checked = check_answer(cite(f"{day}.", numbers), self._shown, self._language)
            return Due(day, not (checked.faults or checked.notices), None, numbers)
        with suppress(Unsupported):
            value, working = ClaimChecker(self._shown, self._language).work_out(written, numbers)
            if isinstance(value, dt.date):
                return Due(value, True, working, numbers)
        return None

    def _real(self, numbers: Sequence[int]) -> list[int]:
        return [number for number in dict.fromkeys(numbers) if 0 < number <= len(self._shown.passages)]
