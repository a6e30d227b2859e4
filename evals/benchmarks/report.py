"""A web report, with a model that takes 2 s a call and pages that take 0.5 s.

The peer is Legajo itself doing the same steps one after another. The model is scripted, and always finds
something missing, so every section takes its longest path. Nothing here says how good a report is.
"""

import re
import time
from collections import Counter
from functools import partial

from evals.lab import Lab
from evals.loopback_web import LoopbackWeb
from evals.scripted_model import MODEL_NAME, Reply, Request, ScriptedModel
from evals.suite import Benchmark
from tools.errors import EnglishError

MODEL_SECONDS = 2.0
PAGE_SECONDS = 0.5
PAGES_A_SEARCH = 4
SITES = 8
PARAGRAPHS = 8
PARAGRAPH = (
    "In review {page} of Norvento Labs, point {number} describes how the company organised {topic}. "
    "Its managers explained the decision to shareholders, compared it with what competitors had done, and "
    "said that the results would be published together with the next annual accounts."
)


def sites(lab: Lab) -> LoopbackWeb:
    web = lab.enter_context(LoopbackWeb(SITES))
    for topic in (f"{kind}{section}" for section in range(lab.size) for kind in ("topic", "gap")):
        for page in range(PAGES_A_SEARCH):
            paragraphs = [PARAGRAPH.format(page=page, number=at, topic=topic) for at in range(PARAGRAPHS)]
            web.publish(f"Review {page} of {topic}", *paragraphs, delay=PAGE_SECONDS)
    web.publish(
        "Opening hours", "The library opens at nine in the morning, and closes at six in the evening."
    )
    return web


def measure(lab: Lab, **limits: int) -> dict[str, float]:
    web, calls = lab.shared(sites), list[float]()
    by_section = Counter[str]()

    def reply(request: Request) -> Reply:
        calls.append(time.perf_counter())
        section = re.search(r"^Section: topic(\d+)", request.prompt, re.MULTILINE)
        if not section:
            return Reply("It opens at nine [1].")
        by_section[section[1]] += 1
        query = f"{'gap' if '<passage' in request.prompt else 'topic'}{section[1]}"
        text = f'{{"text": "Its managers explained it [1].", "missing": "More.", "queries": ["{query}"]}}'
        return Reply(text, delay=MODEL_SECONDS)

    model = lab.enter_context(ScriptedModel(otherwise=reply))
    named = {
        "model": MODEL_NAME,
        "planning_model": None,
        "openai_base_url": model.url,
        "openai_api_key": None,
    }
    legajo = lab.workspace(**web.settings(), **named)
    web.allow(legajo.services, **limits)
    legajo.chat.ask("Library opening hours", agent="web")  # Loads the libraries and the embedder.
    calls.clear()
    web.fetched.clear()

    start = time.perf_counter()
    result = legajo.chat.ask("Norvento Labs", agent="web", outline=[f"topic{at}" for at in range(lab.size)])
    seconds = time.perf_counter() - start
    if result.failed:
        raise EnglishError(result.answer)
    return {
        "seconds": seconds,
        "model_calls": len(calls),
        "calls_in_sequence": _longest_sequence(calls),
        "most_calls_a_section": max(by_section.values()),
        "pages": len(web.fetched),
        "sections_written": legajo.reports.list()[0].filled,
    }


def _longest_sequence(starts: list[float]) -> int:
    """The length of the longest chain of calls in which each began after the one before had ended.

    On a busy machine sections drift apart, so this counts calls that did not wait for one another too.
    """
    count, free = 0, 0.0
    for start in sorted(starts):
        if start >= free:
            count, free = count + 1, start + MODEL_SECONDS
    return count


BENCHMARK = Benchmark(5, "sections", {"legajo": measure, "peer": partial(measure, at_once=1)})
