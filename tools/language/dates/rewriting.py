"""The machinery of the grammar: rules that each replace a run of symbols with one that has a meaning.

A pattern is a regular expression over symbols: `day:N of? month:MONTH` takes a number, perhaps "of", and a
month, and hands the rule the named tokens. `a|b` with no spaces is either symbol.
"""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import TypeVar

from tools.language.dates.direction import Lean, read_lean
from tools.language.dates.tense import read_tense
from tools.language.dates.terms import Term
from tools.language.dates.tokens import UNITS, Token


class Undated(ValueError):
    """A phrase is relative to a day that is not known."""


@dataclass(frozen=True)
class Utterance:
    """The text, and when and where it was said."""

    text: str
    flat: str
    said_on: dt.date | None
    day_first: bool
    southern: bool
    asking: bool
    """True for a user's message. False for a source's passage, where "the day after" may follow any day."""

    @property
    def today(self) -> dt.date:
        if self.said_on is None:
            raise Undated
        return self.said_on

    def looks_back(self, token: Token) -> bool:
        if self.asking:
            return read_tense(self.text, token.start) == "past"
        return read_lean(self.text, token.opening, token.end) <= Lean.LIKELY_PAST

    def follows(self, token: Token, pattern: str) -> bool:
        """Whether the text right after the token matches `pattern`."""
        return bool(re.match(pattern, self.flat[token.end : token.end + 40]))

    def precedes(self, token: Token, pattern: str, reach: int = 40) -> bool:
        """Whether `pattern` is found in the `reach` characters before the token and its article."""
        return bool(re.search(pattern, self.flat[max(token.opening - reach, 0) : token.opening]))


Action = Callable[..., Term | list[Token] | None]
A = TypeVar("A", bound=Action)
Rule = tuple[str, str, Action]

_CLASSES = {
    "UNIT": UNITS,
    "NUMBER": ("N", "NTH"),
    "ANY": ("TERM", "DAY", "WEEKDAY", "MONTH", "YEAR"),
    "MARK": ("dash", "slash"),
}
_SYMBOLS = re.compile(r"(?:([a-z_]+):)?([A-Za-z_]+(?:\|[A-Za-z_]+)*)")
_LETTERS: dict[str, str] = {}
_CODES = count(0x100)


@cache
def _letter(symbol: str) -> str:
    """The one character that stands for a symbol, so that a match's offsets count tokens."""
    return _LETTERS.setdefault(symbol, chr(next(_CODES)))


def _row(tokens: list[Token]) -> str:
    return "".join([_letter(token.symbol) for token in tokens])


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def translate(match: re.Match[str]) -> str:
        symbols = (each for name in match[2].split("|") for each in _CLASSES.get(name, (name,)))
        choice = f"[{''.join(map(_letter, symbols))}]"
        return f"(?P<{match[1]}{match.start()}>{choice})" if match[1] else choice

    return re.compile(_SYMBOLS.sub(translate, pattern).replace(" ", ""))


def rule(rules: list[Rule], *patterns: str, makes: str = "TERM") -> Callable[[A], A]:
    """A decorator that adds its function to `rules`, as the action for each of `patterns`.

    The action returns the meaning of the matched tokens, other tokens to put in their place, or None to leave
    them alone. It raises ValueError for an impossible date.
    """

    def register(action: A) -> A:
        rules.extend((pattern, makes, action) for pattern in patterns)
        return action

    return register


def rewrite(tokens: list[Token], rules: list[Rule], utterance: Utterance) -> list[Token]:
    """Apply each rule in turn, from left to right."""
    row = _row(tokens)
    for pattern, makes, action in rules:
        search = _compiled(pattern).search
        rewritten: list[Token] = []
        done = position = 0
        while match := search(row, position):
            named = {
                name.rstrip("0123456789"): tokens[match.start(name)]
                for name, found in match.groupdict().items()
                if found
            }
            first, last = tokens[match.start()], tokens[match.end() - 1]
            try:
                symbol, made = makes, action(utterance, **named)
            except (ValueError, OverflowError):
                symbol, made = "_", None
            if symbol != "_" and made is None:
                position = match.start() + 1
                continue
            if not isinstance(made, list):
                text = utterance.flat[first.start : last.end]
                made = [replace(first, symbol=symbol, end=last.end, text=text, term=made)]
            rewritten += [*tokens[done : match.start()], *made]
            done = position = match.end()
        if done:
            tokens = rewritten + tokens[done:]
            row = _row(tokens)
    return tokens
