"""Fitting the framing models on the made-up questions of `framing.yaml`.

That takes a quarter of a minute, so weights ship for the default embedder and for the one before it. After a
change to the examples, the features or this file, run `python -m graph.planner.framing_fitting`.
"""

import random
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graph.planner.framing_features import (
    TYPES,
    Features,
    Roles,
    kernel,
    question_features,
    tokens_of,
    word_features,
)
from graph.planner.phrasings import ROLES, Phrasing, Role, phrasings
from tools.context.arrays.vectors import Scores
from tools.context.question.wording import QueryWord, as_sentence, meaningful
from tools.models.array_cache import Arrays, prepared
from tools.models.embedder import Embedder, load_embedder, unit
from tools.settings import DEFAULT_EMBEDDER, Settings
from tools.text.digest import digest

EXAMPLES, SHIPPED = Path(__file__).with_name("framing.yaml"), Path(__file__).with_name("framing_weights")
# A workspace from an earlier release keeps its embedder until it has moved to the new one.
SHIPPED_FOR = (DEFAULT_EMBEDDER, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
RECIPE = "5"
"""Change this whenever the features or the fitting change, so that cached weights are fitted again."""
WORDS_RIDGE, MEANING_RIDGE, INVERSE_PENALTY = 0.15, 0.5, 0.12
SENTENCES_EMBEDDED = 1000
# The share of words of asking that training treats as unseen. It is lower for records, as the examples
# already hold most words for them.
SHARE_AS_NEW, SHARE_OF_RECORDS_AS_NEW = 0.3, 0.08
# The share of words in facts and topics that are swapped for a random one, since a topic can be anything,
# even meetings or lists.
SHARE_SWAPPED = 0.15


class Example(NamedTuple):
    text: str
    words: dict[QueryWord, Role | None]
    is_list: bool
    is_typed: bool


def load_weights(embedder: Embedder, cache_folder: Path) -> Arrays:
    """The shipped weights. For an embedder that has none, they are fitted once and cached."""
    if (path := shipped_path(embedder.name)).exists():
        with np.load(path) as shipped:
            return dict(shipped)
    return prepared(cache_folder, _recipe(embedder.name), lambda: fit(embedder))


def shipped_path(embedder: str) -> Path:
    return SHIPPED / f"{digest(_recipe(embedder))[:12]}.npz"


def unpacked(arrays: Arrays, name: str) -> dict[str, Any]:
    keys = arrays[f"{name}_keys"].tobytes().decode().split("\n")
    return dict(zip(keys, arrays[name].tolist(), strict=True))


def fit(embedder: Embedder) -> Arrays:
    examples = [_labelled(one) for one in phrasings(EXAMPLES.read_text("utf-8"))]
    vocabulary = _vocabulary(examples)
    fitted, left_out = _fit_roles(embedder.embed(list(vocabulary)), np.array(list(vocabulary.values())))
    guessed = dict(zip(vocabulary, left_out.tolist(), strict=True))
    known = {word: shares for word, shares in vocabulary.items() if shares[0] < 1}
    fitted |= _packed("known", known)
    for model, cases in _cases(examples, known, guessed).items():
        fitted |= _packed(model, _fit_odds(cases))
    return fitted | {"meaning": _fit_meaning(examples, embedder)}


def _recipe(embedder: str) -> str:
    return f"framing{RECIPE}{embedder}{EXAMPLES.read_text('utf-8')}"


def _labelled(phrasing: Phrasing) -> Example:
    text = "".join(piece for piece, _ in phrasing.pieces)
    roles = [role for piece, role in phrasing.pieces for _ in piece]
    words = {word: roles[word.start] for word in meaningful(text, phrasing.language)}
    return Example(text, words, phrasing.is_list, phrasing.is_typed)


def _vocabulary(examples: list[Example]) -> dict[str, list[float]]:
    """Each word's share of each role.

    A word that is in no part of `framing.yaml` counts as an aside in a list question (unless it is
    capitalised), and otherwise as topic.
    """
    of_parts: dict[str, set[Role]] = defaultdict(set)
    spelt: dict[str, set[Role]] = defaultdict(set)
    for example in examples:
        for word, role in example.words.items():
            unlisted: Role = "aside" if example.is_list and not word.capitalised else "topic"
            (of_parts if role else spelt)[word.text.lower()].add(role or unlisted)
    return {word: [(role in held) / len(held) for role in ROLES] for word, held in (spelt | of_parts).items()}


def _cases(
    examples: list[Example], known: dict[str, list[float]], guessed: dict[str, list[float]]
) -> dict[str, list[tuple[Features, bool]]]:
    """Each model's training cases, with noise added so that they are as hard as a new question."""
    chance, vocabulary = random.Random(0), list(guessed)
    cases: dict[str, list[tuple[Features, bool]]] = defaultdict(list)
    for example in examples:
        roles = {}
        for word, role in example.words.items():
            is_free = role == "topic" or not (example.is_list or example.is_typed)
            swapped = is_free and chance.random() < SHARE_SWAPPED
            said = chance.choice(vocabulary) if swapped else word.text.lower()
            as_new = SHARE_OF_RECORDS_AS_NEW if role == "record" else SHARE_AS_NEW * (1 + swapped)
            as_known = said in known and chance.random() > as_new
            roles[word] = Roles((known if as_known else guessed)[said], as_known)
        tokens = tokens_of(example.text, roles)
        pattern = question_features(tokens)
        cases["listing"].append((pattern, example.is_list))
        if any(token.symbol in TYPES for token in tokens):
            cases["typed"].append((pattern, example.is_typed))
        for at, token in enumerate(tokens):
            if token.word and example.is_list:
                is_topic = example.words[token.word] == "topic" or token.symbol == "name"
                cases["topical"].append((word_features(tokens, at), is_topic))
    return cases


def _fit_roles(vectors: Scores, shares: Scores) -> tuple[Arrays, Scores]:
    """Fit word roles by kernel ridge regression. Also return each word's leave-one-out prediction."""
    centre, usual = vectors.mean(axis=0), shares.mean(axis=0)
    vectors = unit(vectors - centre)
    inverse = np.linalg.inv(kernel(vectors, vectors) + WORDS_RIDGE * np.eye(len(vectors)))
    weights = inverse @ (shares - usual)
    # Only the vectors' directions count, so a byte for each number will do.
    small = (vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)).round().astype(np.int8)
    fitted = {"centre": centre, "usual": usual, "vectors": small, "weights": weights.astype(np.float32)}
    return fitted, shares - weights / np.diag(inverse)[:, None]


