"""The lexical index in memory: for each term, the rows that hold it and the term that comes next."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from tools.context.arrays.growing import Arrays, Growing, Mask, Rows, Strings, narrowed
from tools.language.words import Forms, Phrase

# A term is known by its hash, so a process has no vocabulary to build. Among ten million terms, one lookup
# in thirty million meets another term's rows.
HASH_BITS = 48
FEW_ROWS, SMALL_BLOCK = 1000, 100_000
FEW_SPANS, SHORT_SPAN = 12, 100
TERMS_REMEMBERED = 2000


def hashed(term: str) -> int:
    return xxh3_64_intdigest(term.encode(errors="replace")) >> (64 - HASH_BITS)


class TermIndex:
    """An inverted index, in blocks of rows. A `View` counts statistics over its own rows, so none can leak.

    A key is a block's number and then a term's hash. Keys are thus in order however many blocks are added,
    and one search finds a term in all of them.
    """

    def __init__(self) -> None:
        self._keys, self._starts = Growing(np.uint64), Growing(np.intp)
        self._rows, self._following = Growing(np.int32), Growing(np.uint32)
        self._starts.extend(np.zeros(1, np.intp))
        self._blocks: list[int] = []
        """Where each block's keys begin."""
        self._numbers: NDArray[np.uint64] = np.zeros(0, np.uint64)
        self._size = 0
        self._spans = lru_cache(TERMS_REMEMBERED)(self._find_spans)
        self._unsorted: list[NDArray[np.uint8]] = []
        self._by_letter: defaultdict[str, set[str]] = defaultdict(set)

    @staticmethod
    def block(texts: Sequence[str]) -> dict[str, NDArray[Any]]:
        """What `extend` takes. Each text is a row's terms, separated by spaces."""
        split = [text.split() for text in texts]
        said = list(chain.from_iterable(split))
        hashes = {term: hashed(term) for term in set(said)}
        keys = np.fromiter(map(hashes.__getitem__, said), np.uint64, len(said))
        rows = np.repeat(np.arange(len(split)), [len(row) for row in split])
        following = np.zeros(len(said), np.uint32)
        following[:-1] = np.where(rows[1:] == rows[:-1], keys[1:], 0).astype(np.uint32)
        spelt = Strings.packed(filter(str.isalpha, hashes))
        return _by_key(keys, narrowed(rows), following) | {"size": np.array([len(texts)]), "words": spelt}

    def extend(self, block: Arrays) -> None:
        self._put(len(self._blocks), block, block["rows"] + np.int32(self._size))
        self._size += int(block["size"][0])
        self._spans.cache_clear()
        self._unsorted.append(block["words"])
        # A small block is kept over twice the size of the next, so that a day's changes leave few.
        while len(self._blocks) > 1 and block["size"][0] < FEW_ROWS:
            starts = self._starts.array
            before, last = np.diff(starts[[*self._blocks[-2:], -1]])
            if before > min(2 * last, SMALL_BLOCK):
                break
            first = self._blocks[-2]
            keys = np.repeat(self._keys.array[first:] % np.uint64(2**HASH_BITS), np.diff(starts[first:]))
            joined = _by_key(keys, self._rows.array[starts[first] :], self._following.array[starts[first] :])
            self._put(len(self._blocks) - 2, joined, joined["rows"])
        self._numbers = np.arange(len(self._blocks), dtype=np.uint64) << np.uint64(HASH_BITS)

    def rows(self, forms: Forms, then: Forms | None = None, near: Rows | None = None) -> Rows:
        """The sorted rows that hold a term, once per occurrence; with `then`, only where that follows.

        With `near`, blocks that have none of those rows may be left out.
        """
        found = []
        for starts, ends in map(self._spans, set(forms)):
            if near is not None:
                first, last = self._rows.array[starts], self._rows.array[ends - 1]
                has_some = near.searchsorted(first) < near.searchsorted(last, "right")
                starts, ends = starts[has_some], ends[has_some]
            if not len(starts):
                continue
            rows = _within(self._rows.array, starts, ends)
            if then is None:
                found.append(rows)
            else:
                following = _within(self._following.array, starts, ends)
                found += [rows[following == hashed(other) % 2**32] for other in set(then)]
        every = np.concatenate(found, dtype=np.intp) if found else np.zeros(0, np.intp)
        return np.sort(every, kind="stable") if len(found) > 1 else every

    def phrase(self, phrase: Phrase, near: Rows | None = None) -> Rows:
        """Rows that hold each of the phrase's pairs of terms, once for each time that they hold the first."""
        if len(phrase) < 3:
            return self.rows(phrase[0] if phrase else (), phrase[1] if phrase[1:] else None, near)
        # The rarest term tells in which blocks to look for the others.
        counts, pairs = {forms: self.count(forms) for forms in phrase}, list(pairwise(phrase))
        rows = self.rows(min(phrase, key=counts.__getitem__), near=near)
        for pair in (*sorted(pairs[1:], key=lambda pair: min(counts[pair[0]], counts[pair[1]])), pairs[0]):
            if len(rows):
                found = self.rows(*pair, near=rows)
                rows = found[rows.searchsorted(found) < rows.searchsorted(found, "right")]
        return rows

    def starting_with(self, letter: str) -> set[str]:
        """The terms that are words, and begin with the letter."""
        for word in set(chain.from_iterable(map(Strings.unpacked, self._unsorted))):
            self._by_letter[word[0]].add(word)
        self._unsorted = []
        return self._by_letter[letter]

    def count(self, forms: Forms) -> int:
        """A term's occurrences in every row, whoever may read them: only for choosing how to search."""
        return sum(int((ends - starts).sum()) for starts, ends in map(self._spans, forms))

    def _find_spans(self, term: str) -> tuple[Rows, Rows]:
        """Where a term's occurrences start and end, in each block that has any."""
        keys, wanted = self._keys.array, self._numbers + np.uint64(hashed(term))
        places = keys.searchsorted(wanted)
        places = places[keys.take(places, mode="clip") == wanted] if len(keys) else places[:0]
        return self._starts.array[places], self._starts.array[places + 1]

    def _put(self, number: int, block: Arrays, rows: NDArray[Any]) -> None:
        """Make this the last block, in place of any from `number` on."""
        first = self._blocks[number] if number < len(self._blocks) else len(self._keys)
        start = self._starts.array.item(first)
        self._blocks[number:] = [first]
        self._keys.extend(block["keys"] + np.uint64(number << HASH_BITS), first)
        self._starts.extend(block["counts"].cumsum(dtype=np.intp) + start, first + 1)
        self._rows.extend(rows, start)
        self._following.extend(block["following"], start)


