"""A mail's body as its sender's own message, and one message for each mail that it quotes or forwards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice

from tools.language.detection import detect_language
from tools.language.sentences import split_sentences
from tools.language.words import words
from tools.messages import Text, say
from tools.readers.blocks.marks import Aside, answered_lines
from tools.readers.characters import tidy
from tools.readers.mail.copies import HISTORY
from tools.readers.mail.headings import HeadingParser, QuoteHeading
from tools.readers.mail.signatures import split_signature
from tools.readers.material import Message
from tools.result import Language
from tools.text.asides import without_asides
from tools.text.digest import digest

_QUOTED = re.compile(r" {0,2}> ?")
_RULE = re.compile(r"\s*[-_=]{3,}(?:[^-_=]{0,40}[-_=]{3,})?\s*")
_BULLET = re.compile(r"\s*(?:[-*•>]|\w{1,2}[.)]) ")
_DEEPEST = 100
_MOST_RECEIVERS = 10
# Beyond this, a quotation above an answer is the whole mail, and not the point that is answered.
_POINT_WORDS = 60


@dataclass
class _MailInBody:
    """One mail inside a body."""

    heading: QuoteHeading
    lines: list[str]
    quoter: "_MailInBody | None" = None
    depth: int = 0
    """How many `>` stood before it."""
    own: list[str] = field(default_factory=list)
    id: str | None = None


def split_body(mail: Message, is_reply: bool, day_first: bool, notices: list[Text]) -> list[Message]:
    """A message for each quoted mail, the oldest first, and then `mail` with only its sender's words."""
    headings, body = HeadingParser(mail.time, day_first), tidy(mail.text)
    parts = [_MailInBody(QuoteHeading(mail.speaker, mail.time), body.split("\n"), id=mail.id)]
    for part in parts:
        parts += _take_apart(part, headings, is_reply)
    language = detect_language(body)
    texts = [_text(part, language) for part in parts]
    quoted = []
    for part, text in zip(parts[1:], texts[1:], strict=True):
        heading, quoter = part.heading, part.quoter
        assert quoter
        notices += filter(None, [heading.notice])
        kind = HISTORY if part.depth == quoter.depth else "quoted:"
        part.id = kind + digest(f"{heading.time} {words(text)}")[:16]
        if text:
            # An undated quotation is an aside, or it would seem to date from the mail that quotes it.
            lines = [text] if heading.time else Aside("quoted", text).lines(language)
            by = quoter.heading.author and say(language, "quoted by")
            notes = [
                *receivers_note(heading.receivers),
                *([f"[↩ {by} {quoter.heading.author}]"] if by else []),
            ]
            quoted.append(
                Message(heading.author, "\n".join(lines + notes), part.id, heading.time, None, quoter.id)
            )
    answered = mail.reply_to or next((one.id for one in quoted), None)
    return [*reversed(quoted), replace(mail, text=texts[0], reply_to=answered)]


def receivers_note(receivers: Sequence[str]) -> list[str]:
    return [f"[→ {', '.join(receivers[:_MOST_RECEIVERS])}]"] if receivers else []


def _take_apart(part: _MailInBody, headings: HeadingParser, is_reply: bool) -> list[_MailInBody]:
    """Leaves its own lines in `part.own`, and returns the mails that it quotes directly."""
    lines, own, at = part.lines, part.own, 0
    quoted: list[_MailInBody] = []
    point: list[str] = []
    while at < len(lines):
        if _QUOTED.match(lines[at]) and part.depth < _DEEPEST:
            end = next(end for end in count(at) if end == len(lines) or not _QUOTED.match(lines[end]))
            run = _unwrapped([_QUOTED.sub("", line, 1) for line in lines[at:end]])
            heading = _attribution_above(own, headings, True)
            if not heading:
                heading, run = _heading_inside(run, headings)
            if heading or (not quoted and (is_reply or not any(map(_is_text, lines[end : end + 5])))):
                quoted.append(_MailInBody(heading or QuoteHeading(), [], part, part.depth + 1))
            if quoted:
                quoted[-1].lines += [*run, ""]
                point = [line for line in run if not _QUOTED.match(line)]
            else:
                own += lines[at:end]  # In a mail that is no reply, `>` only sets off a passage.
            at = end
            continue
        heading, end = headings.headers(lines, at) or (None, at + 1)
        if not heading:
            is_last = end == len(lines)
            if point and _is_text(lines[at]):
                own += _point_answered(point, quoted[-1].heading, lines[at:], part)
                point = []
            own.append(lines[at])
            below = next((line for line in lines[end : end + 3] if line.strip()), ">")
            heading = None if is_last or _QUOTED.match(below) else _attribution_above(own, headings, False)
        if heading:
            # With no `>` to mark its end, all the rest is the earlier mail.
            while own and not _is_text(own[-1]):
                own.pop()
            quoted.append(_MailInBody(heading, lines[end:], part, part.depth))
            break
        at = end
    part.lines = []
    return quoted


