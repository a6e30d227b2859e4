"""A time axis that shortens long silences, so that one old deed does not crush a busy year."""

import datetime as dt
from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.growing import Rows
from tools.context.pictures.shapes import Tick

Unit = Literal["day", "month", "year"]

MOST_BREAKS = 4
BREAK_WIDTH = 0.06
SHORTEST_BREAK = 30
# A gap is shortened if it takes LONG of the axis while the usual one gets less than CROWDED.
LONG, CROWDED = 1 / 5, 1 / 30
MARKS_A_TICK = 1.5

_STEPS: list[tuple[Unit, int]] = [
    *(("day", step) for step in (1, 2, 7, 14)),
    *(("month", step) for step in (1, 2, 3, 6)),
    *(("year", step * 10**power) for power in range(4) for step in (1, 2, 5)),
]
# For each unit: numpy's code, its days, and the shift that starts numpy's count on a Monday or a round year.
_UNITS = {"day": ("D", 1, 3), "month": ("M", 28, 0), "year": ("Y", 365, 1970)}


class Axis:
    """Days are ordinals, and places run from 0 to 1."""

    def __init__(self, days: Rows) -> None:
        days = np.unique(days[days > 0])
        gaps = np.diff(days)
        usual = np.quantile(gaps, 1 / 3) if len(gaps) else 0
        breaks: list[int] = []
        for at in np.argsort(-gaps)[:MOST_BREAKS]:
            if gaps[at] < max(SHORTEST_BREAK, LONG * gaps.sum()) or usual > CROWDED * gaps.sum():
                break
            breaks.append(at + 1)
            gaps[at] = 0
        self._stretches = [(int(run[0]), int(run[-1])) for run in np.split(days, sorted(breaks)) if len(run)]
        self._scale = (1 - BREAK_WIDTH * len(breaks)) / max(int(gaps.sum()), 1)
        self._days = [day for stretch in self._stretches for day in stretch] or [0]
        widths = [
            width for first, last in self._stretches for width in (BREAK_WIDTH, (last - first) * self._scale)
        ]
        self._places = np.cumsum([0, *widths[1:]]) if len(days) > 1 else np.full(len(self._days), 0.5)

    def place(self, days: Rows) -> NDArray[np.float64]:
        return np.asarray(np.interp(days, self._days, self._places).clip(0, 1))

    @property
    def breaks(self) -> list[tuple[float, float]]:
        return [(end, end + BREAK_WIDTH) for end in self._places[1:-1:2].tolist()]

    def ticks(self, across: int) -> list[Tick]:
        """As many ticks as can be read on an axis that is `across` marks wide."""
        apart = MARKS_A_TICK / across
        fitting = (one for one in _STEPS if one[1] * _UNITS[one[0]][1] * self._scale >= apart)
        unit, step = next(fitting, _STEPS[-1])
        ticks: list[Tick] = []
        for first, last in sorted(self._stretches, key=lambda ends: ends[0] - ends[1]):
            for day in [*_round_days(first, last, unit, step)] or [dt.date.fromordinal(first)]:
                x = self.place(np.array([day.toordinal()])).item()
                if all(abs(x - tick.x) >= apart * 0.999 for tick in ticks):
                    ticks.append(Tick(x=x, date=day, unit=unit))
        return sorted(ticks, key=lambda tick: tick.x)


def _round_days(first: int, last: int, unit: Unit, step: int) -> Iterator[dt.date]:
    code, _, shift = _UNITS[unit]
    start, end = dt.date.fromordinal(first), dt.date.fromordinal(last)
    periods = np.array([start, end], f"datetime64[{code}]").astype(int)
    counts = np.arange(periods[0], periods[1] + 1)
    days = counts[(counts + shift) % step == 0].astype(f"datetime64[{code}]").tolist()
    return (day for day in days if day >= start)
