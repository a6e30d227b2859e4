"""An answer's statements, each with its own citations."""

import re

from tools.citations.numbering import cited
from tools.language.sentences import split_sentences

BULLET = re.compile(r"\s*(?:[-*+]\s+|\d+[.)]\s+|#+\s+)?")
BAR = re.compile(r"(?<!\\)\|")
_CITED_AFTER_STOP = re.compile(r"(\.) ?((?:\[\d+\])+)\.?(?= [^a-záéíóú]|$)")


def statements(text: str) -> list[str]:
    """The sentences of `text`. A quotation is never cut, and a citation moves before its full stop."""
    whole: list[str] = []
    for sentence in split_sentences(_CITED_AFTER_STOP.sub(r" \2\1", text)):
        last = whole[-1] if whole else ""
        if last.count('"') % 2 or last.count("«") + last.count("“") > last.count("»") + last.count("”"):
            whole[-1] += f" {sentence.text}"
        else:
            whole.append(sentence.text)
    return whole


def only_cited(answer: str) -> str:
    """The statements that carry a citation."""
    lines = []
    for line in answer.splitlines():
        bullet = BULLET.findall(line)[0]
        said = [line] if BAR.search(line) else statements(line.removeprefix(bullet))
        if kept := " ".join(sentence for sentence in said if cited(sentence)):
            lines.append(bullet + kept)
    return "\n\n".join(lines)
