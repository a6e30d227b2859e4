"""Texts to a search model's tokens.

A multilingual vocabulary takes a second to load and a quarter of a gigabyte to hold. Only the pieces that
occur in a text can be chosen for it, so a short text gets a vocabulary of those alone, to the same effect.
"""

import json
import threading
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram

WHOLE, BARE, PIECES, DETAILS = "tokenizer.json", "bare-tokenizer.json", "pieces.npy", "piece-details.npy"
SHORT_CHARACTERS = 10_000
WORD_START = "▁"

Windows = list[list[int]]
"""One text's tokens, in runs that fit the model."""


def save_tokenizer(tokenizer: Tokenizer, folder: Path) -> None:
    tokenizer.save(str(folder / WHOLE), pretty=False)
    described = json.loads(tokenizer.to_str())
    model = described["model"]
    if model["type"] != "Unigram" or model["byte_fallback"] or not described["pre_tokenizer"]:
        return
    vocabulary = model["vocab"]
    rows = sorted((piece.encode(), number, score) for number, (piece, score) in enumerate(vocabulary))
    np.save(folder / PIECES, np.array([row[0] for row in rows]))
    np.save(folder / DETAILS, np.array([row[1:] for row in rows], [("id", "i4"), ("score", "f8")]))
    # What an unknown character costs follows from the worst piece, so every vocabulary holds that.
    model |= {"vocab": [vocabulary[model["unk_id"]], min(vocabulary, key=lambda one: one[1])], "unk_id": 0}
    (folder / BARE).write_text(json.dumps(described))


class Tokens:
    def __init__(self, folder: Path, window: int) -> None:
        self._folder, self._window = folder, window
        self._lock = threading.Lock()
        self._whole: Tokenizer | None = None
        self._narrow = _SubsetTokenizer(folder, self._open(BARE)) if (folder / BARE).exists() else None

    def of(self, texts: Sequence[str]) -> list[Windows]:
        with self._lock:
            if self._whole is None and self._narrow and sum(map(len, texts)) <= SHORT_CHARACTERS:
                return self._narrow.of([(text,) for text in texts])
        encodings = self.whole().encode_batch_fast(texts)
        return [[part.ids for part in (whole, *whole.overflowing)] for whole in encodings]

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        """Each pair's tokens, cut to the window.

        Pairs are few, so the whole vocabulary is not worth loading.
        """
        with self._lock:
            if self._narrow:
                return [windows[0] for windows in self._narrow.of(pairs)]
        return [one.ids for one in self.whole().encode_batch_fast(pairs)]

    def whole(self) -> Tokenizer:
        with self._lock:
            self._whole = self._whole or self._open(WHOLE)
            return self._whole

    def _open(self, name: str) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder / name))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self._window)
        return tokenizer


class _SubsetTokenizer:
    """A tokenizer whose vocabulary is rebuilt for each call, from the pieces that occur in its texts."""

    def __init__(self, folder: Path, bare: Tokenizer) -> None:
        self._tokenizer = bare
        self._pieces, self._details = (np.load(folder / name, mmap_mode="r") for name in (PIECES, DETAILS))
        described = json.loads((folder / BARE).read_bytes())
        self._always = [piece for piece, _ in described["model"]["vocab"]]
        self._special = {token["content"]: token["id"] for token in described["added_tokens"]}

    def of(self, inputs: Sequence[tuple[str, ...]]) -> list[Windows]:
        """The windows of each input, which is one text or a pair."""
        tokenizer, unknown = self._tokenizer, self._always[0]
        texts = list({text for one in inputs for text in one})
        wanted = np.array([piece.encode() for piece in self._substrings(texts)], self._pieces.dtype)
        places = self._pieces.searchsorted(wanted).clip(max=len(self._pieces) - 1)
        places = np.unique(places[self._pieces[places] == wanted])
        pieces, details = [piece.decode() for piece in self._pieces[places].tolist()], self._details[places]
        vocabulary = list(zip(pieces, details["score"].tolist(), strict=True))
        tokenizer.model = Unigram(vocabulary, pieces.index(unknown), False)
        ids: dict[str, int] = dict(zip(pieces, details["id"].tolist(), strict=True)) | self._special
        runs = ((whole, *whole.overflowing) for whole in starmap(tokenizer.encode, inputs))
        return [[[ids.get(one.strip(), ids[unknown]) for one in run.tokens] for run in own] for own in runs]

    def _substrings(self, texts: Sequence[str]) -> set[str]:
        normalizer, splitter = self._tokenizer.normalizer, self._tokenizer.pre_tokenizer
        # A special token ends a word, and what follows it starts one.
        for token in self._special:
            texts = [text.replace(token, " ") for text in texts]
        normal = map(normalizer.normalize_str, texts) if normalizer else texts
        words = {word for text in normal for word, _ in splitter.pre_tokenize_str(text)}
        longest = self._pieces.dtype.itemsize
        return {*self._always, WORD_START} | {
            word[start:end]
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + longest, len(word)) + 1)
        }
