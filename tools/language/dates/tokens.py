"""The date grammar's tokenizer. An article joins the word after it, and what is not about time is `_`."""

import re
from dataclasses import dataclass
from functools import cache

from tools.language.dates.lexicon import ARTICLES, NAMESAKES, lexicon
from tools.language.dates.terms import DAYS_IN, MONTHS_IN, Term
from tools.language.identifiers import find_identifiers
from tools.language.numbers import CARDINALS, ORDINALS, read_words

UNITS = (*DAYS_IN, *MONTHS_IN, "workday")
_ANCHORS = {*UNITS, "hour", "weekend", "workweek", "near", "todate", "shorthand", "closing", "tens"}
_ANCHORS |= {"season", "holiday", "month_name", "month_short", "weekday_name"}
_DATED_DIGITS = re.compile(r"\d(?:\d{3}|[/.-]\d\d?[/.-]|/\d|st|nd|rd|th|[qths]|(?<=[qthsy]\d)|(?<=l \d))")
_LETTERS = bytes(code if chr(code).isalpha() else 32 for code in range(256))
_PIECE = re.compile(
    r"(?P<word>(?!f?q[1-4]|[ths][1-4])[a-z]+(?:'s\b)?)"
    r"|(?P<numeric>\d{4}(?P<a>[-/.])\d\d?(?P=a)\d\d?(?:(?=t\d)t[\d:.]+z?)?|\d\d?(?P<b>[-/])\d\d?(?P=b)(?:\d\d){1,2}"
    r"|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d|\d\d?/\d\d?"
    r"|(?<![a-z][-/])(?:\d\d?/\d{4}|\d\d-\d{4}|\d{4}[-/]\d\d)(?![-/][a-z]))(?![\d%]|[/.]\d)"
    r"|(?P<part>f?q[1-4]|[ths][1-4]|[1-4][qths])(?=(?:fy)?(?:\d\d){0,2}\b)"
    r"|(?P<sign>[<>] ?=?)(?= ?\d{4}\b)|(?P<decade>(?:19|20)\d0|(?<=the )\d0|(?<=the ')\d0)'?s\b"
    r"|'(?P<short_year>\d\d)\b|(?P<dotted>[12]\.\d{3})(?![\d%]|[.,]\d)"
    r"|(?P<nth>\d\d?)(?:st|nd|rd|th|\.?(?:º|er|[rdtmvn][oa]|[oa]))(?![a-z])"
    r"|(?:(?<=q[1-4])')?(?P<number>\d{1,4})"
    r"(?![\d]|[.,:/]?\d(?<![,/]\d)|,\d{1,3}\b| ?%| ?[ap]\.?m\b|[a-z]{1,2}\b)"
    r"|\d+(?:[.,:/]\d+)*|[a-z]+|\n\s*\n|[^ \n\r]"
)
_NUMBERED = re.compile(
    r"(?:\b(?:n(?:um(?:ero|ber)?|ro|º|o\.)|p(?:age|ag(?:ina)?|p)|room|suite|sala|habitacion|oficina|aula|code"
    r"|codigo|pin|ext|tel(?:efono)?|phone|fax|version|modelo?|lote?|clausula|clause|section|seccion|apartado"
    r"|folio|item|caso|case|file|order|pedido|vuelo|flight|cuenta|account|ref|id)|#)[.:]? ?$|\+[\d ()-]*$"
)
_PLACE = re.compile(r"\b(?:calle|avenida|avda|av|plaza|hospital|barrio|colegio|parque)\.? (?:\d\d? )?de $")
_MEASURE = re.compile(
    r" (?:unidades|units|personas|people|empleados|employees|piezas|pieces|paginas|pages|palabras|words|veces"
    r"|times|metros|met[er]{2}s|miles|kilos|kg|km|m2|litros|toneladas|tons|cajas|boxes|acciones|shares|percent)\b"
)
_MARKS = {"-": "dash", "/": "slash", ",": "comma", "(": "comma"}
_MARKS |= {"<": "before", "<=": "until", ">": "after", ">=": "since"}
_PREPOSITIONS = {"in", "of", "from", "since", "until", "between", "before", "after", "third"}


