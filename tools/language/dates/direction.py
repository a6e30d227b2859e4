"""Which Thursday or which 15 August a passage means, counted from the day on which it was written.

The verbs say whether the date's clause leans to the past or the future, and nearness does the rest. Where
they do not settle it, both days are given. Questions follow other rules, which are in `tense`.
"""

import datetime as dt
import re
from enum import IntEnum
from typing import NamedTuple

from tools.language.dates.terms import DAY, Span, Term
from tools.language.dates.verbs import SUBJECTS, Form, Verb, find_verbs, is_content_word
from tools.language.detection import detect_language
from tools.language.sentences import around
from tools.result import Language


class Lean(IntEnum):
    """How strongly the words around a date point to the past (negative) or the future (positive)."""

    PAST = -3
    LIKELY_PAST = -2
    MAYBE_PAST = -1
    NEITHER = 0
    MAYBE_AHEAD = 1
    AHEAD = 2
    FUTURE = 3


class DateReading(NamedTuple):
    span: Span
    otherwise: Span | None = None
    """A second plausible reading, if the passage leaves it in doubt."""


# Thresholds on the share of the cycle (week, month or year) that is left until the date's next occurrence.
# Up to the first, the next occurrence is meant. Between the other two, the choice is in doubt.
_SHARES = {
    Lean.PAST: (0.0, 0.0, 0.08),
    Lean.LIKELY_PAST: (0.17, 0.1, 0.3),
    Lean.MAYBE_PAST: (0.3, 0.17, 0.45),
    Lean.NEITHER: (0.5, 0.33, 0.67),
    Lean.MAYBE_AHEAD: (0.6, 0.4, 0.75),
    Lean.AHEAD: (0.75, 0.55, 0.85),
    Lean.FUTURE: (0.92, 0.85, 1.0),
}
_LEANS = {
    Form.PAST: Lean.PAST,
    Form.IMPERFECT: Lean.LIKELY_PAST,
    Form.PARTICIPLE: Lean.LIKELY_PAST,
    Form.EITHER: Lean.NEITHER,
    Form.FUTURE: Lean.FUTURE,
}
_NEAR = dt.timedelta(days=45)
"""Nobody names a day without its month when it is further away than this."""
_REACH = 200
_WORD = re.compile(r"\0|\d+(?:[.,:]\d+)*|[^\W\d_]+(?:'[a-z]+)?|[,:()—–|]| - ")
_CONJUNCTIONS = {
    "es": {"y", "pero", "porque", "aunque", "cuando", "si", "como", "según", "donde", "mientras", "que"},
    "en": {
        "and",
        "but",
        "because",
        "although",
        "when",
        "if",
        "unless",
        "so",
        "while",
        "which",
        "who",
        "that",
    },
}
_THE = r"(?: el| la| the| día| dia)* ?$"
_OF = re.compile(rf"\b(?<!antes )(?<!partir )(?<!después )(?<!despues )(?:del?|off?|about|dated|fecha){_THE}")
_COURTESY = re.compile(r"(?:(?:muchas|mil|many) )?(?:gracias|perd[oó]n|disculp\w+|thanks?|sorry|apologies)\b")
# "Monday's meeting", "the June records".
_BEFORE_ITS_NOUN = re.compile(r"\w+['’]s\b|[Tt]he [A-Z][a-z]+ (?!after|before)[a-z]{4}")
_GOAL = re.compile(rf"\b(?:al?|para|to|for){_THE}")
_DEADLINE = re.compile(rf"\b(?:antes del?|by|before|tardar|later than){_THE}")
_LIMIT = re.compile(rf"\b(?:hasta|until|till|a partir del?|from|starting|effective){_THE}")
# "Si en enero no han pagado" and "if they haven't paid" look ahead.
_UNLESS_DONE = re.compile(r"(?:si|if|unless) .*\b(?:ha[ns]?|hemos|ha(?:s|ve)(?:n't)?)\b")
# An infinitive after these verbs was carried out. After "agreed" or "prometió" it was still to be done.
_CARRIED_OUT = re.compile(r"had|went|came|(?:tuv|pud|vin|fu)[eio]\w*")


