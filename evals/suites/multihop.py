"""Questions that need several sources, where one leads to the next: are they all among the first 8?"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, files_of, read_questions
from evals.retrieval.systems import Finder, ablations, systems
from evals.suite import DEFAULT_DATA, Case, Output, Scores, Suite, Target, read_lines

SOURCES = 8
PUBLISHED_PASSAGES = 780
METRICS = ("complete_780", "complete_all")
ENOUGH_WORDS = 6000


def read_cases(data: Path) -> list[Case]:
    return read_questions(data, "gold")


def corpora(lab: Lab) -> dict[str, Corpus]:
    """The corpus for each metric: the first 780 passages, and all of them, as a Markdown file each."""
    if lab.data.is_relative_to(DEFAULT_DATA):
        files = files_of(lab.data, "passages.jsonl", demo="*.*")
    else:
        folder = lab.folder()
        passages = read_lines(lab.data / "passages.jsonl", "title", "text")
        files = tuple(folder / f"{number:06}.md" for number in range(len(passages)))
        for file, passage in zip(files, passages, strict=True):
            file.write_text(f"# {passage['title']}\n\n{passage['text']}\n", encoding="utf-8")
    return dict(zip(METRICS, (Corpus(files[:PUBLISHED_PASSAGES]), Corpus(files)), strict=True))


def prepare(lab: Lab, open_finder: Callable[[Corpus], Finder]) -> Target:
    finders = {metric: open_finder(corpus) for metric, corpus in lab.shared(corpora).items()}

    def first_titles(finder: Finder, question: str) -> list[str]:
        evidence = finder.search(question, None, ENOUGH_WORDS).evidence
        return list({piece.source: piece.title for piece in evidence}.values())[:SOURCES]

    def answer(inputs: dict[str, Any]) -> Output:
        return {metric: first_titles(finder, inputs["question"]) for metric, finder in finders.items()}

    return answer


def score(case: Case, output: Output | None) -> Scores:
    return {metric: bool(output and set(case.expected["gold"]) <= set(output[metric])) for metric in METRICS}


SUITE = Suite(read_cases, systems(prepare), score, ablations=partial(ablations, prepare))