@dataclass(slots=True)
class Token:
    symbol: str
    start: int
    end: int
    text: str = ""
    value: int = 0
    article: str = ""
    opening: int = 0
    """Where the token starts, counting its article."""
    term: Term | None = None

    @property
    def meaning(self) -> Term:
        assert self.term is not None
        return self.term


@cache
def _openers() -> frozenset[str]:
    """Every word that can begin a symbol."""
    numbers = {*ORDINALS, *CARDINALS["es"], *CARDINALS["en"], "mil"}
    words = numbers | {phrase.split()[0] for phrase in lexicon()}
    return frozenset(words | {f"{word}'s" for word in words} | ARTICLES)


@cache
def _tables() -> tuple[frozenset[bytes], frozenset[str]]:
    """One word from each phrase that can make a date, and the beginnings of all phrases."""
    phrases = [(phrase.split(), symbol) for phrase, (symbol, _) in lexicon().items()]
    anchors = {max(words, key=len).partition("'")[0] for words, symbol in phrases if symbol in _ANCHORS}
    beginnings = {" ".join(words[:count]) for words, _ in phrases for count in range(1, len(words))}
    return frozenset(word.encode() for word in anchors), frozenset(beginnings)


def may_hold_dates(flat: str) -> bool:
    """A quick test that spares most texts the full grammar."""
    words = flat.encode("latin-1").translate(_LETTERS).split()
    return not _tables()[0].isdisjoint(words) or bool(_DATED_DIGITS.search(flat))


def tokenize(text: str, flat: str) -> list[Token]:
    pieces = list(_PIECE.finditer(_masked(text, flat)))
    tokens: list[Token] = []
    place, article, opening = 0, "", None
    openers = _openers()
    while place < len(pieces):
        piece, before = pieces[place], tokens[-1] if tokens else None
        if before and before.symbol == "_" and piece["word"] and piece[0] not in openers:
            place, article, opening = place + 1, "", None
            continue
        token, taken = _word(pieces, place) if piece["word"] else (_figure(piece), 1)
        place += taken
        if token is None and piece[0] in ARTICLES:
            article, opening = piece[0], piece.start()
            continue
        if token is None or _is_something_else(token, before, text, flat):
            if before is None or before.symbol != "_":
                tokens.append(Token("_", *piece.span(), piece[0], article=article))
            article, opening = "", None
            continue
        token.article, token.opening = article, token.start if opening is None else opening
        article, opening = "el" if token.text.rpartition(" ")[2] in ("del", "al") else "", None
        _disambiguate(token, before)
        tokens.append(token)
        attached = "." if token.symbol.endswith("_short") else "-" if token.text in ("pre", "post") else None
        if attached and flat.startswith(attached, token.end):
            place += 1
    return tokens


def _masked(text: str, flat: str) -> str:
    """`flat` with its identifiers (laws, codes, amounts) blanked, so that none is read as a date."""
    kept, position = [], 0
    for identifier in find_identifiers(text):
        if identifier.end > position:
            start = max(identifier.start, position)
            kept += [flat[position:start], "?".ljust(identifier.end - start)]
            position = identifier.end
    return "".join(kept) + flat[position:]


def _figure(piece: re.Match[str]) -> Token | None:
    for symbol in ("numeric", "part", "dotted"):
        if piece[symbol]:
            return Token(symbol, *piece.span(), piece[0])
    for group, symbol in (("nth", "NTH"), ("decade", "tens"), ("short_year", "YY"), ("number", "N")):
        if digits := piece[group]:
            symbol = "YYYY" if symbol == "N" and len(digits) == 4 else symbol
            return Token(symbol, *piece.span(), piece[0], int(digits))
    symbol = _MARKS.get(piece[0].replace(" ", ""), "") if piece["sign"] or piece[0] in "-/,(" else ""
    return Token(symbol, *piece.span(), piece[0]) if symbol else None


