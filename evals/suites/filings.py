"""Long reports, all in one workspace: is the right page of the right one among the first 5, or 10?"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, files_of, moment, read_questions
from evals.retrieval.systems import Finder, ablations, systems
from evals.suite import Case, Output, Scores, Suite, Target

DEPTHS = (5, 10)
ENOUGH_WORDS = 12_000


def read_cases(data: Path) -> list[Case]:
    return read_questions(data, "document", "pages")


def corpus(data: Path) -> Corpus:
    return Corpus(files_of(data, "pdfs/*.[pP][dD][fF]", demo="*.*"))


def prepare(lab: Lab, open_finder: Callable[[Corpus], Finder]) -> Target:
    finder = open_finder(corpus(lab.data))

    def answer(inputs: dict[str, Any]) -> Output:
        evidence = finder.search(inputs["question"], moment(inputs), ENOUGH_WORDS).evidence
        pages = dict.fromkeys(
            f"{Path(piece.file or '').name}#{piece.page or piece.title}" for piece in evidence
        )
        return {"pages": list(pages)[: max(DEPTHS)]}

    return answer


def score(case: Case, output: Output | None) -> Scores:
    gold = {f"{case.expected['document']}#{page}" for page in case.expected["pages"]}
    return {f"hit_{depth}": bool(output and gold.intersection(output["pages"][:depth])) for depth in DEPTHS}


SUITE = Suite(read_cases, systems(prepare), score, ablations=partial(ablations, prepare))
