"""A firm's real work: its own mail, contracts, chats, database and forms, asked about in threads."""

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from evals.firms.agenda import agenda_cases, listed, refresh_matters, score_agenda
from evals.firms.office import Office, office_of, users_model
from evals.lab import Lab
from evals.scripted_model import MODEL_NAME, ScriptedModel
from evals.suite import Case, Output, Scores, Suite, Target, plain, read_lines
from legajo import Legajo
from tools.context.settings import GraphSettings
from tools.models.choice import ModelSettings

OPENING_KINDS = ("fact", "changed", "total", "cross", "deadline")
SHOWN_KINDS = ("fact", "changed", "follow_up")
SHOWN_WORDS = 400
BUDGETS = (500, 1500)
LOOK_CONTEXT = 128_000
COSTS = ("calls_in_sequence", "input_tokens", "own_seconds")
ABLATIONS = {
    "without_spreading": GraphSettings(steps=0),
    "without_time": GraphSettings(reinforcement=0),
    "without_rerank": GraphSettings(without=["rerank"]),
}

Ask = Callable[[str, str], Output]
"""Answers a question in a thread."""


def read_cases(data: Path) -> list[Case]:
    """A case carries the questions before it in its thread, so that any sample of them can be run."""
    cases = []
    for folder in sorted(path.parent for path in data.glob("*/questions.jsonl")) or [data]:
        rows = read_lines(folder / "questions.jsonl", "id", "thread", "kind", "question", "must", "evidence")
        for place, row in enumerate(rows):
            before = [other["question"] for other in rows[:place] if other["thread"] == row["thread"]]
            opens = not before and bool(row["evidence"]) and row["kind"] in OPENING_KINDS
            inputs = {
                "firm": folder.name,
                "thread": row["thread"],
                "question": row["question"],
                "before": before,
            }
            # The quotations are only for telling whether they were found. No system is given them.
            inputs["quotes"] = [piece["quote"] for piece in row["evidence"]] if opens else []
            expected = {name: row.get(name, []) for name in ("kind", "answer", "must", "stale")}
            cases.append(Case(row["id"], inputs, expected))
    return cases


def legajo(flat: bool, lab: Lab, tuning: GraphSettings | None = None) -> Target:
    choice = lab.shared(users_model)

    def ask_in(office: Office) -> Ask:
        if choice:
            office.legajo.configuration.borrow_model(choice)

        def ask(question: str, thread: str) -> Output:
            result = office.legajo.chat.ask(question, thread=thread, now=office.now)
            output = {
                "answer": result.answer,
                "abstained": result.abstained,
                "evidence": len(result.evidence),
            }
            costs = {name: getattr(result.usage, name) for name in COSTS[:2]}
            return output | (costs if choice else {"own_seconds": result.usage.seconds})

        return ask

    in_threads = _in_threads(lab, flat, ask_in)

    def answer(inputs: dict[str, Any]) -> Output:
        if "agenda" in inputs:
            return {} if flat or tuning else _agenda(lab, inputs["firm"])
        office = office_of(lab, inputs["firm"], flat)
        office.legajo.configuration.set(tuning or GraphSettings())
        found = _retrieved(lab, office, inputs) if inputs["quotes"] else {}
        return in_threads(inputs) | found

    return answer


def agent(flat: bool, lab: Lab) -> Target:
    """The peer agent. It needs a model, and without one it is not scored."""
    if not (choice := lab.shared(users_model)):
        return lambda inputs: {}
    from evals.firms.agent import Agent  # It imports torch.

    return _in_threads(lab, flat, lambda office: Agent(lab, office, choice).ask)


