"""A number for each speaker, and the speakers that each word of a name may stand for."""

from collections import defaultdict

from tools.text.words import words


class Speakers:
    def __init__(self) -> None:
        self.names: list[str | None] = [None]
        self.by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._codes: dict[str | None, int] = {None: 0}

    def code(self, name: str | None) -> int:
        if name not in self._codes:
            self._codes[name] = len(self.names)
            self.names.append(name)
            for word in words(name or ""):
                self.by_word[word].add(self._codes[name])
        return self._codes[name]