def _word(pieces: list[re.Match[str]], place: int) -> tuple[Token | None, int]:
    """The longest phrase or number that starts at `place`, and how many pieces it takes."""
    entries, beginnings = lexicon(), _tables()[1]
    word, start = pieces[place][0], pieces[place].start()
    found: tuple[Token | None, int] = None, 1
    if word.endswith("'s") and word[:-2] in NAMESAKES:
        return found
    phrase = word
    for taken, piece in enumerate(pieces[place : place + 9], 1):
        if taken > 1 and piece[0] == "-":
            continue
        if taken > 1:
            phrase += f" {piece[0]}"
        entry = entries.get(phrase) or entries.get(phrase.removesuffix("'s"))
        if entry and not (taken > 1 and _runs_on(phrase, piece.string, start, piece.end())):
            found = Token(entry[0], start, piece.end(), phrase, entry[1]), taken
        if phrase not in beginnings:
            break
    if found[0] is None and word in ORDINALS:
        return Token("NTH", start, pieces[place].end(), word, ORDINALS[word]), 1
    if found[0] is None and (word in CARDINALS["es"] or word in CARDINALS["en"] or word == "mil"):
        return _number(pieces[place : place + 8])
    return found


def _runs_on(phrase: str, flat: str, start: int, end: int) -> bool:
    """Whether the phrase only seems one, as its words belong to their neighbours.

    So "after next" in "a month after next Friday", and "antes de ayer" in "dos días antes de ayer".
    """
    if phrase in ("after next", "before last"):
        return flat[end : end + 12].strip(" ").split(" ")[0].strip(".,?!") in lexicon()
    return phrase == "antes de ayer" and flat.endswith(("dia ", "dias "), 0, start)


def _number(pieces: list[re.Match[str]]) -> tuple[Token, int]:
    places = [place for place, piece in enumerate(pieces) if piece[0] != "-"]
    words = [pieces[place][0] for place in places]
    number, taken = read_words(words, "en" if words[0] in CARDINALS["en"] else "es")
    value, symbol = int(number), "YYYY" if number >= 1000 else "N"
    if value in (20, 30) and ORDINALS.get("".join(words[taken : taken + 1]), 10) < 10:
        value, symbol, taken = value + ORDINALS[words[taken]], "NTH", taken + 1
    last = places[taken - 1]
    return Token(symbol, pieces[0].start(), pieces[last].end(), words[0], value), last + 1


def _is_something_else(token: Token, before: Token | None, text: str, flat: str) -> bool:
    """Whether the token is really a page number, a quantity, a street, a person or a verb."""
    if token.symbol in ("N", "YYYY", "numeric"):
        numbered = _NUMBERED.search(flat, max(token.start - 14, 0), token.start)
        return bool(numbered or _MEASURE.match(flat, token.end))
    if token.symbol not in ("month_name", "month_short", "weekday_name"):
        return token.symbol == "_"
    if _PLACE.search(flat, max(token.start - 20, 0), token.start):
        if before:
            before.symbol = "_"
        return True
    previous = before.symbol if before else "_"
    following = text[token.end : token.end + 3]
    capital = text[token.start : token.end].istitle()
    if token.text in NAMESAKES and capital and following[:1] == " " and following[1:].istitle():
        dated = re.search(r"\d(?:\w\w)? (?:de |of )?$", flat[max(token.start - 8, 0) : token.start])
        return following[2:].isalpha() and not dated and previous not in ("in", "this", "last", "next")
    if token.text in ("may", "march", "set", "mar") and following[:1] == " " and following[1:2].isalpha():
        opens = not flat[max(token.start - 3, 0) : token.start].strip(" \n").rstrip("?!.")[-1:].isalnum()
        joined = re.match(
            r" (?:to|and|of|de|del|a|al|y|through|until|twenty|thirty|the  \d)\b",
            flat[token.end : token.end + 9],
        )
        return (opens or not capital) and not joined and previous not in _PREPOSITIONS | {"last", "next"}
    return False


def _disambiguate(token: Token, before: Token | None) -> None:
    if before is None:
        return
    if token.text == "ago" and before.symbol in (*UNITS, "hour", "half", "shorthand"):
        token.symbol = "ago"
    elif token.text == "following" and before.symbol in UNITS:
        token.symbol = "after"
    elif before.text == "a" and token.text in UNITS:
        before.symbol, before.value = "N", 1
