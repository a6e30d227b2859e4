"""Code checks what a model wrote against the passages that it cites."""

from collections.abc import Sequence
from dataclasses import dataclass

from tools.citations.numbering import keep_cited
from tools.result import Evidence, Language


@dataclass(frozen=True)
class Checked:
    answer: str
    evidence: list[Evidence]
    notices: list[str]


def check_citations(answer: str, evidence: Sequence[Evidence], language: Language) -> Checked:
    return Checked(*keep_cited(answer, evidence), [])
