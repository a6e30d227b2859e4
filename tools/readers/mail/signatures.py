"""Where a mail's own words end, and its signature and disclaimer begin."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tools.language.words import WORD, content_words, fold, words

_MOST_LINES = 40
_POSTSCRIPT = re.compile(r"\W*p\.? ?[sd]\b", re.IGNORECASE)
_SEGMENTS = re.compile(r" [|·•–—/-] |, ")
# A disclaimer is a formula, with several of these whatever its wording.
_FORMULA = re.compile(
    r"confiden|privileg|destinatari|recipient|addressee|remitente|sender|por error|in error|prohibi"
    r"|datos personales|personal data|proteccion de datos|rgpd|gdpr|tratamiento|supresion|virus"
)
_FORMULA_TERMS = 3


def split_signature(lines: Sequence[str], author: str | None) -> tuple[list[str], list[str]]:
    """The lines of the message, a postscript included, and those of its signature."""
    written = [at for at, line in enumerate(lines) if line.strip()][-_MOST_LINES:]
    starts = (
        _delimiter_start(lines, written),
        _card_start(lines, written, author),
        _disclaimer_start(lines, written),
    )
    start = min((at for at in starts if at is not None), default=len(lines))
    own, signature, is_postscript = list(lines[:start]), list[str](), False
    for line in lines[start:]:
        is_postscript = bool(_POSTSCRIPT.match(line) or (is_postscript and line.strip()))
        (own if is_postscript else signature).append(line)
    return own, [line.strip() for line in signature if WORD.search(line)]


def _delimiter_start(lines: Sequence[str], written: Sequence[int]) -> int | None:
    """Where a "--" starts the signature. One followed by a sentence only separates two points."""
    pairs = pairwise(written)
    return next(
        (at for at, under in pairs if lines[at].strip() == "--" and _is_card_line(lines[under])), None
    )


def _card_start(lines: Sequence[str], written: Sequence[int], author: str | None) -> int | None:
    """Where a signature starts with the author's name, with a post, firm or number beside or under it."""
    names = [word for word in words((author or "").partition("@")[0]) if len(word) > 2]
    named = [place for place, at in enumerate(written) if place and _opens_with_name(lines[at], names)]
    if not named:
        return None
    place = named[-1]
    # A firm is often called after its owner, whose own name stands above it.
    while above := [one for one in named if place - 3 <= one < place]:
        place = above[0]
    for at in reversed(written[:place]):
        if lines[at].rstrip().endswith(":") and lines[at + 1].strip():
            return None  # The author is one of a list, as of those who attend.
        if not _is_card_line(lines[at]) or not lines[at + 1].strip():
            break
    under = written[place + 1 : place + 2]
    is_card = _SEGMENTS.search(lines[written[place]]) or any(_is_card_line(lines[at]) for at in under)
    return written[place] if is_card else None


def _disclaimer_start(lines: Sequence[str], written: Sequence[int]) -> int | None:
    """Where the closing paragraphs of legal formula start. The mail's first paragraph is never one."""
    paragraphs = [at for at in written[1:] if not lines[at - 1].strip() or len(lines[at]) > 100]
    start, end = None, len(lines)
    for at in reversed(paragraphs):
        text = fold(" ".join(lines[at:end]))
        if len(set(_FORMULA.findall(text))) < _FORMULA_TERMS:
            break
        start = end = at
    return start


def _opens_with_name(line: str, names: Sequence[str]) -> bool:
    """Whether a line opens with the author's name, or a short form of it, after a title at most."""
    first = _SEGMENTS.split(line.strip(" *"))[0].split()
    if not 0 < len(first) <= 6 or line.rstrip().endswith((":", "?", "!")) or not _is_card_line(line):
        return False
    opening = first[1] if first[0].endswith(".") and first[1:] else first[0]
    is_name = all(word[0].isupper() or (word.isalpha() and len(word) < 4) or word == "&" for word in first)
    return is_name and len(opening) > 2 and any(name.startswith(fold(opening).strip(".,")) for name in names)


def _is_card_line(line: str) -> bool:
    """Whether a line is like those of a business card: names, figures and addresses, and no sentence."""
    parts = [part for part in line.split() if WORD.search(part)]
    if not parts or len(parts) > 14 or _POSTSCRIPT.match(line):
        return False
    is_sentence = line.rstrip().endswith((".", "!", "?"))
    lower = [part for part in (one.strip(".,;!?") for one in parts) if part.isalpha() and part.islower()]
    # "Head of Quality and Purchasing" is a post.
    prose = lower if is_sentence else content_words(" ".join(lower))
    return 3 * len(prose) <= len(parts) or (len(parts) <= 4 and not is_sentence)
