"""Lists of cases by date, topic and identifier: are the conversations returned exactly the right ones?"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, files_of, moment, read_questions
from evals.retrieval.systems import Finder, ablations, systems
from evals.suite import Case, Output, Scores, Share, Suite, Target


def read_cases(data: Path) -> list[Case]:
    return read_questions(data, "gold", "kind")


def corpus(data: Path) -> Corpus:
    return Corpus(files_of(data, "conversations.json", demo="*.json"))


def prepare(lab: Lab, open_finder: Callable[[Corpus], Finder]) -> Target:
    finder = open_finder(corpus(lab.data))

    def answer(inputs: dict[str, Any]) -> Output:
        evidence = finder.ask(inputs["question"], moment(inputs)).evidence
        return {
            "titles": sorted({piece.title for piece in evidence}),
            "hops": [piece.hops for piece in evidence],
        }

    return answer


def score(case: Case, output: Output | None) -> Scores:
    gold = set(case.expected["gold"])
    titles, hops = (set(output["titles"]), output["hops"]) if output else (set(), [])
    right = len(gold & titles)
    f1 = 2 * right / (len(gold) + len(titles)) if gold else float(output is not None and not titles)
    scores: dict[str, float | Share] = {
        "f1": f1,
        f"f1_{case.expected['kind']}": f1,
        "propagated_share": Share(sum(hop > 0 for hop in hops), len(hops)),
        "mean_hops": Share(sum(hops), len(hops)),
    }
    if gold:
        scores |= {"precision": right / (len(titles) or 1), "recall": right / len(gold)}
    return scores


SUITE = Suite(
    read_cases,
    systems(prepare),
    score,
    notes=("propagated_share", "mean_hops"),
    ablations=partial(ablations, prepare),
)
