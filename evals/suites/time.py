"""Time phrases: does a search use the window that the sentence means, and none where it means none?"""

import datetime as dt
from functools import partial
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.suite import Case, Output, Scores, Suite, Target, read_lines
from tools.storage.preferences import Region


def read_cases(data: Path) -> list[Case]:
    return [
        Case(
            row["id"],
            {key: row[key] for key in ("text", "now", "language")},
            {"kind": row["kind"], "windows": row["windows"] + row.get("inclusive_windows", [])},
        )
        for row in read_lines(data / "cases.jsonl", "id", "language", "text", "now", "kind", "windows")
        if row["kind"] != "vague" and not row.get("unsupported_upstream")
    ]


def prepare(lab: Lab, month_first: tuple[str, ...]) -> Target:
    """Set up a workspace for each language, since a workspace has a single order of day and month."""
    workspaces = {language: lab.workspace() for language in ("es", "en")}
    for language in month_first:
        workspaces[language].services.workspace.preferences.set(Region(day_first=False))

    def answer(inputs: dict[str, Any]) -> Output:
        now = dt.datetime.fromisoformat(inputs["now"])
        window = workspaces[inputs["language"]].sources.search(inputs["text"], now=now).window
        return {"window": window and list(window.model_dump(mode="json").values())}

    return answer


def score(case: Case, output: Output | None) -> Scores:
    kind, window = case.expected["kind"], output and output["window"]
    if kind == "none":
        return {"no_false_window": float(output is not None and window is None)}
    slack = dt.timedelta(days=0 if kind == "day" else 1)

    def near(day: str | None, wanted: str | None) -> bool:
        if day is None or wanted is None:
            return day == wanted
        return abs(dt.date.fromisoformat(day) - dt.date.fromisoformat(wanted)) <= slack

    right = window and any(all(map(near, window, wanted)) for wanted in case.expected["windows"])
    return {"accuracy": float(bool(right))}


SYSTEMS = {
    "legajo": partial(prepare, month_first=("en",)),
    "legajo, day first in English too": partial(prepare, month_first=()),
}
SUITE = Suite(read_cases, SYSTEMS, score)
