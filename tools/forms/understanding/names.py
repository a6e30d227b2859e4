"""Proper names in a message: runs of capitalised words and figures, such as "12 Rue de la Paix"."""

import re
from collections.abc import Iterator

from tools.forms.understanding.labels import labels_of, own_roots
from tools.forms.understanding.message import FormContext, Mention, Message, MessageWord
from tools.forms.understanding.vocabulary import (
    ARTICLES,
    COURTESIES,
    FROM,
    LOCATIVES,
    PERSON,
    PLACE,
    TO,
    roots,
)
from tools.language.words import content_words, words

_JOINING = frozenset(words("of the and by de del la las los el y vs van von s"))
_QUALIFYING = ARTICLES | frozenset(words("new good great best first last nuevo nueva buenos"))
_REMARKING = frozenset(words("is was sounds looks seems works es era parece"))
_OBJECTS = ARTICLES | frozenset(words("me us it my this that for un una mi"))
_FIGURE = re.compile(r"\d+(st|nd|rd|th)?")
_GLUE = re.compile(r"[ '’&./#+-]{0,3}|: ")


def find_names(message: Message, situation: FormContext) -> Iterator[Mention]:
    said, own = message.words, own_roots(situation.form)
    runs: list[list[MessageWord]] = []
    for word, following in zip(said, [*said[1:], None], strict=True):
        neighbour = following if following and following.clause == word.clause else None
        if not message.is_free(word.start, word.end) or not _is_name(message, word, neighbour, situation):
            continue
        if runs and _continues(message, runs[-1], word, situation):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        ordinary = all(word.is_common or _FIGURE.fullmatch(word.text) for word in run)
        if not ordinary and not (len(run) == 1 and roots(run[0].text) & own):
            possessive = message.after(run[-1].end, 2) == ["s"]
            mention = text_mention(message, run[0].start, run[-1].end + 2 * possessive, situation)
            # A sentence's first word may well be a verb, and what follows "a" is a kind of thing.
            opener = len(run) == 1 and run[0].text.isalpha() and message.opens_sentence(run[0])
            if opener or _is_indefinite(message, run[0], situation):
                mention.leaning = {
                    n: lean - (n not in situation.asked) for n, lean in mention.leaning.items()
                }
            yield mention


def text_mention(message: Message, start: int, end: int, situation: FormContext, bonus: float = 0) -> Mention:
    """A mention for the text fields. The preposition before it tells a place from a person or a thing."""
    fields, labels = situation.fields("text"), labels_of(situation.form)
    text, leading = message.text[start:end], message.before(start, 3)
    preposition = next((word for word in leading if word not in ARTICLES), "")
    located = preposition in LOCATIVES and not any(word.startswith("inter") for word in leading)
    has_place = any(labels[field.name].about == PLACE for field in fields)
    street = re.match(r"\d+ .*[^\W\d]{3}", text)
    # "Harbor Foods is a good client" only remarks on a name.
    remark = _REMARKING & {*message.after(end, 1)} and not preposition
    leaning = {}
    for field in fields:
        about, only = labels[field.name].about, len(fields) == 1
        someone = preposition in ("meet", "meeting") and about != PERSON
        if (remark or someone or preposition in ("my", "mi", "love")) and field.name not in situation.asked:
            lean = 0.0
        elif about == PLACE:
            lean = 2 if located else 1 if street else 0.5 if preposition == "at" or only else 0
        # Spanish "en" is also "at".
        elif located and (has_place or preposition != "en"):
            lean = -1.25
        elif preposition == "at":
            lean = 0 if about == PERSON else 1.25
        elif about == PERSON and field.name not in situation.values:
            lean = 0.3 if preposition in ("from", "de") else 0.9
        else:
            lean = 0.6 if only or field.name not in situation.values else 0
        # "Luis Vidal" corrects "Clara Vidal".
        held = content_words(str(situation.values.get(field.name, "")))
        lean += situation.correcting and not set(held).isdisjoint(content_words(message.text))
        leaning[field.name] = lean + bonus + 0.5 * situation.correcting - 2 * ("pattern" in field.schema)
    role = {"a": TO, "de": FROM}.get("".join(leading[:1])) if situation.language == "es" else None
    # A place may end in "'s", but "Ana's" is Ana.
    person = re.sub(r"['’]s$", "", text)
    readings = {field.name: [person if labels[field.name].about == PERSON else text] for field in fields}
    return Mention("text", start, end, readings, leaning, role)


def _is_indefinite(message: Message, word: MessageWord, situation: FormContext) -> bool:
    articles = ("un", "una") if situation.language == "es" else ("a", "an")
    return "".join(message.before(word.start, 1)) in articles


def _is_name(
    message: Message, word: MessageWord, following: MessageWord | None, situation: FormContext
) -> bool:
    if word.text in COURTESIES:
        return False
    if message.is_capitalised(word) or re.search(r"\d", word.text):
        return True
    if not message.text[word.start].isupper() or word.text == "i":
        return False
    # What is left is a sentence's first word, whose capital proves nothing.
    free = following is not None and message.is_free(following.start, following.end)
    if following and free and message.is_capitalised(following):
        verbs = [words(title)[:1] for title in situation.form.title.both if " " in title]
        qualifies = word.text in _QUALIFYING and (word.text, situation.language) != ("a", "es")
        prefix = len(word.text) == 1 and message.text[word.end] in "'’"
        return qualifies or prefix or not (word.is_common or [word.text] in verbs)
    alone = following is None or (free and following.is_common and following.text not in _OBJECTS)
    return bool(situation.asked or situation.correcting) and alone and not word.is_common


def _continues(message: Message, run: list[MessageWord], word: MessageWord, situation: FormContext) -> bool:
    """Whether a word belongs to the same name as the run before it."""
    last = run[-1]
    gap, between = message.text[last.end : word.start], message.within(last.end, word.start)
    if not message.is_free(last.end, word.start) or message.opens_sentence(word):
        return False
    if gap == ", ":  # "Austin, TX" and "Calle Mayor, 5", but not "Austin, Ana and me".
        placed = {*message.before(run[0].start, 1)} & (LOCATIVES | {"to", "from"}) or run[0].text.isdigit()
        brief = message.text[word.start : word.end].isupper() or word.text.isdigit()
        return brief or (bool(placed) and not word.is_common)
    if not between:
        return bool(_GLUE.fullmatch(gap))
    joining = _JOINING | ({"a", "on", "in"} if word.text == "the" or gap == " a " else set())
    if len(situation.fields("text")) == 1:  # With one text to fill, a preposition cannot begin another.
        joining |= {"for", "in", "at", "on"}
    journey = situation.language == "es" and (gap == " a " or "a" in message.after(word.end, 2))
    small = len(between) <= 2 and all(link.text in joining for link in between)
    return small and word.clause == last.clause and not journey
