"""What the framing models see of a question: function words, marks, and the role of every other word."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from graph.planner.phrasings import ROLES
from tools.context.arrays.vectors import Scores
from tools.context.question.wording import QueryWord
from tools.language.words import fold
from tools.library.fragments.traits import FragmentType

SHARPNESS = 2.0
USUAL_TOKENS = 8

TYPES = get_args(FragmentType)
_TOKEN = re.compile(r"[^\W_]+|@+|#+|[,.?:;!]")
_ENDING = re.compile(r"(?:mos|ron|ed|ing|[ai]d[oa]s|s|o|[aei]r)?$")

Features = dict[str, float]


class Roles(NamedTuple):
    scores: list[float]
    known: bool


class Token(NamedTuple):
    symbol: str
    """A function word, a mark, or the role of any other word."""
    word: QueryWord | None = None
    roles: Sequence[float] = ()
    known: bool = False
    """The examples use this word for asking, so its role is not a guess."""


def tokens_of(text: str, roles: dict[QueryWord, Roles]) -> list[Token]:
    words = {word.start: word for word in roles}
    tokens = [Token("^")]
    for span in _TOKEN.finditer(text.rstrip(" ?.!")):
        if word := words.get(span.start()):
            scores, known = roles[word]
            # "Topic" is the first role, so it loses a tie: the surrounding words show a topic better.
            role = ROLES[max(zip(scores, range(len(ROLES)), strict=True))[1]]
            is_name = word.capitalised and not (known and role != "topic")
            tokens.append(Token("name" if is_name else role, word, scores, known))
        else:
            tokens.append(Token(fold(span[0]) if span[0].isalnum() else span[0][0]))
    return [*tokens, Token("$")]


def word_features(tokens: list[Token], at: int) -> Features:
    """The features that tell whether the word at `at` is part of the topic."""
    own, before, after = tokens[at], tokens[at - 1 :: -1], tokens[at + 1 :]
    left, right = ([token.symbol for token in side] for side in (before, after))
    names = [
        "",
        own.symbol,
        f"ends {_ending(own)}",
        f"{left[0]} {own.symbol} _",
        f"_ {own.symbol} {right[0]}",
    ]
    names += [
        f"{left[0]} _ {right[0]}",
        *(f"earlier {one}" for one in left),
        *(f"later {one}" for one in right),
    ]
    names += [
        f"{side} {' '.join(symbols[:n])}" for side, symbols in (("<", left), (">", right)) for n in (1, 2, 3)
    ]
    names += [
        f"{own.known} {one}" for one in ("", own.symbol, f"{left[0]} _", f"_ {right[0]}", f"-{_ending(own)}")
    ]
    names += [
        f"{own.known} beside a record {any(one.known and one.symbol == 'record' for one in before + after)}"
    ]
    features = dict.fromkeys(names, 1.0) | _graded(f"own {own.known}", own.roles, 3)
    for side, others in (("<", before), (">", after)):
        if words := [token for token in others if token.word]:
            features |= _graded(f"{side}word", words[0].roles, 1.5)
            features[f"{side}most topical"] = 1.5 * max(token.roles[0] for token in words)
            features[f"{side}word {words[0].symbol} {others[0].symbol}"] = 1
    return features


def question_features(tokens: list[Token]) -> Features:
    """The features for the kind of question: runs of roles and function words, with and without endings."""
    inflected = [
        f"{token.symbol if token.known else 'new'}-{_ending(token)}" if token.word else token.symbol
        for token in tokens
    ]
    features: Features = {}
    for symbols in ([token.symbol for token in tokens], inflected):
        runs = (" ".join(symbols[at : at + n]) for n in (1, 2, 3) for at in range(len(symbols) - n + 1))
        # A long question must not weigh more than a short one.
        features |= dict.fromkeys(runs, min(1, (USUAL_TOKENS / len(tokens)) ** 0.5))
        features |= {f"opens {' '.join(symbols[:n])}": 1.5 for n in range(1, 5)}
    if roles := [token.roles for token in tokens if token.word]:
        most = list(map(max, zip(*roles, strict=True)))
        features |= _graded("first", roles[0], 3) | _graded("most", most, 3)
        features["topic words"] = sum(one[0] for one in roles) / 2
    return features


def kernel(vectors: Scores, others: Scores) -> Scores:
    return np.asarray(np.exp(SHARPNESS * (vectors @ others.T - 1)))


def _ending(token: Token) -> str:
    found = _ENDING.search(token.word.folded) if token.word else None
    return found[0] if found else ""


def _graded(name: str, roles: Sequence[float], weight: float) -> Features:
    return {f"{name}={role}": weight * score for role, score in zip(ROLES, roles, strict=True)}
