"""The sentences of a passage to quote for a question, and the words to mark in them."""

from tools.citations.extracts import (
    MOST_WEIGHED,
    asides_named,
    extract,
    keywords,
    without_headings,
    without_unasked_asides,
)
from tools.context.query import Findings, Query
from tools.language import clauses
from tools.language.words import WORD
from tools.models.reranker import Reranker
from tools.result import Evidence
from tools.timeline.gist import facts_of, last_heading
from tools.timeline.statements import Statement

WORDS_OF_THE_BEST, WORDS = 60, 45
WEIGHT_OF_RERANKER, FOR_AMENDING, CLEARLY_BETTER = 0.5, 3.0, 3.0


class Excerpts:
    def __init__(self, query: Query, found: Findings, reranker: Reranker | None) -> None:
        self._question, self._point, self._reranker = query.text, found.point or query.text, reranker
        self._wanted = keywords(" ".join(found.searched))

    def of(self, piece: Evidence, statement: Statement | None, leads: bool, amended: str = "") -> str:
        """The sentences to quote from `piece`. `amended` is the quoted text of the passage that it amends."""
        body = without_unasked_asides(_matching_part(piece), self._question)
        # A label such as "In force" is true of one sentence only, so the clauses beside it are left out.
        if statement:
            return "\n".join([statement.sentence.spoken, *asides_named(body, self._question)])

        def fit(sentences: list[str]) -> list[float]:
            scores = zip(self._scores(sentences, piece), sentences, strict=True)
            return [WEIGHT_OF_RERANKER * one + FOR_AMENDING * amends(text, amended) for one, text in scores]

        return extract(body, self._question, WORDS_OF_THE_BEST if leads else WORDS, fit, last_heading(piece))

    def beside(self, statement: Statement) -> str:
        """Another sentence of the statement's passage, if it answers clearly better than the statement.

        Asked how the rent is updated, the answer is in the rent's clause but is not its amount.
        """
        others = [one.spoken for one in facts_of(statement.piece) if one.text != statement.sentence.text]
        own, *scores = self._scores([statement.sentence.spoken, *others[:MOST_WEIGHED]], statement.piece)
        best, text = max(zip(scores, others, strict=False), default=(own, ""))
        return text if best > own + CLEARLY_BETTER else ""

    def _scores(self, sentences: list[str], piece: Evidence) -> list[float]:
        """The reranker's score for each sentence, or zeros with no reranker."""
        texts = [f"{last_heading(piece) or piece.title}. {sentence}" for sentence in sentences]
        asked = self._question if piece.speakers else self._point
        return self._reranker.scores(asked, texts).tolist() if self._reranker else [0.0] * len(texts)

    def matching(self, text: str) -> set[str]:
        """The searched words that occur in `text`, as they are spelt there."""
        return {word for word in WORD.findall(text) if word.isalpha() and self._wanted & keywords(word)}


def amends(text: str, quoted: str) -> bool:
    """Whether `text` refers to a clause that `quoted` sets out."""
    return clauses.overlap(clauses.referred_to(text), clauses.set_out(quoted))


def _matching_part(piece: Evidence) -> str:
    """A document's passage whole, or a conversation's matching messages with neighbours for context."""
    if not (piece.speakers and piece.matching):
        return without_headings(piece)
    text = piece.text
    start, end = piece.matching[0][0], piece.matching[-1][1]
    for _ in range(2):
        following = text.find("\n", end + 1) % (len(text) + 1)
        end = following if len(text[start:following].split()) <= WORDS else end
        preceding = text.rfind("\n", 0, max(start - 1, 0)) + 1
        start = preceding if len(text[preceding:end].split()) <= WORDS else start
    return text[start:end]
