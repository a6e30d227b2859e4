"""Putting passages before a model, and checking what it writes of them."""

from collections.abc import Callable
from typing import TypeVar

from tools.citations.checking import check_answer
from tools.citations.passages import for_prompt
from tools.citations.verdicts import ShownToModel
from tools.messages import say
from tools.models.chat import TooLong
from tools.result import Evidence, Language, Result
from tools.web.links import keep_fetched_links

T = TypeVar("T")

LANGUAGE_NAMES = {"es": "Spanish", "en": "English"}


def with_passages(passages: list[Evidence], call: Callable[[str], T]) -> tuple[T, list[Evidence]]:
    """The reply, and the passages that were shown: the best that fit the model's context."""
    while True:
        try:
            return call(for_prompt(passages)), passages
        except TooLong:
            if len(passages) <= 1:
                raise
            passages = passages[: len(passages) * 3 // 4]


def checked_answer(text: str, passages: list[Evidence], language: Language) -> Result:
    """Check a model's text against its passages, and remove links to pages that were not read."""
    text, removed = keep_fetched_links(text, [piece.url for piece in passages if piece.url])
    checked = check_answer(text, ShownToModel(passages), language)
    if removed:
        checked.notices.append(
            say(language, "Links that the model added to pages which were not read were removed.")
        )
    answer, evidence = checked.narrowed(passages)
    return Result(answer=answer, evidence=evidence, notices=checked.notices, workings=checked.workings)


def uncited_notice(language: Language) -> str:
    return say(language, "The model's text cited no page, so the best passages are given instead.")
