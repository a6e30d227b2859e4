"""A review table of one landlord's leases by 8 columns, with a model that takes 1 s a call.

The peer is Legajo itself reading one document after another. The time includes working out the cost and each
lease's amendments. The model is scripted, so nothing here says how good a cell is.
"""

import datetime as dt
import json
import re
import time
from functools import partial
from itertools import product

from evals.lab import Lab
from evals.scripted_model import MODEL_NAME, Reply, Request, ScriptedModel
from evals.suite import Benchmark
from tools.errors import EnglishError

MODEL_SECONDS = 1.0
AMENDED_EVERY = 10
CLAUSES = {
    "Rent": "The rent is {rent} euros a month.",
    "Term": "The lease runs for 5 years.",
    "Notice": "Either party may end it with 30 days of notice.",
    "Deposit": "The deposit is {deposit} euros.",
    "Repairs": "The landlord repairs the roof and the walls.",
    "Assignment": "The tenant may not assign the lease without written consent.",
    "Insurance": "The tenant insures the premises against fire.",
    "Law": "Spanish law governs the lease.",
}
_TENANTS = [
    "".join(parts).title() for parts in product(*[("bal", "cor", "dun", "fen", "gar", "mol", "tav")] * 4)
]


def tenant(number: int) -> str:
    return f"{_TENANTS[number % len(_TENANTS)]} Trading"


def lease(number: int) -> str:
    day = dt.date(2020, 1, 1) + dt.timedelta(number)
    figures = {"rent": 900 + number, "deposit": 5000 + number}
    clauses = (
        f"## {at}. {heading}\n\n{text.format(**figures)}"
        for at, (heading, text) in enumerate(CLAUSES.items(), 1)
    )
    return "\n\n".join([f"# Lease to {tenant(number)}", _opening(number, day), *clauses])


def amendment(number: int) -> str:
    change = "Clause 3 is replaced. Either party may end it with 90 days of notice."
    return f"# Amendment for {tenant(number)}\n\n{_opening(number, dt.date(2024, 6, 3))}\n\n{change}"


def _opening(number: int, day: dt.date) -> str:
    landlord = "Ebro Estates, represented by Marta Quintana"
    return f"Signed on {day.day} {day:%B %Y} between {landlord}, and {tenant(number)}."


def reader(request: Request, delay: float = 0.0) -> Reply:
    """Answers a question with the last sentence of the last passage that holds its last word."""
    material, _, asked = request.prompt.rpartition("\nQuestions:\n")
    passages = re.findall(r"<passage \[(\d+)\]>\n[^\n]*\n(.*?)\n</passage>", material, re.DOTALL)
    cells = []
    for column, word in re.findall(r"^(\d+)\. .*?(\w+)\W*$", asked, re.MULTILINE):
        holding = [one for one in passages if re.search(rf"\b{word}\b", one[1], re.IGNORECASE)]
        cell: dict[str, object] = {"column": int(column), "stated": bool(holding)}
        for number, text in holding[-1:]:
            cell |= {"answer": re.split(r"\n|(?<=\.) ", text)[-1], "passages": [int(number)]}
        cells.append(cell)
    return Reply(json.dumps({"cells": cells}), delay=delay)


def measure(lab: Lab, **limits: int) -> dict[str, float]:
    model = lab.enter_context(ScriptedModel(otherwise=partial(reader, delay=MODEL_SECONDS)))
    legajo = lab.workspace(
        model=MODEL_NAME, planning_model=None, openai_base_url=model.url, openai_api_key=None
    )

    def add(name: str, text: str, collection: str = "leases") -> str:
        return legajo.sources.upload(f"{name}.md", text.encode(), collection).sources[0]

    leases = [add(f"lease-{number}", lease(number)) for number in range(lab.size)]
    for number in range(0, lab.size, AMENDED_EVERY):
        add(f"amendment-{number}", amendment(number))
    add("first", lease(lab.size), "warm-up")
    reviews = legajo.reviews
    reviews.fill(reviews.create([*CLAUSES], "warm-up"))  # Loads the libraries.

    start = time.perf_counter()
    review = reviews.create([*CLAUSES], sources=leases)
    expected = reviews.cost(review)
    table = reviews.fill(review, None, None, **limits)
    seconds = time.perf_counter() - start
    if table.failure:
        raise EnglishError(table.failure)
    return {
        "seconds": seconds,
        "expected_calls": expected.calls,
        "model_calls": table.usage.model_calls,
        "calls_in_sequence": table.usage.calls_in_sequence,
        "cells_answered": sum(cell.status == "answered" for row in table.rows for cell in row.cells),
        "rows_amended": sum(bool(row.read_with) for row in table.rows),
    }


BENCHMARK = Benchmark(50, "documents", {"legajo": measure, "peer": partial(measure, at_once=1)})