def score(case: Case, output: Output | None) -> Scores:
    expected = case.expected
    if "agenda" in case.inputs:
        return {} if output == {} else {"agenda_found": score_agenda(case, output)["agenda_found"]}
    if output is None:
        return {"right": 0} if expected["must"] else {"abstention": 0}
    scores = {
        name: value
        for name, value in output.items()
        if name in COSTS or name.startswith(("first_", "complete_"))
    }
    if expected["kind"] == "changed":
        scores |= {
            f"changed_{words}": output[key] for words in BUDGETS if (key := f"complete_{words}") in output
        }
    if "calls_in_sequence" in output:
        if expected["must"]:
            scores["right"] = _is_right(output["answer"], expected["must"])
        if "abstained" in output:
            scores["abstention" if expected["kind"] == "absent" else "false_refusal"] = output["abstained"]
    elif output and expected["kind"] in SHOWN_KINDS:
        opening = " ".join(output["answer"].split()[:SHOWN_WORDS])
        scores |= {"shown": _is_right(opening, expected["must"]), "dead_end": not output["evidence"]}
        if expected["stale"]:
            scores["stale_only"] = not scores["shown"] and _is_right(opening, [expected["stale"]])
    return scores


def _is_right(answer: str, must: list[list[str]]) -> bool:
    return all(any(plain(spelling) in plain(answer) for spelling in spellings) for spellings in must)


def _agenda(lab: Lab, firm: str) -> Output:
    """A model reads the matters in a workspace apart, so that no answer depends on the order of the cases."""
    choice = lab.shared(users_model)
    office = office_of(lab, firm, shared=not choice)
    if not choice:
        return listed(office)
    office.legajo.configuration.borrow_model(choice)
    return refresh_matters(office) | listed(office)


def _in_threads(lab: Lab, flat: bool, ask_in: Callable[[Office], Ask]) -> Target:
    askers: dict[str, Ask] = {}
    threads: dict[tuple[str, str], tuple[str, int]] = {}

    def answer(inputs: dict[str, Any]) -> Output:
        if "agenda" in inputs:
            return {}
        firm = inputs["firm"]
        if firm not in askers:
            askers[firm] = ask_in(office_of(lab, inputs["firm"], flat))
        thread, asked = threads.get((firm, inputs["thread"]), (str(uuid.uuid4()), 0))
        threads[firm, inputs["thread"]] = thread, len(inputs["before"]) + 1
        for question in inputs["before"][asked:]:
            askers[firm](question, thread)
        return askers[firm](inputs["question"], thread)

    return answer


def _retrieved(lab: Lab, office: Office, inputs: dict[str, Any]) -> Output:
    """Whether every deciding quotation is in the first prompt, and in the first so many words of a search."""

    def holds_all(text: str) -> bool:
        return _is_right(text, [[quote] for quote in inputs["quotes"]])

    listener, watched = lab.shared(_listener), lab.shared(_watched, office)
    usual = watched.configuration.get(ModelSettings)
    watched.configuration.set(
        ModelSettings(name=MODEL_NAME, base_url=listener.url, context_tokens=LOOK_CONTEXT)
    )
    listener.requests.clear()
    watched.chat.ask(inputs["question"], now=office.now)
    watched.configuration.set(usual)
    output = {"first_look": holds_all(listener.prompts[0])}
    for words in BUDGETS:
        found = office.legajo.sources.search(inputs["question"], office.now, words).evidence
        output[f"complete_{words}"] = holds_all(" ".join(piece.text for piece in found))
    return output


def _listener(lab: Lab) -> ScriptedModel:
    return lab.enter_context(ScriptedModel(otherwise="…"))


def _watched(lab: Lab, office: Office) -> Legajo:
    """The same workspace, ignoring any model named in the environment, so that the scripted one is used."""
    unnamed = dict.fromkeys(
        ("model", "model_provider", "planning_model", "openai_base_url", "openai_api_key")
    )
    watched = Legajo.open(office.legajo.services.settings.model_copy(update=unnamed))
    lab.callback(watched.services.close)
    return watched


SUITE = Suite(
    lambda data: [*read_cases(data), *agenda_cases(data)],
    {"legajo": partial(legajo, False), "flat": partial(legajo, True)}
    | {"agent": partial(agent, False), "agent_flat": partial(agent, True)},
    score,
    faults=("dead_end", "stale_only", "false_refusal"),
    notes=COSTS,
    ablations=lambda: {name: partial(legajo, False, tuning=one) for name, one in ABLATIONS.items()},
)
