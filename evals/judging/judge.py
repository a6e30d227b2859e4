"""A language model's verdict on one answer."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from tools.models.chat import Model
from tools.models.prompts import render


@dataclass(frozen=True)
class Answer:
    text: str
    passages: list[str]
    """What the system gave as its grounds."""
    model_calls: int
    tokens: int


class Grade(BaseModel):
    reason: str
    correct: bool = Field(description="It agrees with the reference on what was asked")
    relevant: bool = Field(description="It addresses the question, rightly or wrongly")


class Statement(BaseModel):
    statement: str
    in_passages: bool


class Grounding(BaseModel):
    answer_statements: list[Statement]
    reference_statements: list[Statement]
    useful_passages: list[int]


def judge(model: Model, question: str, reference: str, answer: Answer) -> dict[str, float]:
    """Score an answer. A metric that does not apply, such as the faithfulness of a refusal, is left out."""
    case = {"question": question, "reference": reference, "answer": answer.text}
    system = render("evals.judging", "grade")
    grade = model.decide(system, render("evals.judging", "case", **case, passages=[]), Grade, planning=True)
    system, user = (
        render("evals.judging", "ground"),
        render("evals.judging", "case", **case, passages=answer.passages),
    )
    grounding = model.decide(system, user, Grounding, planning=True)

    has_passages = bool(answer.passages)
    verdicts = {
        "correctness": [grade.correct],
        "relevance": [grade.relevant],
        "faithfulness": [has_passages and each.in_passages for each in grounding.answer_statements],
        "context_precision": [
            place + 1 in grounding.useful_passages for place in range(len(answer.passages))
        ],
        "context_recall": [has_passages and each.in_passages for each in grounding.reference_statements],
    }
    return {metric: sum(found) / len(found) for metric, found in verdicts.items() if found}
