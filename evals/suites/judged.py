"""Answers judged by the user's own model over repeated runs, beside a RAG chain and a ReAct agent."""

import datetime as dt
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from evals.judging.judge import Answer, judge
from evals.lab import Lab
from evals.retrieval.corpus import Corpus, add_corpus, files_of, moment, read_questions
from evals.retrieval.systems import LegajoFinder
from evals.suite import Case, Output, Scores, Suite, Target
from legajo import Legajo
from tools.citations.passages import describe
from tools.errors import EnglishError
from tools.models.chat import Model
from tools.models.choice import ModelChoice
from tools.remedies import CHOOSE_MODEL

RUNS = 3
QUALITIES = ("correctness", "relevance", "faithfulness", "context_precision", "context_recall")
COSTS = ("seconds", "tokens", "model_calls")
EACH_RUN = tuple(f"correctness_{run}" for run in range(RUNS))

Answerer = Callable[[str, dt.datetime], Answer]


def read_cases(data: Path) -> list[Case]:
    """The cases. The reference is in the inputs for the judge alone: an `Answerer` gets only the question."""
    return [
        Case(case.id, case.inputs | {"reference": str(case.expected["answer"])}, case.expected)
        for case in read_questions(data, "answer")
    ]


def legajo(lab: Lab, choice: ModelChoice) -> Answerer:
    assistant = add_corpus(lab, _corpus(lab))
    assistant.configuration.borrow_model(choice)

    def answer(question: str, now: dt.datetime) -> Answer:
        result = LegajoFinder(assistant).ask(question, now)
        passages = [f"{describe(piece, 'en')}\n{piece.text}" for piece in result.evidence]
        return Answer(result.answer, passages, result.usage.model_calls, result.usage.tokens)

    return answer


def peer(name: str, lab: Lab, choice: ModelChoice) -> Answerer:
    from evals.judging import peers  # They import torch.
    from evals.retrieval.peers import PlainPeer

    return partial(getattr(peers, name), lab.shared(PlainPeer, _corpus(lab)), choice)


def judged(set_up: Callable[[Lab, ModelChoice], Answerer], lab: Lab) -> Target:
    own, choice = lab.shared(_users_model)
    answerer = set_up(lab, choice)

    def run(inputs: dict[str, Any]) -> Output:
        question, now = inputs["question"], moment(inputs) or own.services.local_time()
        began = time.perf_counter()
        answer = answerer(question, now)
        costs = {
            "seconds": time.perf_counter() - began,
            "tokens": answer.tokens,
            "model_calls": answer.model_calls,
        }
        scores = judge(Model(choice, own.services.model_limits), question, inputs["reference"], answer)
        return {"answer": answer.text, **scores, **costs}

    return lambda inputs: {"runs": [run(inputs) for _ in range(RUNS)]}


def score(case: Case, output: Output | None) -> Scores:
    runs = output["runs"] if output else [dict.fromkeys(QUALITIES, 0.0)] * RUNS
    found = {metric: [run[metric] for run in runs if metric in run] for metric in (*QUALITIES, *COSTS)}
    averages = {metric: mean(values) for metric, values in found.items() if values}
    return averages | dict(zip(EACH_RUN, found["correctness"], strict=True))


def summarise(averages: dict[str, float]) -> dict[str, float]:
    each_run = [averages.pop(name) for name in EACH_RUN]
    return averages | {"correctness_spread": max(each_run) - min(each_run)}


def _corpus(lab: Lab) -> Corpus:
    pattern = "material/**/*.*" if (lab.data / "material").is_dir() else "pdfs/*.[pP][dD][fF]"
    return Corpus(files_of(lab.data, pattern, demo="*.*"))


def _users_model(lab: Lab) -> tuple[Legajo, ModelChoice]:
    own = Legajo.open(lab.settings)
    lab.callback(own.services.close)
    choice = own.services.models.chosen()
    if choice is None:
        raise EnglishError(f"The judged suite needs a language model. {CHOOSE_MODEL}")
    if not (check := own.configuration.test_model()).ok:
        raise EnglishError(check.detail)
    return own, choice


SUITE = Suite(
    read_cases,
    {"legajo": partial(judged, legajo)}
    | {name: partial(judged, partial(peer, name)) for name in ("chain", "react")},
    score,
    notes=(*COSTS, *EACH_RUN, "context_precision"),
    summarise=summarise,
)
