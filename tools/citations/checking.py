"""Code checks what a model wrote against the passages that it cites."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tools.citations.numbering import cited, keep_cited, standard_marks
from tools.citations.verdicts import Examiner
from tools.result import Evidence, Language
from tools.text.language import say
from tools.timeline.sentences import split_sentences
from tools.web.links import ADDRESS, keep_fetched_links

_BULLET = re.compile(r"\s*(?:[-*+]\s+|\d+[.)]\s+|#+\s+)?")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_BAR = re.compile(r"(?<!\\)\|")
_EMPTY_CELL = re.compile(r"(?i)[\s?–—-]*|n/?[ad]|none|unknown")
_CITED_AFTER_STOP = re.compile(r"(\.) ?((?:\[\d+\])+)\.?(?= [^a-záéíóú]|$)")
_HTML = re.compile(r"(?<!\\)<(?=[a-zA-Z/!?])(?!https?://)")


@dataclass(frozen=True)
class Checked:
    answer: str
    evidence: list[Evidence]
    notices: list[str]


def check_citations(
    answer: str,
    evidence: Sequence[Evidence],
    language: Language,
    *,
    asked: str = "",
    settled: str = "",
    day_first: bool = True,
    keep_numbers: bool = False,
) -> Checked:
    """`answer` with what fails repaired, removed or marked, and renumbered to the evidence that it cites.

    `asked` is the user's own words, whose figures may be worked with. `settled` has been checked before.
    """
    examiner = Examiner(evidence, language, day_first, asked, settled)
    known = [
        url for text in (asked, settled, *(piece.text for piece in evidence)) for url in ADDRESS.findall(text)
    ]
    answer, links = keep_fetched_links(answer, known + [piece.url for piece in evidence if piece.url])
    answer = _HTML.sub(r"\\<", standard_marks(answer))
    blocks = [_check_block(block, cited(answer), examiner) for block in re.split(r"\n\s*\n", answer)]
    answer = "\n\n".join(dict.fromkeys(block for block in blocks if block.strip()))
    notices = _notices(examiner, links, language)
    if keep_numbers:
        return Checked(answer, list(evidence), notices)
    return Checked(*keep_cited(answer, evidence), notices)


def _check_block(block: str, anywhere: list[int], examiner: Examiner) -> str:
    lines: list[str] = []
    heads: list[str] = []
    source = block.splitlines()
    for line, following in zip(source, [*source[1:], ""], strict=False):
        nearby = cited(line) or cited(block) or anywhere
        if _BAR.search(line) and _RULE.fullmatch(following):
            heads = _cells(line)
            lines.append(line)
        elif heads and _BAR.search(line) and not _RULE.fullmatch(line):
            lines.append(_check_row(line, heads, examiner))
        elif checked := _check_prose(line, nearby, examiner):
            lines.append(checked)
    return "\n".join(lines)


def _check_prose(line: str, nearby: list[int], examiner: Examiner) -> str:
    bullet = _BULLET.findall(line)[0]
    text = line.removeprefix(bullet)
    sentences = [examiner.examine(sentence, nearby) for sentence in _sentences(text)]
    kept = " ".join(dict.fromkeys(filter(None, sentences)))
    return kept and bullet + kept


def _sentences(text: str) -> list[str]:
    """A quotation is never cut, and a citation goes before the full stop of its sentence."""
    whole: list[str] = []
    for sentence in split_sentences(_CITED_AFTER_STOP.sub(r" \2\1", text)):
        last = whole[-1] if whole else ""
        if last.count('"') % 2 or last.count("«") + last.count("“") > last.count("»") + last.count("”"):
            whole[-1] += f" {sentence.text}"
        else:
            whole.append(sentence.text)
    return whole


def _check_row(line: str, heads: list[str], examiner: Examiner) -> str:
    """Every cell ends up cited, or marked as empty."""
    label, *cells = _cells(line)
    cells += [""] * (len(heads) - 1 - len(cells))
    empty = say(examiner.language, es="— (no consta)", en="— (not found)")
    checked = [
        empty
        if _EMPTY_CELL.fullmatch(cell)
        else examiner.examine(cell, cited(label) or cited(cells[-1]), f"{heads[0]} ; {label} ; {head}")
        for head, cell in zip(heads[1:], cells, strict=False)
    ]
    return "| " + " | ".join([examiner.examine(label, cited(line)) or empty, *checked]) + " |"


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _BAR.split(line.strip().removeprefix("|").removesuffix("|"))]


def _notices(examiner: Examiner, links: int, language: Language) -> list[str]:
    removed, marked = (", ".join(dict.fromkeys(each)) for each in (examiner.removed, examiner.marked))
    notices = [
        removed
        and say(
            language,
            es=f"Quité del texto del modelo lo que las fuentes citadas no respaldan: {removed}.",
            en=f"I removed from the model's text what the sources cited do not bear out: {removed}.",
        ),
        marked
        and say(
            language,
            es=f"No pude verificar en las fuentes citadas: {marked}.",
            en=f"I could not verify in the sources cited: {marked}.",
        ),
        examiner.recited
        and say(
            language,
            es="Corregí citas que señalaban un pasaje equivocado.",
            en="I corrected citations that pointed to the wrong passage.",
        ),
        links
        and say(
            language,
            es="Quité enlaces o imágenes que el modelo añadió.",
            en="I removed links or images that the model added.",
        ),
    ]
    return [notice for notice in notices if isinstance(notice, str) and notice]