def _heading_inside(run: list[str], headings: HeadingParser) -> tuple[QuoteHeading | None, list[str]]:
    """The heading at the top of quoted lines, if any, and the lines after it.

    Apple's programs quote the heading too, and put a line that announces a forward above its headers.
    """
    written = list(islice((at for at, line in enumerate(run) if _is_text(line)), 3))
    for at in written[: 2 if written and run[written[0]].endswith(":") else 1]:
        if found := headings.headers(run, at):
            return found[0], run[found[1] :]
    for at in written[:2]:
        opening = " ".join(run[written[0] : at + 1])
        is_own = not any(_QUOTED.match(run[below]) for below in written if below > at)
        if is_own and (heading := headings.attribution(opening, True)) and heading.time:
            return heading, run[at + 1 :]
    return None, run


def _attribution_above(
    own: list[str], headings: HeadingParser, is_above_a_quote: bool
) -> QuoteHeading | None:
    """Remove an "On …, X wrote:" from the end of `own`, and return it. It may be wrapped at the address."""
    end = len(own)
    while end and is_above_a_quote and not own[end - 1].strip():
        end -= 1
    if not end or not own[end - 1].rstrip().endswith(":"):
        return None
    one, two = (
        headings.attribution(
            " ".join(line.strip() for line in own[max(end - size, 0) : end]), is_above_a_quote
        )
        for size in (1, 2)
    )
    is_wrapped = two and two.time and not (one and one.time)
    if heading := two if is_wrapped else one:
        del own[max(end - 1 - bool(is_wrapped), 0) :]
    return heading


def _point_answered(
    point: list[str], heading: QuoteHeading, below: list[str], part: _MailInBody
) -> list[str]:
    """The quoted point, to go above an inline answer. Empty above a signature or an attribution."""
    said = " ".join(split_signature(point, heading.author)[0])
    answer = split_signature(["…", *below[:20]], part.heading.author)[0][1:]
    if len(said.split()) > _POINT_WORDS or not any(answer[:1]) or answer[0].rstrip().endswith(":"):
        return []
    return answered_lines(heading.author, said)


def _is_text(line: str) -> bool:
    return bool(line.strip()) and not _RULE.fullmatch(line)


def _unwrapped(lines: list[str]) -> list[str]:
    """Rejoin the lines that quoting wrapped at about 72 columns, amid sentences and amounts."""
    own = [len(line) for line in lines if " " in line.strip() and not _QUOTED.match(line) and "@" not in line]
    width = max(own, default=0)
    if not 55 <= width <= 80:
        return lines
    joined: list[list[str]] = []
    for above, line in zip(["", *lines], lines, strict=False):
        is_full = line.strip() and len(above.rstrip()) + len(line.split()[0]) >= max(width, 65)
        is_prose = not (_BULLET.match(line) or _QUOTED.match(line) or _QUOTED.match(above) or "@" in above)
        if is_full and is_prose and above.strip() and "  " not in above.strip():
            joined[-1].append(line.strip())
        else:
            joined.append([line.rstrip()])
    return [" ".join(pieces) for pieces in joined]


def _text(part: _MailInBody, language: Language) -> str:
    own, signature = split_signature(part.own, part.heading.author)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in own)).strip()
    # One line, as every line of an aside repeats its label.
    sentences = (one.text for line in signature for one in split_sentences(without_asides(line)))
    signed = " · ".join(sentence.rstrip(".!?") for sentence in sentences)
    return "\n".join([text, *Aside("signature", signed).lines(language)]).strip()
