"""With no language model: the paragraphs that best fit a question or a section, quoted and cited."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.citations.passages import quote
from tools.language.words import stems
from tools.result import Evidence, Language
from tools.services import Services
from tools.web.reports import ReportRequest

QUOTES = 3
SHORTEST_WORDS = 6
SHARED_WORDS_WEIGHT = 0.5
HEADING_WEIGHT = 0.25
# The least fit worth quoting. A search engine always returns something, which may be beside the point.
LEAST_FOR_AN_ANSWER = 0.46
LEAST_FOR_A_SECTION = 0.05
NEARLY_AS_GOOD = 0.7

Digest = tuple[str, list[Evidence]]
Fit = NDArray[np.float64]


class Paragraph(NamedTuple):
    text: str
    passage: Evidence


def answer_digest(
    passages: list[Evidence], question: str, language: Language, services: Services, *, any_fit: bool
) -> Digest:
    paragraphs = _paragraphs(passages)
    fit = _fit(paragraphs, [question], language, services)[:, 0]
    floor = -np.inf if any_fit else max(LEAST_FOR_AN_ANSWER, fit.max() * NEARLY_AS_GOOD)
    return _quoted(paragraphs, fit, np.greater(fit, floor), language)


def section_digest(
    passages: list[Evidence], commission: ReportRequest, position: int, services: Services
) -> Digest:
    """The quotations for one section. Each paragraph goes only to the section that it fits best."""
    language = commission.language
    paragraphs = _paragraphs(_about(commission.subject, passages, language))
    if not paragraphs:
        return "", []
    topics = [topic.line for topic in commission.outline.sections]
    # Every paragraph is about the subject, so its name is ignored: it would hide their differences.
    fit = _fit(paragraphs, topics, language, services, ignored=commission.subject)
    own = fit[:, position]
    return _quoted(paragraphs, own, (own >= fit.max(axis=1)) & (own > LEAST_FOR_A_SECTION), language)


def _about(subject: str, passages: list[Evidence], language: Language) -> list[Evidence]:
    """The passages from sources that hold most of the subject's words."""
    wanted = set(stems(subject, language))
    said: defaultdict[str, set[str]] = defaultdict(set)
    for piece in passages:
        said[piece.source].update(stems(f"{piece.title} {piece.text}", language))
    return [piece for piece in passages if 2 * len(wanted & said[piece.source]) > len(wanted) or not wanted]


def _paragraphs(passages: list[Evidence]) -> list[Paragraph]:
    found: dict[str, Paragraph] = {}
    for piece in passages:
        lines = [line.strip() for line in piece.text.splitlines()]
        long = [line for line in lines if len(line.split()) >= SHORTEST_WORDS]
        prose = [line for line in long if line not in (piece.heading, piece.title)]
        # A table's rows, a dialogue's turns and a PDF's lines mean little apart.
        whole = piece.messages or piece.page or any("|" in line for line in lines)
        for text in [piece.text] if whole or not prose else prose:
            found.setdefault(text, Paragraph(text, piece))
    return list(found.values())


def _fit(
    paragraphs: list[Paragraph],
    topics: Sequence[str],
    language: Language,
    services: Services,
    ignored: str = "",
) -> Fit:
    """How well each paragraph fits each topic.

    That is closeness of meaning, raised by the share of the topic's words that the paragraph has. Its heading
    counts too.
    """
    headings = [piece.heading or piece.title for _, piece in paragraphs]
    texts = [text.replace(ignored, "") for text in (*(text for text, _ in paragraphs), *headings)]
    meaning = services.embedder.embed(texts) @ services.embedder.embed(topics, query=True).T
    wanted = [set(stems(topic, language)) for topic in topics]
    shared = [
        [len(words.intersection(stems(text, language))) / max(len(words), 1) for words in wanted]
        for text in texts
    ]
    own, heading = np.split(meaning + SHARED_WORDS_WEIGHT * np.array(shared), 2)
    return np.asarray(own + HEADING_WEIGHT * (heading - own))


def _quoted(paragraphs: list[Paragraph], fit: Fit, good: NDArray[np.bool_], language: Language) -> Digest:
    """Quote the best paragraphs: the best passage first, and its paragraphs in their own order."""
    best = [int(at) for at in np.argsort(-fit) if good[at]][:QUOTES]
    cited = list({id(paragraphs[at].passage): paragraphs[at].passage for at in best}.values())
    chosen = [paragraphs[at] for at in sorted(best)]
    quotes = [
        quote("\n".join(text for text, source in chosen if source is piece), piece, number, language)
        for number, piece in enumerate(cited, 1)
    ]
    return "\n\n".join(quotes), cited
