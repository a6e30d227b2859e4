"""Text in a message: what has a shape of its own, proper names, and whatever words are left over."""

import re
from collections.abc import Iterator
from itertools import groupby

from tools.forms.intent import roots
from tools.forms.understanding.labels import labels_of, own_roots
from tools.forms.understanding.message import Mention, Message, Situation, Word
from tools.forms.understanding.vocabulary import COPULAS, FROM, LOCATIVES, NAMING, PERSON, PLACE, TO

_SHAPES = {
    "uri": re.compile(r"\bhttps?://[^\s<>\"]*[^\s<>\".,;:!?)]"),
    "email": re.compile(r"[\w.%+'-]{0,64}@[\w.@-]*(?<![.-])"),
    "phone": re.compile(r"(?<![\w/-])(?!\d{4}-\d\d-\d\d)\+?\(?\d(?:[ .()-]{0,2}\d){6,14}(?![\w/])"),
}
_QUOTED = re.compile(r"[\"“«]([^\"“”«»\n]+)[\"”»]|(?<!\w)['‘]([^'‘’\n]+)['’](?!\w)")
_JOINING = frozenset({"of", "the", "de", "del", "la", "las", "los", "el", "vs", "van", "von", "s"})
_OBJECTS = frozenset(
    {"me", "us", "a", "an", "the", "it", "my", "this", "that", "for", "un", "una", "el", "la", "mi"}
)
_ARTICLES = frozenset({"the", "a", "an", "el", "la", "los", "las"})
_GLUE = re.compile(r"[ '’&./#+-]{0,3}|: ")


def find_shaped(message: Message, situation: Situation) -> Iterator[Mention]:
    """Quotations, addresses, phone numbers, and codes that fit a field's `pattern`."""
    for match in _QUOTED.finditer(message.text):
        if fields := situation.fields("text", "prose"):
            readings = {field.name: [(match[1] or match[2]).strip()] for field in fields}
            yield Mention("name", *match.span(), readings, {field.name: 0.5 for field in fields})
    for kind, shape in _SHAPES.items():
        if (fields := situation.fields(kind)) or kind != "phone":
            for match in shape.finditer(message.text):
                yield Mention("shaped", *match.span(), {field.name: [match[0]] for field in fields})
    patterned = [field for field in situation.fields("text") if "pattern" in field.schema]
    for match in re.finditer(r"\w[\w./-]{0,60}\w", message.text) if patterned else ():
        if re.search(r"\d", match[0]):
            spellings = (match[0].upper(), match[0])
            fits = {f.name: [s] for f in patterned for s in spellings if re.fullmatch(f.schema["pattern"], s)}
            if fits:
                yield Mention("shaped", *match.span(), fits)


def find_names(message: Message, situation: Situation) -> Iterator[Mention]:
    """Runs of capitalised words and figures, such as "12 Rue de la Paix"."""
    own, said = own_roots(situation.form), message.words

    def is_name(place: int) -> bool:
        word = said[place]
        if not message.is_free(word.start, word.end):
            return False
        if message.is_capitalised(word) or re.search(r"\d", word.text):
            return True
        if not message.text[word.start].isupper() or word.text == "i":
            return False
        following = (
            said[place + 1] if place + 1 < len(said) and said[place + 1].clause == word.clause else None
        )
        if (
            following
            and message.is_capitalised(following)
            and message.is_free(following.start, following.end)
        ):
            verb = word.text in {*words_of_title} and not labels_hold(word.text)
            return word.text in _ARTICLES or not (message.is_common(word) or verb)
        # Followed by its object, a sentence's first word is a verb.
        verb = following and (
            following.text in _OBJECTS or not message.is_free(following.start, following.end)
        )
        lone = not following or message.is_common(following)
        return bool(situation.asked and lone and not verb and not is_filler(message, word, own))

    def labels_hold(word: str) -> bool:
        return any(roots(word) & label.named for label in labels_of(situation.form).values())

    words_of_title = [
        Message(title).words[0].text for title in situation.form.title.both if Message(title).words
    ]
    runs: list[list[int]] = []
    for place in filter(is_name, range(len(said))):
        if runs and _continues(message, said[runs[-1][0] : place + 1], place - runs[-1][-1] - 1):
            runs[-1].append(place)
        else:
            runs.append([place])
    for run in runs:
        span = said[run[0] : run[-1] + 1]
        possessive = message.after(span[-1].end, 2) == ["s"]
        if not all(
            message.is_common(w) or w.text.isdigit() or (len(span) == 1 and roots(w.text) & own) for w in span
        ):
            yield _mention("name", message, span[0].start, span[-1].end + 2 * possessive, situation)


