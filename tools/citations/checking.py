"""Checking a model's answer, sentence by sentence and cell by cell, against what the model was shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tools.citations.marks import Stretch, labelled, says_it_is_missing, stretches
from tools.citations.numbering import cited, keep_cited, standard_marks
from tools.citations.sentences import BAR, BULLET, statements
from tools.citations.verdicts import ClaimChecker, Fault, ShownToModel
from tools.language.detection import detect_language
from tools.messages import say
from tools.result import Evidence, Language, Working
from tools.web.links import ADDRESS, keep_fetched_links

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_EMPTY_CELL = re.compile(r"(?i)[\s?–—-]*|n/?[ad]|none|unknown")
_HTML = re.compile(r"(?<!\\)<(?=[a-zA-Z/!?])(?!https?://)")


@dataclass(frozen=True)
class CheckedAnswer:
    answer: str
    """The text without the claims that failed. Its `[n]` marks still number all the passages shown."""
    notices: list[str]
    faults: list[Fault]
    workings: list[Working]
    stretches: list[Stretch]
    missing: bool
    """The model said that the passages do not answer the question."""

    def narrowed(self, passages: Sequence[Evidence]) -> tuple[str, list[Evidence]]:
        """The answer and only the passages that it cites, numbered from 1."""
        return keep_cited(self.answer, passages)


def check_answer(text: str, material: ShownToModel, language: Language) -> CheckedAnswer:
    texts = (material.asked, material.settled, *(piece.text for piece in material.passages))
    known = [url for one in texts for url in ADDRESS.findall(one)]
    text, links = keep_fetched_links(text, known + [piece.url for piece in material.passages if piece.url])
    written, examiner = list(stretches(standard_marks(text))), ClaimChecker(material, language)
    checked = _check(written, examiner, language)
    if examiner.faults:
        # A total often precedes its parts, so check again now that the parts' figures are known.
        examiner.begin_again()
        checked = _check(written, examiner, language)
    notices, missing = _notices(examiner, links, language), says_it_is_missing(text)
    return CheckedAnswer(
        labelled(checked, language), notices, examiner.faults, examiner.workings, checked, missing
    )


def _check(written: list[Stretch], examiner: ClaimChecker, language: Language) -> list[Stretch]:
    checked = []
    for text, mark, attributes in written:
        # A letter may well be in another language than the request for it.
        examiner.mark, examiner.language = mark, detect_language(text, language) if mark else language
        blocks = re.split(r"\n\s*\n", _HTML.sub(r"\\<", text))
        kept = (_check_block(block, cited(text), examiner) for block in blocks)
        # A letter may repeat a block on purpose, such as a line for each signature.
        if text := "\n\n".join(filter(str.strip, kept if mark == "draft" else dict.fromkeys(kept))):
            checked.append(Stretch(text, mark, attributes))
    return checked


def _check_block(block: str, anywhere: list[int], examiner: ClaimChecker) -> str:
    lines: list[str] = []
    heads: list[str] = []
    source = block.splitlines()
    for line, following in zip(source, [*source[1:], ""], strict=False):
        nearby = cited(line) or cited(block) or anywhere
        if BAR.search(line) and _RULE.fullmatch(following):
            heads = _cells(line)
            lines.append(line)
        elif heads and BAR.search(line) and not _RULE.fullmatch(line):
            lines.append(_check_row(line, heads, examiner))
        elif checked := _check_prose(line, nearby, examiner):
            lines.append(checked)
    # A letter's address and signature keep their lines.
    return ("  \n" if examiner.mark == "draft" and not heads else "\n").join(lines)


def _check_prose(line: str, nearby: list[int], examiner: ClaimChecker) -> str:
    bullet = BULLET.findall(line)[0]
    text = line.removeprefix(bullet)
    sentences = [examiner.examine(sentence, nearby) for sentence in statements(text)]
    kept = " ".join(dict.fromkeys(filter(None, sentences)))
    return kept and bullet + kept


def _check_row(line: str, heads: list[str], examiner: ClaimChecker) -> str:
    """Check a table's row cell by cell.

    A citation in the first or last cell covers the whole row. One in any other cell also covers the row's
    figures.
    """
    label, *cells = _cells(line)
    cells += [""] * (len(heads) - 1 - len(cells))
    empty = say(examiner.language, "— (not found)")

    def checked(head: str, cell: str) -> str:
        if _EMPTY_CELL.fullmatch(cell) and cited(line):
            return empty
        nearby = cited(label) or cited(cells[-1]) or (cited(line) if re.search(r"\d", cell) else [])
        return examiner.examine(cell, nearby, f"{heads[0]} ; {label} ; {head}")

    row = [*map(checked, heads[1:], cells)]
    return "| " + " | ".join([examiner.examine(label, cited(line)) or empty, *row]) + " |"


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in BAR.split(line.strip().removeprefix("|").removesuffix("|"))]


def _notices(examiner: ClaimChecker, links: int, language: Language) -> list[str]:
    removed = ", ".join(dict.fromkeys(f"«{fault.said}»" for fault in examiner.faults))
    marked = ", ".join(dict.fromkeys(examiner.marked))
    pictured = ", ".join(dict.fromkeys(examiner.from_pictures))
    notices = [
        removed
        and say(
            language,
            "I removed from the model's text what the sources cited do not bear out: {removed}.",
            removed=removed,
        ),
        marked and say(language, "I could not verify in the sources cited: {marked}.", marked=marked),
        pictured
        and say(
            language,
            "The model read this in a picture, and I could not check it: {pictured}.",
            pictured=pictured,
        ),
        links and say(language, "I removed links or images that the model added."),
    ]
    return [notice for notice in notices if isinstance(notice, str) and notice]
