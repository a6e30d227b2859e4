"""The files that a suite searches, and Legajo with those files added."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.suite import DEFAULT_DATA, Case, read_lines
from legajo import Legajo
from legajo.demo.firm import MATERIAL
from tools.errors import EnglishError, LegajoError


@dataclass(frozen=True)
class Corpus:
    files: tuple[Path, ...]
    by_message: bool = False
    """The suite scores single messages, so the peers index those instead of longer chunks."""


def files_of(folder: Path, pattern: str, demo: str) -> tuple[Path, ...]:
    """The files that match `pattern` in a data folder or, for the default cases, `demo` among the demo's."""
    files = sorted(MATERIAL.rglob(demo) if folder.is_relative_to(DEFAULT_DATA) else folder.glob(pattern))
    if not files:
        raise EnglishError(f"{folder} has no {pattern}. Check the folder in --data.")
    return tuple(files)


def read_questions(folder: Path, *expected: str) -> list[Case]:
    """The cases of `questions.jsonl`. A system sees only the question and its moment."""
    path = folder / "questions.jsonl"
    cases = []
    for number, row in enumerate(read_lines(path, "question", *expected), start=1):
        name = str(row.pop("id", number))
        inputs: dict[str, Any] = {key: row.pop(key) for key in ("question", "now") if key in row}
        try:
            moment(inputs)
        except (TypeError, ValueError) as error:
            raise EnglishError(
                f"Case {name} of {path} has a bad `now`. Write it as 2025-03-12T10:00."
            ) from error
        cases.append(Case(name, inputs, row))
    return cases


def moment(inputs: dict[str, Any]) -> dt.datetime | None:
    return dt.datetime.fromisoformat(inputs["now"]) if inputs.get("now") else None


def add_corpus(lab: Lab, corpus: Corpus) -> Legajo:
    """A new workspace that holds the corpus, fully indexed."""
    legajo = lab.workspace()
    add_files(legajo, corpus.files)
    return legajo


def add_files(legajo: Legajo, files: tuple[Path, ...]) -> None:
    """Add the files. One that cannot be read stops the run, since a figure on part of a corpus misleads."""
    if failed := legajo.sources.add(list(files)).failed:
        raise LegajoError(failed[0].reason)
