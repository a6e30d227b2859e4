"""Filling forms and answering their summaries, one turn at a time, through the whole assistant."""

import datetime as dt
import re
import time
import uuid
from pathlib import Path
from typing import Any

from evals.lab import Lab
from evals.suite import Case, Output, Scores, Share, Suite, Target, read_lines
from tools.language.words import words

Inputs = dict[str, Any]


def cases(folder: Path) -> list[Case]:
    found = []
    for kind in ("turns", "confirmations"):
        for row in read_lines(folder / f"{kind}.jsonl", "id", "form", "today", "known", "text", "gold"):
            inputs = {key: row[key] for key in ("form", "today", "known", "text")}
            inputs |= {"asked": row.get("asked", []), "confirming": kind == "confirmations"}
            found.append(
                Case(f"{kind}/{row['id']}", inputs, {"gold": row["gold"], "said": row.get("said", {})})
            )
    return found


def assistant(lab: Lab) -> Target:
    legajo = lab.workspace()
    for file in sorted((lab.data / "schemas").iterdir()):
        legajo.forms.add(file, name=file.stem)

    def answer(inputs: Inputs) -> Output:
        thread, known = uuid.uuid4().hex, inputs["known"]
        now = dt.datetime.fromisoformat(inputs["today"]).replace(hour=9)
        draft = legajo.forms.start(inputs["form"], thread, known, inputs["asked"])
        if inputs["confirming"]:
            shown = legajo.chat.ask("continue", thread=thread, agent="form", now=now).form
            known = shown.values if shown else known
        began = time.perf_counter()
        result = legajo.chat.ask(inputs["text"], thread=thread, agent="form", now=now)
        seconds = time.perf_counter() - began
        form = result.form
        if form is None:
            return {"filled": {}, "reply": "no", "seconds": seconds}
        # What the turn itself filled: not what was known, nor what the form supplies.
        origins = legajo.forms.draft(draft).origins
        supplied = [name for name, origin in origins.items() if origin.kind in ("default", "login")]
        filled = {
            name: value
            for name, value in form.values.items()
            if name not in supplied and known.get(name) != value
        }
        sent = form.status in ("queued", "submitted")
        reply = "yes" if sent else "correct" if filled else "no"
        return {"filled": filled, "reply": reply, "seconds": seconds}

    return answer


def whole_reply(lab: Lab) -> Target:
    """What a simple chatbot does: the reply is the value that it asked for, and a leading yes is a yes."""

    def answer(inputs: Inputs) -> Output:
        text = inputs["text"]
        agrees = re.match(r"\W*(yes|yeah|yep|ok|okay|sure|s[ií]|vale)\b", text, re.IGNORECASE)
        filled = dict.fromkeys(inputs["asked"][:1], text)
        return {"filled": filled, "reply": "yes" if agrees else "no"}

    return answer


def same(value: Any, gold: Any, said: Any) -> bool:
    if not isinstance(value, str) or not isinstance(gold, str):
        return bool(value == gold) or words(str(value)) == words(str(gold))
    free_text = not re.fullmatch(r"[\d:-]+", gold)
    return words(value) == words(gold) or (free_text and words(value) == words(str(said)))


def score(case: Case, output: Output | None) -> Scores:
    gold, said = case.expected["gold"], case.expected["said"]
    timing = {"turn_seconds": output["seconds"]} if output and "seconds" in output else {}
    if case.inputs["confirming"]:
        reply = output["reply"] if output else None
        wrongly = {} if gold == "yes" else {"false_approvals": float(reply in ("yes", None))}
        return {"confirmations": float(reply == gold), **wrongly, **timing}
    if output is None:
        return {"slots_right": Share(0, len(gold)), "slots_wrong": Share(len(gold), len(gold))}
    filled, held = output["filled"], case.inputs["known"] | output["filled"]
    right = [name for name in gold if name in held and same(held[name], gold[name], said.get(name))]
    wrong = [name for name in filled if name not in right]
    return {
        "slots_right": Share(len(right), len(gold)),
        "slots_wrong": Share(len(wrong), len(filled)),
        **timing,
    }


SUITE = Suite(
    cases,
    {"legajo": assistant, "whole_reply": whole_reply},
    score,
    faults=("slots_wrong", "false_approvals"),
    notes=("turn_seconds",),
)
