"""The `[n]` marks of an answer. Escaped brackets and code are never citations."""

import re
from collections.abc import Callable, Mapping, Sequence

from tools.result import Evidence

CITATION = re.compile(r"(?<!\\)\[(\d{1,6})\]")
_CODE_OR_CITATION = re.compile(rf"(?<!\\)(`+).+?\1|( ?){CITATION.pattern}", re.DOTALL)


def cited(answer: str) -> list[int]:
    """The numbers cited, once each, in order of appearance."""
    return list(dict.fromkeys(int(found[3]) for found in _CODE_OR_CITATION.finditer(answer) if found[3]))


def shift(answer: str, by: int) -> str:
    return _replace(answer, lambda number: number + by)


def renumber(answer: str, numbers: Mapping[int, int]) -> str:
    """A citation that `numbers` lacks is removed."""
    return _replace(answer, numbers.get)


def keep_cited(answer: str, evidence: Sequence[Evidence]) -> tuple[str, list[Evidence]]:
    """Only the evidence that is cited, numbered from 1 in order of appearance."""
    used = [number for number in cited(answer) if 1 <= number <= len(evidence)]
    numbers = {old: new for new, old in enumerate(used, 1)}
    return renumber(answer, numbers), [evidence[number - 1] for number in used]


def _replace(answer: str, new_number: Callable[[int], int | None]) -> str:
    def replaced(found: re.Match[str]) -> str:
        if not found[3]:
            return found[0]
        number = new_number(int(found[3]))
        if number is None:
            return found[2] if CITATION.match(answer, found.end()) else ""
        return f"{found[2]}[{number}]"

    return _CODE_OR_CITATION.sub(replaced, answer)
