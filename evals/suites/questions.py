"""The user's own questions, asked of their workspace or of a folder of material."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, add_corpus, moment, read_questions
from evals.retrieval.systems import LegajoFinder
from evals.suite import DEFAULT_DATA, Case, Output, Scores, Suite, Target, plain
from legajo import Legajo
from legajo.demo.firm import MATERIAL
from tools.errors import EnglishError


class Expected(BaseModel):
    # A misspelt key would leave its case unchecked, and passing.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    sources: list[str] = []
    contains: list[str] = []
    answerable: bool = True


def read_cases(data: Path) -> list[Case]:
    cases = read_questions(data)
    for case in cases:
        try:
            Expected.model_validate(case.expected)
        except ValidationError as error:
            problem = error.errors()[0]
            raise EnglishError(
                f"Case {case.id} in {data} has a bad `{problem['loc'][0]}`: {problem['msg']}."
                " A case takes question, id, now, the lists sources and contains, and answerable."
            ) from error
    return cases


def legajo(lab: Lab) -> Target:
    finder = LegajoFinder(_workspace(lab), traceless=True)

    def answer(inputs: dict[str, Any]) -> Output:
        result = finder.ask(inputs["question"], moment(inputs))
        names = (name for piece in result.evidence for name in (piece.title, Path(piece.file or "").name))
        return {"abstained": result.abstained, "sources": list(dict.fromkeys(names)), "answer": result.answer}

    return answer


def score(case: Case, output: Output | None) -> Scores:
    expected = Expected.model_validate(case.expected)
    if not expected.answerable:
        return {"abstention": bool(output and output["abstained"])}
    output = output or {"abstained": True}
    scores: dict[str, float] = {"false_refusal": output["abstained"]}
    # An abstention repeats the question's words and names near misses: neither earns anything.
    cited = set() if output["abstained"] else {plain(name) for name in output["sources"]}
    answer = "" if output["abstained"] else plain(output["answer"])
    if expected.sources:
        scores["sources_found"] = sum(plain(name) in cited for name in expected.sources) / len(
            expected.sources
        )
    if expected.contains:
        scores["answer_contains"] = all(plain(phrase) in answer for phrase in expected.contains)
    return scores


def _workspace(lab: Lab) -> Legajo:
    material = MATERIAL if lab.data.is_relative_to(DEFAULT_DATA) else lab.data / "material"
    if material.is_dir():
        return add_corpus(lab, Corpus((material,)))
    own = Legajo.open(lab.settings)
    lab.callback(own.services.close)
    if not own.sources.list():
        raise EnglishError(
            f"There is nothing to ask about. Put files in {material}, or name a workspace with --workspace."
        )
    return own


SUITE = Suite(read_cases, {"legajo": legajo}, score, faults=("false_refusal",))
