"""Assigning each mention to a field, by the labels and prepositions around it and by what was asked."""

from collections.abc import Iterator
from typing import NamedTuple

from tools.forms.understanding import vocabulary as known
from tools.forms.understanding.labels import FieldLabel, labels_of, own_roots
from tools.forms.understanding.message import FormContext, Mention, Message
from tools.forms.understanding.vocabulary import roots

ENOUGH = 1.0
"""The score from which a mention is taken for a field."""
CLOSE = 0.2
"""Two fields whose scores are nearer than this cannot be told apart."""
_SELF_EVIDENT = ("date", "time", "choice", "boolean", "shaped")
_POSSESSING = known.ARTICLES | {"of", "my", "our", "s", "de", "mi", "su"}
_DIRECTIONS = (known.ROLES_OF_THINGS[known.FROM] | known.ROLES_OF_THINGS[known.TO]) - _POSSESSING
_LINKS = frozenset({"to", "al", "a", "and", "y"})


class FieldFit(NamedTuple):
    score: float
    labelled: bool
    mention: Mention
    field: str


def assign(message: Message, mentions: list[Mention], situation: FormContext) -> Iterator[list[FieldFit]]:
    """For each mention that is taken, its field; or its several fields, when nothing decides between them."""
    fits = [fit for mention in mentions for fit in _fits(message, mention, mentions, situation)]
    fits = [fit for fit in fits if fit.score >= ENOUGH]
    labels, fields = labels_of(situation.form), situation.form.fields
    while fits:
        best = max(fits, key=lambda fit: (round(fit.score, 1), -fit.mention.start))
        top = {fit.mention: fit.score for fit in sorted(fits, key=lambda fit: fit.score)}
        tied = [fit for fit in fits if fit.mention is best.mention and best.score - fit.score < CLOSE]
        empty = all(fit.field not in situation.values for fit in tied)
        # People name a start before an end.
        opening = [fit for fit in tied if labels[fit.field].role == known.FROM]
        claims = [fit for fit in fits if fit.field == best.field and top[fit.mention] - fit.score < CLOSE]
        several = len(claims) > 1
        if len(opening) == 1 and (several or (empty and best.mention.kind in ("date", "time", "choice"))):
            tied = opening
        for rival in fits if tied == [best] and not fields[best.field].many else ():
            homeless = all(fit.field == best.field for fit in fits if fit.mention is rival.mention)
            # When two values fit only this field equally well, keep both, so that the user is asked.
            if homeless and rival.mention is not best.mention and best.score - rival.score < CLOSE:
                best.mention.readings[best.field] = [
                    *best.mention.readings[best.field],
                    *rival.mention.readings[best.field],
                ]
        yield tied
        filled = tied[0].field if len(tied) == 1 and not fields[tied[0].field].many else None
        fits = [fit for fit in fits if fit.mention is not best.mention and fit.field != filled]


def _fits(
    message: Message, mention: Mention, mentions: list[Mention], situation: FormContext
) -> Iterator[FieldFit]:
    labels = labels_of(situation.form)
    rivals = [labels[name] for name in mention.readings]
    inside = [word.text for word in message.within(mention.start, mention.end)]
    leading, following = message.before(mention.start), message.after(mention.end)
    if mention.kind in ("date", "time"):
        leading = inside[:1] + leading
    role = mention.role or _role(mention, leading, mentions, situation)
    for name, readings in mention.readings.items():
        label = labels[name]
        labelled = max(
            _cue(leading, label, rivals, situation), 0.7 * _cue(following, label, rivals, situation)
        )
        # "The Savoy hotel" is a hotel, whatever comes before it.
        holders = [rival for rival in rivals if roots("".join(following[:1])) & rival.named]
        labelled = 1.25 if mention.kind == "text" and len(holders) == 1 and holders[0] is label else labelled
        score = mention.leaning.get(name, 0) + 3 * labelled + (mention.kind in _SELF_EVIDENT)
        if role and label.role:
            score += 2 if role == label.role else -2 if any(rival.role == role for rival in rivals) else 0
        elif role and label.about == known.PLACE and name in situation.asked:
            score += 1.5  # Asked for a city, "send it to Leeds" names no recipient.
        elif role == known.TO and any(rival.role == role for rival in rivals):
            score -= 0.5  # "To York" is not the hotel just because there already is a destination.
        score += 1.5 * (name in situation.asked) + 0.5 * (name not in situation.values)
        # A value that the field already has counts less: the 3 in "change it from 3 to 5".
        score -= 0.3 * (readings == [situation.values.get(name)])
        yield FieldFit(score, labelled > 0.5, mention, name)


def _cue(near: list[str], label: FieldLabel, rivals: list[FieldLabel], situation: FormContext) -> float:
    """How clearly the nearest words name this field and not its rivals, from 0 to 1."""
    subject = roots(" ".join(situation.form.title.both))
    for distance, word in enumerate(near):
        if word in ("and", "y", "but", "pero"):
            break
        said = roots(word)
        for part, weight in (("named", 1.0), ("described", 0.4)):
            holders = [rival for rival in rivals if said & getattr(rival, part)]
            if holders and len(holders) < max(len(rivals), 2):
                # Words of the form's title occur in every request for it, so they count less.
                weight *= 0.4 if said & subject else 1
                return weight * 0.8**distance if any(holder is label for holder in holders) else 0
    return 0


def _role(
    mention: Mention, leading: list[str], mentions: list[Mention], situation: FormContext
) -> str | None:
    """FROM or TO, if the words before a mention make it a start or origin, or an end or destination."""
    timed = mention.kind in ("date", "time")
    cues = known.ROLES_OF_TIMES if timed else known.ROLES_OF_THINGS
    follows_another = any(other.kind == mention.kind and other.end <= mention.start for other in mentions)
    if timed and follows_another and _LINKS & {*leading[:3]} and not cues[known.FROM] & {*leading}:
        return known.TO
    subject = roots(" ".join(situation.form.title.both))
    if mention.kind == "text":  # Only its own preposition counts: "to the account of Ana", not "to meet Ana".
        own = own_roots(situation.form)
        leading = [w for w in leading if w in _DIRECTIONS or not (w in _POSSESSING or roots(w) & own)][:1]
    for word in leading:
        for role, said in cues.items():
            if word in said and not roots(word) & subject:
                # Direction outweighs the possessive: "to my savings" is a destination.
                owner = word in ("my", "our", "mi") and {"to", "into", "a"} & {
                    *leading[leading.index(word) + 1 :][:1]
                }
                return known.TO if owner else role
    return None
