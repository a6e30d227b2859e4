"""Finding a field's choices in a message, despite typos, and yes-or-no fields that are mentioned."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tools.forms.form import Field, FieldChoice
from tools.forms.understanding.labels import labels_of, own_roots
from tools.forms.understanding.message import FormContext, Mention, Message, MessageWord
from tools.forms.understanding.vocabulary import COMMON, NEGATIONS, roots
from tools.language.consent import read_consent
from tools.language.words import stem, words

_NOTHING = frozenset({"none", "no", "ninguno", "ninguna"})
_WILLING = re.compile(
    r"\b(t|not|dont|no) (mind|care|problem|issue|objection|me importa|me molesta|hay problema)"
)
_REFUSED_AFTER = re.compile(
    r"^((is|are|s|will) )?((not|isn|aren|won t|off|unnecessary|false)\b|no($| (hace|es|quier|necesit)))"
)
_UNSURE = re.compile(r"\b(whether|maybe|perhaps|(not|t) (sure|know)|no se|quizas?|tal vez|a lo mejor)\b")
_SHARED_START = 5


class _ChoiceIndex:
    """The words of a field's choices, each with the labels that hold it."""

    def __init__(self, choices: tuple[FieldChoice, ...]) -> None:
        self.labels = [
            (choice.value, said)
            for choice in choices
            for text in (*choice.label.both, *choice.words, *[choice.value] * isinstance(choice.value, str))
            if (said := tuple(words(text)))
        ]
        self.holding: dict[str, set[int]] = {}
        for number, (_, said) in enumerate(self.labels):
            for word in said:
                self.holding.setdefault(word, set()).add(number)
        self._words = list(self.holding)
        self._by_start: dict[str, list[str]] = {}
        for word in self._words:
            self._by_start.setdefault(word[:3], []).append(word)

    def like(self, word: str, loosely: bool, most_slips: int) -> set[int]:
        """The numbers of the labels with this word or, if `loosely`, another form or misspelling of it."""
        if word in self.holding or not loosely or len(word) < 4 or not word.isalpha():
            return self.holding.get(word, set())
        near = [
            other
            for other in self._by_start.get(word[:3], [])
            if any(stem(word, language) == stem(other, language) for language in ("es", "en"))
            or (
                word[:_SHARED_START] == other[:_SHARED_START]
                and min(len(word), len(other)) <= _SHARED_START + 1
            )
        ]
        if not near and len(word) > 4:
            most = min(most_slips, 1 + (len(word) > 8))
            slips = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=most)
            near = [other for other, _, _ in slips if other[0] == word[0]]
        return set().union(*(self.holding[other] for other in near))


_index = lru_cache(maxsize=128)(_ChoiceIndex)


def find_choices(message: Message, situation: FormContext) -> list[Mention]:
    found: dict[tuple[int, int], Mention] = {}
    for field in situation.fields("choice"):
        for start, end, values, leaning in _matches(message, field, situation):
            mention = found.setdefault((start, end), Mention("choice", start, end, {}))
            mention.readings[field.name], mention.leaning[field.name] = values, leaning
    return [
        m
        for m in found.values()
        if not any(a <= m.start and m.end <= b and b - a > m.end - m.start for a, b in found)
    ]


def find_yes_or_no(message: Message, situation: FormContext) -> Iterator[Mention]:
    """Yes-or-no values: "with parking", "no parking", or a plain yes to the question about it."""
    labels, form = labels_of(situation.form), situation.form
    for field in situation.fields("boolean", "choice"):
        nothing = [choice.value for choice in field.choices if str(choice.value).lower() in _NOTHING]
        if field.kind == "choice" and not nothing:
            continue
        others = [label.named for name, label in labels.items() if name != field.name]
        named = labels[field.name].named
        telling = named.difference(roots(" ".join(form.title.both)), *others) or named
        spoken = [w for w in message.words if not w.is_common and roots(w.text) & telling]
        if word := next((word for word in spoken if message.is_free(word.start, word.end)), None):
            leading = _WILLING.sub("", " ".join(reversed(message.before(word.start, 8))))
            leading = re.split(r"\b(?:but|and|with|pero|y|con)\b", leading)[-1]
            off = NEGATIONS & {*leading.split()} or _REFUSED_AFTER.match(" ".join(message.after(word.end)))
            if not _UNSURE.search(leading) and (field.kind == "boolean" or off):
                value = not off if field.kind == "boolean" else nothing[0]
                yield Mention("boolean", word.start, word.end, {field.name: [value]})
        elif field.kind == "boolean" and field.name in situation.asked and message.words:
            clause = [word for word in message.words if word.clause == message.words[0].clause]
            opening = _WILLING.sub("yes", " ".join(word.text for word in clause)).replace("false", "no")
            if answer := read_consent(opening) or read_consent(opening.split()[0]):
                yield Mention("boolean", clause[0].start, clause[0].end, {field.name: [answer == "yes"]})


def _matches(
    message: Message, field: Field, situation: FormContext
) -> Iterator[tuple[int, int, list[Any], float]]:
    index, said = _index(situation.choices[field.name]), message.words
    own, asked = own_roots(situation.form), field.name in situation.asked
    # A word two edits away is as likely another word, unless this very field was asked for.
    hits = [
        index.like(word.text, word.text not in COMMON and not roots(word.text) & own, most_slips=1 + asked)
        if message.is_free(word.start, word.end)
        else set()
        for word in said
    ]
    place = 0
    while place < len(said):
        end, labels = place + 1, hits[place]
        while labels and end < len(said) and said[end].clause == said[place].clause and labels & hits[end]:
            labels, end = labels & hits[end], end + 1
        run, place = said[place:end], end
        if not labels:
            continue
        whole = [n for n in sorted(labels) if len(index.labels[n][1]) <= len(run)]
        telling = [word for word in run if not word.is_common and not word.text.isdigit()]
        if not whole:
            telling = [word for word in telling if not roots(word.text) & own]
            if not telling:
                continue
        if not asked and (situation.fields("text") or not whole) and _inside_a_name(message, run, own):
            continue
        sure = (telling and (whole or any(map(message.is_capitalised, run)))) or (whole and len(run) > 1)
        # "Other" or "A" is a choice only as the answer itself, or after the field's label.
        leaning = 0.1 * bool(whole) if sure else -1 if telling or len(run) >= len(said) - 1 else -2.5
        values = dict.fromkeys(index.labels[n][0] for n in whole or sorted(labels))
        yield run[0].start, run[-1].end, list(values), leaning


def _inside_a_name(message: Message, run: list[MessageWord], own: frozenset[str]) -> bool:
    """Whether the words are part of a longer name, as "Spanish" is in "The Spanish Steps"."""
    neighbours = message.within(0, run[0].start)[-1:] + message.within(run[-1].end, len(message.text))[:1]
    return message.text[run[0].start].isupper() and any(
        word.clause == run[0].clause
        and message.is_capitalised(word)
        and message.is_free(word.start, word.end)
        and not roots(word.text) & own
        for word in neighbours
    )