def _fit_odds(cases: list[tuple[Features, bool]]) -> Features:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    columns = DictVectorizer()
    features, labels = zip(*cases, strict=True)
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=300)
    weights = model.fit(columns.fit_transform(features), labels).coef_[0].tolist()
    return {name: one for name, one in zip(columns.feature_names_, weights, strict=True) if abs(one) > 0.01}


def _fit_meaning(examples: list[Example], embedder: Embedder) -> Scores:
    """The direction in which a whole question's vector tells a list from a fact."""
    sample = random.Random(0).sample(examples, SENTENCES_EMBEDDED)
    vectors = embedder.embed([as_sentence(re.sub("[@#]", "", one.text)) for one in sample], query=True)
    signs = np.array([1.0 if one.is_list else -1.0 for one in sample])
    gram = vectors.T @ vectors + MEANING_RIDGE * np.eye(vectors.shape[1])
    return np.linalg.solve(gram, vectors.T @ signs).astype(np.float32)


def _packed(name: str, table: dict[str, Any]) -> Arrays:
    keys = np.frombuffer("\n".join(table).encode(), np.uint8)
    return {f"{name}_keys": keys, name: np.array([*table.values()], np.float16)}


if __name__ == "__main__":
    for stale in SHIPPED.glob("*.npz"):
        stale.unlink()
    for name in SHIPPED_FOR:
        np.savez_compressed(shipped_path(name), **fit(load_embedder(name, Settings().cache)))