def choose(term: Term, today: dt.date, lean: Lean) -> DateReading:
    """The occurrence that is meant, of a `term` that comes round every week, month or year."""
    spans = term.around(today)
    reach = _NEAR if term.cycle == "month" else DAY * 366
    fitting = [
        each for each in spans if each.start.weekday() == term.weekday and abs(each.start - today) <= reach
    ]
    if len(fitting) == 1:
        return DateReading(fitting[0])
    spans = fitting or spans
    last = max((span for span in spans if span.end <= today), default=None)
    coming = min((span for span in spans if span.start > today), default=None)
    if now := next((span for span in spans if span.start <= today < span.end), None):
        # "Thursday", written on a Thursday, is probably another one: the writer would have said "today".
        other = last if lean == Lean.PAST else coming if lean >= Lean.AHEAD else None
        return (
            DateReading(other, now)
            if other and (term.cycle, term.grain) == ("week", "day")
            else DateReading(now)
        )
    if not (last and coming):
        return DateReading(last or coming or spans[0])
    share = (coming.start - today) / (coming.start - last.end + DAY)
    is_ahead, in_doubt = _weigh(term.cycle, lean, share)
    # If the stated weekday fits neither occurrence, something was mistyped.
    in_doubt = in_doubt or (term.weekday is not None and term.cycle == "month" and not fitting)
    meant, other = (coming, last) if is_ahead else (last, coming)
    return DateReading(meant, other if in_doubt else None)


def _weigh(cycle: str | None, lean: Lean, share: float) -> tuple[bool, bool]:
    """Whether the next occurrence is meant, and whether that is in doubt."""
    turn, low, high = _SHARES[lean]
    if cycle == "year":
        return share <= turn, low < share <= high
    # Within a week or a month both occurrences are near, so grammar counts for more.
    is_clear = lean == Lean.PAST or lean >= Lean.AHEAD
    if cycle == "week":
        return lean > Lean.NEITHER if lean else share <= turn, not is_clear
    return share <= turn, share > turn > 0 if is_clear else 0.15 < share < 0.85


def read_lean(text: str, start: int, end: int) -> Lean:
    """Whether the date between `start` and `end` is likely past or future, by its sentence's grammar."""
    before, after = around(text, start, end, _REACH)
    language = detect_language(f"{before}{text[start:end]}{after}")
    has_accents = bool(re.search("[áéíóú]", text[max(start - _REACH, 0) : end + _REACH]))
    marked = f"{before.replace(chr(0), ' ')} \0 {after}".replace("’", "'")
    clauses = _clauses([word.strip("\0") for word in _WORD.findall(marked)], language)
    lead = " ".join(before.lower().split())
    verbs = [list(find_verbs(clause, language, has_accents)) for clause in clauses]
    own = next(place for place, clause in enumerate(clauses) if "" in clause)
    # "El lunes, Ana llamó" and "pagó el 3 y el 5" take a neighbour's verb.
    order = [own, *range(own - 1, -1, -1), *range(own + 1, len(clauses))]
    home = next((place for place in order if verbs[place]), None)
    if home is None:
        return _after_preposition(Lean.NEITHER, lead, False)
    words, place = clauses[home], clauses[own].index("")
    at = place if home == own else len(words) if home < own else 0
    verb = _governing(verbs[home], at)
    earlier = {each.form for clause in verbs[:home] for each in clause}
    lean = _lean_of(verb, verbs[home], words, at, earlier)
    if verb.form is Form.UNMARKED and language == "en" and not _has_a_third_person(verbs[home], words):
        lean = min(lean, Lean.MAYBE_AHEAD)  # "Good to meet you on Monday" has no verb to go by.
    if lean == Lean.PAST and language == "en" and home == own and at == verb.place + 1:
        lean = Lean.LIKELY_PAST  # In "she said Friday", the day may be what she said.
    if _OF.search(lead) or _BEFORE_ITS_NOUN.match(text, start, end + 5):
        return _of_a_noun(lean)
    # "The meeting on Monday was cancelled" and "after our call on Monday, I attach it" date only the noun.
    follows_a_noun = any(is_content_word(word, language) for word in clauses[own][:place])
    if follows_a_noun and (home > own or (home == own and at < verb.place and lean < Lean.NEITHER)):
        lean = _of_a_noun(lean)
    return _after_preposition(lean, lead, home == own)


def _has_a_third_person(verbs: list[Verb], words: list[str]) -> bool:
    return any(verb.place and re.search(r"[^s]s$", words[verb.place]) for verb in verbs)


