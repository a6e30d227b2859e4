"""How a suite or a benchmark plugs in.

`evals/suites/<name>.py` defines `SUITE`, with its default data in `evals/data/<name>/`.
`evals/benchmarks/<name>.py` defines `BENCHMARK`. In both, the system named `legajo` comes first.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from evals.lab import Lab
from tools.errors import EnglishError
from tools.language.words import fold
from tools.text.decoding import decode

DEFAULT_DATA = Path(__file__).parent / "data"

Output = dict[str, Any]
"""What a system returned for a case, as plain JSON values. Failed cases show it, so keep it short."""


@dataclass(frozen=True)
class Case:
    id: str
    inputs: dict[str, Any]
    """All that a system may look at."""
    expected: dict[str, Any]


class Share(NamedTuple):
    """A score that is pooled over the cases: the sum of the parts over the sum of the wholes."""

    part: float
    whole: float

    @classmethod
    def of(cls, score: "float | Share") -> "Share":
        return score if isinstance(score, Share) else cls(float(score), 1)


Scores = Mapping[str, float | Share]
"""A metric is averaged over the cases that report it, so leave it out where it does not apply."""

Target = Callable[[dict[str, Any]], Output]
"""Answers one case, given its inputs."""

System = Callable[[Lab], Target]
"""Sets a system up. It is called once, just before that system's cases run."""


@dataclass(frozen=True)
class Suite:
    cases: Callable[[Path], list[Case]]
    """Reads the cases from a data folder."""
    systems: Mapping[str, System]
    score: Callable[[Case, Output | None], Scores]
    """Scores a case. Given None, when the system crashed, it must return the worst possible scores."""
    faults: tuple[str, ...] = ()
    """Metrics for which 0 is best. A case fails when one is above 0, or any other metric is below 1."""
    notes: tuple[str, ...] = ()
    """Metrics that only describe, and never fail a case."""
    summarise: Callable[[dict[str, float]], dict[str, float]] = dict
    """Turns the averages into the metrics reported, where one is derived from others."""
    ablations: Callable[[], Mapping[str, System]] = dict
    """Legajo with one thing switched off at a time, for `--ablate`."""
    default_data: str | None = None
    """Another suite, whose default data this one shares."""


@dataclass(frozen=True)
class Benchmark:
    size: int
    """The default for `lab.size`."""
    unit: str
    """What `size` counts."""
    systems: Mapping[str, Callable[[Lab], Mapping[str, float]]]
    """`legajo` and `peer`. Each does the work, and returns `seconds` with whatever else it measured."""


def read_lines(path: Path, *required: str) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file, each of which must have the `required` keys."""
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise EnglishError(f"{path} cannot be read: {error.strerror}. Check the folder in --data.") from error
    rows = []
    # Not splitlines(), which also cuts at separators that JSON allows inside a string.
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError:
            row = None
        if not isinstance(row, dict):
            raise EnglishError(f"Line {number} of {path} is not a JSON object. Write one object a line.")
        if missing := [key for key in required if key not in row]:
            raise EnglishError(f"Line {number} of {path} has no {', '.join(missing)}. Add it to that line.")
        rows.append(row)
    return rows


def plain(text: str) -> str:
    """The text without case, accents, line breaks or Markdown's marks."""
    return " ".join(fold(text).replace("\\", "").replace("*", "").split())
