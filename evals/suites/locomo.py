"""Long chats: do the messages that hold the answer come early, and is a question without one refused?"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.retrieval.corpus import Corpus, files_of, moment, read_questions
from evals.retrieval.systems import Finder, ablations, systems
from evals.suite import Case, Output, Scores, Suite, Target
from tools.result import Evidence

BUDGETS = (500, 1500)


def read_cases(data: Path) -> list[Case]:
    return [
        Case(case.id, case.inputs | {"chat": folder.name}, case.expected)
        for folder in _folders(data)
        for case in read_questions(folder, "gold", "answerable")
    ]


def corpora(data: Path) -> dict[str, Corpus]:
    """Each folder is a workspace of its own. A case names its folder in `inputs["chat"]`."""
    return {
        folder.name: Corpus(files_of(folder, "conversations.json", demo="*.json"), by_message=True)
        for folder in _folders(data)
    }


def message_words(corpus: Corpus) -> dict[str, int]:
    return {
        message["id"]: message.get("words", len(message["text"].split()))
        for file in corpus.files
        for conversation in json.loads(file.read_bytes())["conversations"]
        for message in conversation["messages"]
    }


def within(budget: int, evidence: list[Evidence], words: dict[str, int]) -> list[str]:
    """The messages that fit whole in the first `budget` words."""
    kept = []
    for message in dict.fromkeys(message for piece in evidence for message in piece.messages):
        budget -= words[message]
        if budget < 0:
            break
        kept.append(message)
    return kept


def prepare(lab: Lab, open_finder: Callable[[Corpus], Finder]) -> Target:
    chats = {name: (open_finder(corpus), message_words(corpus)) for name, corpus in corpora(lab.data).items()}

    def answer(inputs: dict[str, Any]) -> Output:
        finder, words = chats[inputs["chat"]]
        question, now = inputs["question"], moment(inputs)
        output: Output = {"abstained": finder.ask(question, now).abstained}
        for budget in BUDGETS:
            # `words` leaves out names and captions, so more is asked for, and then cut.
            output[f"first_{budget}"] = within(
                budget, finder.search(question, now, budget * 3 // 2).evidence, words
            )
        return output

    return answer


def score(case: Case, output: Output | None) -> Scores:
    if not case.expected["answerable"]:
        return {"abstention": bool(output and output["abstained"])}
    scores: dict[str, float] = {"false_refusal": output is None or output["abstained"]}
    if gold := set(case.expected["gold"]):
        for budget in BUDGETS:
            scores[f"recall_{budget}"] = len(
                gold.intersection(output[f"first_{budget}"] if output else ())
            ) / len(gold)
    return scores


def _folders(data: Path) -> list[Path]:
    """A single chat's folder can be given too."""
    return sorted(path.parent for path in data.glob("*/questions.jsonl")) or [data]


SUITE = Suite(
    read_cases, systems(prepare), score, faults=("false_refusal",), ablations=partial(ablations, prepare)
)
