"""With no language model: the paragraphs that best fit a question or a section, quoted and cited."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tools.citations.passages import quote
from tools.result import Evidence, Language
from tools.services import Services
from tools.text.words import stems
from tools.web.reports import Commission

QUOTES = 3
SHORTEST_WORDS = 6
# The least fit. A search engine always returns something, so its best result may still be beside the point.
ANSWERS = 0.5
BELONGS = 0.2
NEARLY_AS_GOOD = 0.7
SHARED_WORDS_WEIGHT = 0.5
TITLE_WEIGHT = 0.25

Digest = tuple[str, list[Evidence]]
_Paragraph = tuple[str, Evidence]


def answer_digest(
    passages: list[Evidence], question: str, language: Language, services: Services, *, any_fit: bool
) -> Digest:
    paragraphs = _paragraphs(passages)
    texts = [text for text, _ in paragraphs] + [piece.title for _, piece in paragraphs]
    own, title = _fit(texts, [question], language, services).reshape(2, -1)
    fit = own + TITLE_WEIGHT * (title - own)
    floor = -np.inf if any_fit else max(ANSWERS, fit.max() * NEARLY_AS_GOOD)
    return _quoted(paragraphs, fit, np.greater(fit, floor), language)


def section_digest(
    passages: list[Evidence], commission: Commission, position: int, services: Services
) -> Digest:
    """A paragraph goes to the one section that it fits best, so that none is padded with another's."""
    language = commission.language
    paragraphs = _paragraphs(_about(commission.subject, passages, language))
    if not paragraphs:
        return "", []
    topics = [topic.line for topic in commission.outline.sections]
    # Every paragraph is about the subject, and its name would drown what tells them apart.
    fit = _fit([text.replace(commission.subject, "") for text, _ in paragraphs], topics, language, services)
    own = fit[:, position]
    return _quoted(paragraphs, own, (own >= fit.max(axis=1)) & (own > BELONGS), language)


def _about(subject: str, passages: list[Evidence], language: Language) -> list[Evidence]:
    """Those from sources that have most of the subject's words."""
    wanted = set(stems(subject, language))
    said: defaultdict[str, set[str]] = defaultdict(set)
    for piece in passages:
        said[piece.source].update(stems(f"{piece.title} {piece.text}", language))
    return [piece for piece in passages if 2 * len(wanted & said[piece.source]) > len(wanted) or not wanted]


def _paragraphs(passages: list[Evidence]) -> list[_Paragraph]:
    found: dict[str, Evidence] = {}
    for piece in passages:
        lines = [line.strip() for line in piece.text.splitlines()]
        # A table's rows and a dialogue's turns mean little apart.
        whole = piece.messages or any("|" in line for line in lines)
        long = [line for line in lines if len(line.split()) >= SHORTEST_WORDS and line != piece.heading]
        for text in [piece.text] if whole or not long else long:
            found.setdefault(text, piece)
    return list(found.items())


def _fit(
    texts: Sequence[str], wishes: Sequence[str], language: Language, services: Services
) -> NDArray[np.float64]:
    """For each text and wish: closeness of meaning, raised by the share of the wish's words that it has."""
    meaning = services.embedder.embed(texts) @ services.embedder.embed(wishes, query=True).T
    wanted = [set(stems(wish, language)) for wish in wishes]
    shared = [
        [len(words.intersection(stems(text, language))) / max(len(words), 1) for words in wanted]
        for text in texts
    ]
    return np.asarray(meaning + SHARED_WORDS_WEIGHT * np.array(shared))


def _quoted(
    paragraphs: list[_Paragraph], fit: NDArray[np.float64], good: NDArray[np.bool_], language: Language
) -> Digest:
    best = [int(at) for at in np.argsort(-fit) if good[at]][:QUOTES]
    pieces = {(paragraphs[at][1].source, paragraphs[at][1].text): paragraphs[at][1] for at in best}
    quotes = [
        quote(
            "\n".join(paragraphs[at][0] for at in sorted(best) if paragraphs[at][1] == piece),
            piece,
            number,
            language,
        )
        for number, piece in enumerate(pieces.values(), 1)
    ]
    return "\n\n".join(quotes), list(pieces.values())
