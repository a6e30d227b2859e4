"""The routing step alone, in the demo firm's workspace, with no language model and no agent run."""

from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.suite import Case, Output, Scores, Suite, Target, read_lines
from graph.planner.classifier import load_classifier
from legajo import Legajo
from legajo.demo.firm import fill_demo

# The web must count as set up. Nothing is ever sent to it, since no agent runs.
UNUSED_SEARCH_SERVICE = "http://search.invalid"


def read_cases(data: Path) -> list[Case]:
    """The cases, which may be exported feedback. A thumb down names no right route, and is left out."""
    return [
        Case(str(row["id"]), {"text": row["text"], "previous": row.get("previous")}, {"route": row["route"]})
        for row in read_lines(data / "cases.jsonl", "id", "text", "route")
        if row["route"]
    ]


def demo(lab: Lab) -> Legajo:
    firm = lab.workspace(searxng_url=UNUSED_SEARCH_SERVICE)
    fill_demo(firm)
    return firm


def legajo(lab: Lab) -> Target:
    chat = lab.shared(demo).chat

    def route(inputs: dict[str, Any]) -> Output:
        previous = inputs["previous"]
        plan = chat.route(inputs["text"], previous and (previous["text"], previous["route"]))
        return {"route": plan.route, "offered": plan.alternative if plan.near_tie else None}

    return route


def classifier_alone(lab: Lab) -> Target:
    """The classifier alone, without the workspace, the last turn or the rules that guard the web."""
    services = lab.shared(demo).services
    classifier = load_classifier(services.embedder, services.settings.cache)

    def route(inputs: dict[str, Any]) -> Output:
        scores = classifier.scores(inputs["text"])
        return {"route": max(scores, key=scores.__getitem__)}

    return route


def score(case: Case, output: Output | None) -> Scores:
    output = output or {"route": ""}
    wanted, chosen = set(case.expected["route"].split("+")), set(output["route"].split("+"))
    right = chosen == wanted
    return {
        "accuracy": right,
        "right_or_offered": right or output.get("offered") in wanted,
        "needless_web": "web" in chosen - wanted,
    }


SUITE = Suite(
    read_cases,
    {"legajo": legajo, "classifier_alone": classifier_alone},
    score,
    faults=("needless_web",),
)