def _clauses(words: list[str], language: Language) -> list[list[str]]:
    """Split a sentence's words into clauses. A conjunction opens the clause that follows it."""
    clauses: list[list[str]] = [[]]
    for place, word in enumerate(words):
        lower, following = word.lower(), "".join(words[place + 1 : place + 2])
        if word and not word[0].isalnum():
            clauses.append([])
            continue
        # English leaves out the "that" of "the parts we ordered".
        is_subject = language == "en" and lower.partition("'")[0] in SUBJECTS
        if is_subject and lower == "you":  # It is an object in "I told you on Monday".
            is_subject = "the" in map(str.lower, clauses[-1][-2:-1])
        opens = is_subject and bool(clauses[-1]) and is_content_word(clauses[-1][-1], language)
        is_obligation = lower == "que" and re.search(r"[aei]r(?:[mts]e|nos)?(?:l[aeo]s?)?$", following)
        if (lower in _CONJUNCTIONS[language] and not is_obligation) or opens:
            clauses.append(["that"] if opens else [])
        clauses[-1].append(word)
    return clauses


def _governing(verbs: list[Verb], at: int) -> Verb:
    """The verb that governs the date at `at`: the nearest tensed one before it, or else the first after."""
    ordered = [*(verb for verb in reversed(verbs) if verb.place < at), *(v for v in verbs if v.place >= at)]
    weak = (Form.UNMARKED, Form.INFINITIVE, Form.PARTICIPLE)
    # A participle is an adjective in "viene el jueves el técnico enviado", and a verb in "recibido el lunes".
    alone = (verb for verb in ordered if verb.form is Form.PARTICIPLE and verb.place in (0, at - 1))
    tensed = next((verb for verb in ordered if verb.form not in weak), None) or next(alone, None)
    return tensed or Verb(Form.UNMARKED, ordered[0].place)


def _lean_of(verb: Verb, verbs: list[Verb], words: list[str], at: int, earlier: set[Form]) -> Lean:
    """The lean that the governing verb gives. `earlier` has the verb forms of the preceding clauses."""
    clause = " ".join(words).lower()
    if _UNLESS_DONE.match(clause):
        return Lean.AHEAD
    if verb.form is Form.UNMARKED and _COURTESY.match(clause):
        return Lean.MAYBE_PAST
    if verb.form is Form.CONDITIONAL and Form.PAST in earlier:
        return Lean.MAYBE_AHEAD
    lean = _LEANS.get(verb.form, Lean.AHEAD)
    between = {each.form for each in verbs if verb.place < each.place < at}
    if lean > Lean.NEITHER:
        return lean
    if Form.INFINITIVE in between and not _CARRIED_OUT.fullmatch(words[verb.place].lower()):
        return Lean.AHEAD if lean == Lean.NEITHER else Lean.MAYBE_AHEAD
    # In "el cheque que nos dieron vence el jueves", the main verb comes after the relative clause.
    is_in_the_subject = words[0] in ("que", "that", "which", "who") and earlier <= {Form.UNMARKED}
    return Lean.MAYBE_AHEAD if is_in_the_subject and Form.UNMARKED in between else lean


def _of_a_noun(lean: Lean) -> Lean:
    """The lean of a date that describes a noun, as in "la factura del lunes".

    The verb says little there, since the invoice has its day whenever it is sent. People mostly refer back.
    """
    if lean == Lean.FUTURE:
        return Lean.MAYBE_AHEAD
    return Lean.LIKELY_PAST if lean < Lean.NEITHER else Lean.MAYBE_PAST


def _after_preposition(lean: Lean, lead: str, has_own_verb: bool) -> Lean:
    """Adjust the lean for the preposition that ends `lead`, such as "since", "by" or "para"."""
    if re.search(rf"\bsince{_THE}", lead):
        return Lean.PAST
    if re.search(rf"\bdesde{_THE}", lead):
        if lean != Lean.AHEAD:
            return lean
        # A state has lasted until now, as in "no anda desde el lunes". A coming change puts its date first.
        if re.search(r"\b(?:no|sin|est(?:oy|á|án|amos))\b[^,]*$", lead):
            return Lean.LIKELY_PAST
        return Lean.NEITHER if re.search(rf"(?:^|[,:] |que )desde{_THE}", lead) else Lean.MAYBE_PAST
    is_open = lean >= Lean.NEITHER or not has_own_verb
    if _DEADLINE.search(lead):
        return Lean.FUTURE if is_open else max(lean, Lean.LIKELY_PAST)
    if _LIMIT.search(lead):
        return max(lean, Lean.AHEAD) if is_open else Lean.NEITHER
    if _GOAL.search(lead):  # "Lo pasaron al jueves", but "estaba previsto para el jueves".
        return max(lean, Lean.AHEAD if is_open or lean == Lean.PAST else Lean.MAYBE_AHEAD)
    return lean