def sorted_union(*lists: Rows) -> Rows:
    """The rows in any of the lists, sorted, once each. Numpy's own union hashes, which is slower."""
    rows = np.sort(np.concatenate(lists, axis=None))
    return np.concatenate([rows[:1], rows[1:][rows[1:] != rows[:-1]]])


def highest(scores: NDArray[np.float32], among: Mask, count: int) -> Rows:
    """The `count` rows that score most `among` some, in no order."""
    # A sample gives a bar that few rows clear, which spares partitioning them all.
    step = len(scores) // (20 * count) + 1
    sample = np.sort(scores[::step][among[::step]])
    enough = 2 * count // step + 20
    rows = np.flatnonzero(among & (scores >= sample[-enough]) if len(sample) > enough else among)
    rows = rows if len(rows) >= count else np.flatnonzero(among)
    return rows[np.argpartition(scores[rows], -count)[-count:]] if len(rows) > count else rows


def _within(array: NDArray[Any], starts: Rows, ends: Rows) -> NDArray[Any]:
    """The array's spans, joined. Many short ones are quicker to index than to slice."""
    sizes = ends - starts
    if len(starts) < FEW_SPANS or (total := sizes.sum()) > SHORT_SPAN * len(starts):
        return np.concatenate([array[span] for span in map(slice, starts.tolist(), ends.tolist())])
    return np.asarray(array[np.repeat(ends - sizes.cumsum(), sizes) + np.arange(total)])


def _by_key(keys: NDArray[np.uint64], rows: NDArray[Any], following: NDArray[Any]) -> dict[str, NDArray[Any]]:
    order = keys.argsort(kind="stable")
    distinct, counts = np.unique(keys[order], return_counts=True)
    return {"keys": distinct, "counts": narrowed(counts), "rows": rows[order], "following": following[order]}
