"""Finding text values that capitals do not mark: quotes, addresses, codes, "called X" and leftovers."""

import re
from collections.abc import Iterator

from tools.forms.understanding.labels import own_roots
from tools.forms.understanding.message import FormContext, Mention, Message, MessageWord
from tools.forms.understanding.names import text_mention
from tools.forms.understanding.vocabulary import COPULAS, LOCATIVES, NEGATIONS, roots
from tools.language.words import words

LONGEST_PHRASE = 6
_SHAPES = {
    "uri": re.compile(r"\bhttps?://[^\s<>\"]*[^\s<>\".,;:!?)]"),
    "email": re.compile(r"[\w.%+'-]{0,64}@[\w.@-]*(?<![.-])"),
    "phone": re.compile(r"(?<![\w/-])(?!\d{4}-\d\d-\d\d)\+?\(?\d(?:[ .()-]{0,2}\d){6,14}(?![\w/])"),
}
_QUOTED = re.compile(r"[\"“«]([^\"“”«»\n]+)[\"”»]|(?<!\w)['‘]([^'‘’\n]+)['’](?!\w)")
_NAMING = re.compile(
    r"\b(called|named|(en)?titled|(call|calling|name|label) (it|this|the \w+)( as)?|name( (of|for) the \w+)?"
    r"( (is|to|as|of|(should|will) be))"
    r"|(with|under) (the )?(name|title)|llamad[oa]|llamal[oa]|se llam[ae]|titulad[oa]"
    r"|(con el|de) nombre|nombre (es|sera|a)) "
)
_AFTER_A_NAME = re.compile(
    r" (please|por favor|instead|with|and (i|it|the|make)|y (que|es|el|la)"
    r"|(for|worth|por|con|para|de) [\d$€£])"
)
_LINKS = frozenset(words("and for at on with to the y con para por de el la a"))
_JOURNEY = re.compile(r"\b(from|desde|de) \w+( \w+)? (to|hasta|a) \w")
_PARTING = frozenset(words("to from desde hasta would will should is"))


def find_shaped(message: Message, situation: FormContext) -> Iterator[Mention]:
    """Quotations, addresses, phone numbers, and codes that fit a field's `pattern`."""
    if fields := situation.fields("text") or situation.fields("prose"):
        for match in _QUOTED.finditer(message.text):
            readings = {field.name: [(match[1] or match[2]).strip()] for field in fields}
            yield Mention("text", *match.span(), readings, dict.fromkeys(readings, 0.6))
    for kind, shape in _SHAPES.items():
        if (fields := situation.fields(kind)) or kind != "phone":
            for match in shape.finditer(message.text):
                yield Mention("shaped", *match.span(), {field.name: [match[0]] for field in fields})
    patterns = {f.name: f.schema["pattern"] for f in situation.fields("text") if "pattern" in f.schema}
    for match in re.finditer(r"(?=[\w./-]{0,60}\d)\w[\w./-]{0,60}\w", message.text) if patterns else ():
        spellings = (match[0].upper(), match[0])
        fits = {name: [s] for name, shape in patterns.items() for s in spellings if re.fullmatch(shape, s)}
        if fits:
            yield Mention("shaped", *match.span(), fits)


def find_named(message: Message, situation: FormContext) -> Iterator[Mention]:
    """What follows "called" or "se llama", up to the next value or the end of the clause."""
    for cue in _NAMING.finditer(message.flat):
        stop = _AFTER_A_NAME.search(message.flat, cue.end())
        run = message.within(cue.end(), stop.start() if stop else len(message.text))
        free = len(message.after(cue.end(), 12))
        # Another value follows, so an "and" has begun the words that lead to it.
        links = [n for n, word in enumerate(run[:free]) if word.text in ("and", "y") and run[free:]]
        run = run[: links[-1] if links and run[free].clause == run[0].clause else free]
        while (
            len(run) > 1 and roots(run[0].text) & own_roots(situation.form) and message.is_capitalised(run[1])
        ):
            run.pop(0)
        while len(run) > 1 and run[-1].text in _LINKS:
            run.pop()
        if run and not all(word.is_common for word in run):
            yield text_mention(message, run[0].start, run[-1].end, situation, bonus=1)


def leftovers(message: Message, situation: FormContext) -> list[MessageWord]:
    """The words that nothing has explained."""
    own = own_roots(situation.form)
    free = (word for word in message.words if message.is_free(word.start, word.end))
    return [word for word in free if not word.is_common and not roots(word.text) & own]


def find_phrases(message: Message, situation: FormContext) -> Iterator[Mention]:
    """Runs of leftover words, which become values only in reply to a question or after a cue."""
    unexplained, journey = leftovers(message, situation), _JOURNEY.search(message.flat)
    runs: list[list[MessageWord]] = []
    for word in unexplained:
        between = {w.text for w in message.within(runs[-1][-1].end, word.start)} if runs else set()
        parted = len(between) > 2 or between & _PARTING or (journey and "a" in between)
        if (
            runs
            and not parted
            and runs[-1][-1].clause == word.clause
            and message.is_free(runs[-1][-1].end, word.start)
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        start, end = run[0].start, run[-1].end
        near, further = (*message.before(start, 2), "", "")[:2]
        if near in COPULAS and roots(further) & own_roots(situation.form):
            yield text_mention(message, start, end, situation, bonus=-1.25)
        elif journey and journey.start() <= start <= journey.end():
            yield text_mention(message, start, end, situation, bonus=-1.5)
        elif len(run) <= LONGEST_PHRASE and not NEGATIONS & {*message.before(start), *message.after(end)}:
            nothing_else = len(runs) == 1 and message.is_free(0, len(message.text))
            if nothing_else or near in LOCATIVES:
                mention = text_mention(message, start, end, situation, bonus=-1)
                mention.readings = {n: said for n, said in mention.readings.items() if n in situation.asked}
                yield mention
