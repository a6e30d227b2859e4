"""The `[n]` marks of an answer. Escaped brackets and code are never citations."""

import re
from collections.abc import Mapping, Sequence

from tools.result import Evidence

CITATION = re.compile(r"(?<!\\)\[(\d{1,6})\]")
_CODE_OR_CITATION = re.compile(rf"(?<!\\)(`+).+?\1|( ?){CITATION.pattern}", re.DOTALL)
_LABEL = r"(?:\^|(?:passage|source|pasaje|fuente)s? ?)?"
_LOOSE = re.compile(
    rf"(?<!\\)[\[【]{{1,2}}({_LABEL}\d+(?: ?[-–,;] ?{_LABEL}\d+)*)[\]】]{{1,2}}", re.IGNORECASE
)
_LONGEST_RANGE = 50


def standard_marks(answer: str) -> str:
    """`[1, 2]`, `[1-2]` and `[Source 1]` as models write them, turned into `[1][2]`."""

    def marks(found: re.Match[str]) -> str:
        if re.search(r"\d{4}", found[1]):
            return f"({found[1]})"
        ranges = re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", found[1])
        spans = (range(int(first), max(int(first), int(last or 0)) + 1) for first, last in ranges)
        return "".join(f"[{number}]" for span in spans for number in span[:_LONGEST_RANGE])

    return _LOOSE.sub(marks, answer)


def cited(answer: str) -> list[int]:
    """The numbers cited, once each, in order of appearance."""
    return list(dict.fromkeys(int(found[3]) for found in _CODE_OR_CITATION.finditer(answer) if found[3]))


def cite(text: str, numbers: Sequence[int]) -> str:
    """`text` citing `numbers` too, beside its last citation or else before its full stop."""
    if not numbers:
        return text
    ends = [found.end() for found in CITATION.finditer(text)]
    body = text[: ends[-1]] if ends else text.rstrip(".:; ")
    marks = "".join(f"[{number}]" for number in numbers)
    return f"{body}{'' if body.endswith(']') else ' '}{marks}{text[len(body) :].rstrip()}"


def renumber(answer: str, numbers: Mapping[int, int]) -> str:
    """A citation that `numbers` lacks is removed."""

    def replaced(found: re.Match[str]) -> str:
        if not found[3]:
            return found[0]
        number = numbers.get(int(found[3]))
        if number is None:
            return found[2] if CITATION.match(answer, found.end()) else ""
        return f"{found[2]}[{number}]"

    return _CODE_OR_CITATION.sub(replaced, answer)


def uncited(answer: str) -> str:
    """The text without its citations, or the spaces before them."""
    return re.sub(rf" ?(?:{CITATION.pattern})+", "", answer)


def keep_cited(answer: str, evidence: Sequence[Evidence]) -> tuple[str, list[Evidence]]:
    """Only the evidence that is cited, numbered from 1 in order of appearance."""
    used = [number for number in cited(answer) if 1 <= number <= len(evidence)]
    numbers = {old: new for new, old in enumerate(used, 1)}
    return renumber(answer, numbers), [evidence[number - 1] for number in used]


def cited_first(answer: str, evidence: Sequence[Evidence]) -> tuple[str, list[Evidence]]:
    """Like `keep_cited`, but the evidence that is not cited is kept at the end."""
    answer, used = keep_cited(answer, evidence)
    return answer, used + [piece for piece in evidence if piece not in used]