def _continues(message: Message, span: list[Word], skipped: int) -> bool:
    """Whether the last word of `span` belongs to the name before it, across `skipped` small words."""
    last, between, word = span[-2 - skipped], span[len(span) - 1 - skipped : -1], span[-1]
    gap = message.text[last.end : word.start]
    if not message.is_free(last.end, word.start) or (
        message.opens_sentence(word) and word.clause != last.clause
    ):
        return False
    if gap == ", ":  # "Austin, TX" and "Calle Mayor, 5", but not "Austin, Ana and me".
        placed = {*message.before(span[0].start, 1)} & (LOCATIVES | {"to", "from"}) or len(span) == len(
            message.words
        )
        brief = message.text[word.start : word.end].isupper() or word.text.isdigit()
        return (bool(brief or placed) and not message.is_common(word)) or (brief and len(word.text) == 2)
    if not between:
        return bool(_GLUE.fullmatch(gap))
    journey = between[0].text == "de" and "a" in message.after(word.end, 2)
    return (
        word.clause == last.clause
        and skipped <= 2
        and not journey
        and all(w.text in _JOINING for w in between)
    )


def is_filler(message: Message, word: Word, own: frozenset[str]) -> bool:
    return message.is_common(word) or bool(roots(word.text) & own)


def leftovers(message: Message, situation: Situation, start: int = 0) -> list[Word]:
    """The words that nothing has explained."""
    own = own_roots(situation.form)
    rest = message.within(start, len(message.text))
    return [
        word for word in rest if message.is_free(word.start, word.end) and not is_filler(message, word, own)
    ]


def find_phrases(message: Message, situation: Situation) -> Iterator[Mention]:
    """Text without capitals to mark it, which only a question or a cue can make a value."""
    free = [word for word in message.words if message.is_free(word.start, word.end)]
    unexplained = set(leftovers(message, situation))
    journey = re.search(r"\b(from|desde|de) \w+( \w+)? (to|hasta|a) \w", message.flat)
    runs: list[list[Word]] = []
    for word in free:
        cue = (
            word.text in {"to", "from", "desde", "hasta", *(["a"] if journey else [])} or word.text in NAMING
        )
        if (
            runs
            and not cue
            and runs[-1][-1].clause == word.clause
            and message.is_free(runs[-1][-1].end, word.start)
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        telling = [word for word in run if word in unexplained]
        if not telling:
            continue
        leading = message.before(telling[0].start, 3)
        mention = _mention("words", message, telling[0].start, telling[-1].end, situation)
        gaps = [
            len(list(group))
            for told, group in groupby(message.within(mention.start, mention.end), unexplained.__contains__)
            if not told
        ]
        if NAMING & {*leading}:
            penalty = 0.0
        elif COPULAS & {*leading[:1]} and len(leading) > 1 and roots(leading[1]) & own_roots(situation.form):
            penalty = 1.0
        elif journey and journey.start() <= mention.start <= journey.end():
            penalty = 1.5
        elif (
            len(telling) == len(unexplained) <= 4
            and max(gaps, default=0) <= 2
            and len(free) == len(message.words)
        ):
            mention.readings = {
                name: text for name, text in mention.readings.items() if name in situation.asked
            }
            penalty = 1.0
        else:
            continue
        mention.leaning = {name: lean - penalty for name, lean in mention.leaning.items()}
        yield mention


def _mention(kind: str, message: Message, start: int, end: int, situation: Situation) -> Mention:
    """The preposition before a name tells a place from a person or a thing."""
    fields, labels = situation.fields("text"), labels_of(situation.form)
    text, leading = message.text[start:end], message.before(start, 3)
    preposition = next((word for word in leading if word not in _ARTICLES or word == "a"), "")
    located = preposition in LOCATIVES and not {"interested", "interesado", "interesada"} & {*leading}
    street = bool(re.match(r"\d+ \w", text) and re.search(r"[^\W\d]{3}", text))
    role = {"a": TO, "de": FROM}.get(preposition) if situation.language == "es" else None
    leaning = {}
    for field in fields:
        about, empty = labels[field.name].about, field.name not in situation.values
        if about == PLACE:
            lean = 2 if located else 1 if street else 0.5 if preposition == "at" or len(fields) == 1 else 0
        elif located:
            venue = situation.language == "es" and not any(
                labels[other.name].about == PLACE for other in fields
            )
            lean = 0 if venue else -1.25
        elif NAMING & {*leading} or (about != PERSON and preposition == "at"):
            lean = 1.25
        else:
            lean = 0.6 if empty or len(fields) == 1 else 0
        leaning[field.name] = lean + 0.5 * situation.correcting - 2 * ("pattern" in field.schema)
    readings = {field.name: [text] for field in fields}
    return Mention("name" if kind == "name" else "words", start, end, readings, leaning, role)
