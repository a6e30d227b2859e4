"""What to check before a draft is sent: anything from another matter, or from an internal conversation."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, select

from tools.citations.numbering import uncited
from tools.drafts.conversations import Said, is_among, within_reach
from tools.drafts.matters import drawn_on, matters_in
from tools.drafts.versions import Draft
from tools.language.detection import detect_language
from tools.language.numbers import Number, find_numbers
from tools.language.quantities import CURRENCY_NAME, MONEY, SCALE, Quantity, find_quantities
from tools.language.words import flatten
from tools.messages import Text
from tools.result import Language
from tools.scope import Scope
from tools.storage.tables.sources import fragments, messages, sources, versions

SMALLEST_BARE_AMOUNT = 2200
"""A smaller number with no currency is more likely a year, a clause or a count."""
MOST_NAMED = 5

_NOT_A_DIGIT = re.compile(r"\D")
_IN_WORDS = re.compile(rf"[a-z] (?:{SCALE}|{CURRENCY_NAME}|por ?ciento|per ?cent)")
_FRAGMENTS = fragments.join(versions).join(sources)


class DraftWarning(BaseModel):
    kind: Literal["other_matter", "internal"]
    text: Text
    """What was found, and what the warning rests on."""
    source: str | None = None


def other_matters(db: Connection, draft: Draft, scope: Scope) -> list[DraftWarning]:
    """With no matter chosen, the first that the text draws on is taken as its own."""
    version, matters = draft.current, matters_in(scope)
    if len(matters | {draft.collection} - {None}) < 2:
        return []
    holders = partial(_holders, db, scope, draft.collection)
    uses = drawn_on(f"{version.subject}\n{version.text}", version.citations.values(), matters, holders)
    own = draft.collection or next((use.matter for use in uses), None)
    found = {}
    for matter, what in (use for use in uses if use.matter != own):
        if isinstance(what, str):
            text = Text(
                "It names “{name}”, which is found in another matter, {matter}, and not in this one.",
                name=what,
                matter=matter,
            )
        else:
            text = Text(
                "It cites “{title}”, which belongs to another matter, {matter}.",
                title=what.title,
                matter=matter,
            )
        found[str(text)] = DraftWarning(
            kind="other_matter", text=text, source=None if isinstance(what, str) else what.source
        )
    return list(found.values())


def _holders(db: Connection, scope: Scope, own: str | None, name: str) -> set[str]:
    """The collections that hold a name. The search stops at the draft's own matter, if that does."""

    def among(collections: Collection[str]) -> set[str]:
        homes = select(sources.c.collection).where(sources.c.collection.in_(sorted(collections))).distinct()
        written = homes.select_from(_FRAGMENTS).where(fragments.c.text.icontains(name, autoescape=True))
        spoke = homes.select_from(messages.join(versions).join(sources)).where(
            messages.c.speaker.icontains(name, autoescape=True)
        )
        most = min(len(collections), 2)
        return {*db.scalars(written.limit(most)), *db.scalars(spoke.limit(most))}

    return (among([own]) if own else set()) or among(scope.readable)


def internal(
    db: Connection, draft: Draft, scope: Scope, said: Sequence[Said], recipient: str | None
) -> Iterator[DraftWarning]:
    """The passages and amounts that come only from conversations which the recipient was no party to.

    With no recipient every conversation counts, since nothing tells the client from the other side.
    """
    version, readers = draft.current, [recipient or ""]

    def is_internal(origins: Sequence[Said]) -> bool:
        return bool(origins) and not is_among(readers, {name for one in origins for name in one.parties})

    def warning(finding: Text, origins: Sequence[Said]) -> DraftWarning:
        names = list(dict.fromkeys(name for one in origins for name in one.parties))
        people = ", ".join(names[:MOST_NAMED]) + "…" * (len(names) > MOST_NAMED) or "—"
        if recipient:
            basis = Text("{recipient} took no part in it ({people}).", recipient=recipient, people=people)
        else:
            basis = Text("No recipient is set, so it is taken as internal ({people}).", people=people)
        text = Text("{finding} {basis}", finding=finding, basis=basis)
        return DraftWarning(kind="internal", text=text, source=origins[0].source)

    text = uncited(f"{version.subject}\n{version.text}")
    language = detect_language(text, "en")
    amounts = {one.number.value: one for one in find_quantities(text, language) if _is_an_amount(one)}
    stated = [(one, _values(one.text, language)) for one in said if _may_state(one.text, amounts)]
    suspect = {
        value: origins
        for value, amount in amounts.items()
        if is_internal(
            origins := [one for one, values in stated if not values.isdisjoint(_readings(amount.number))]
        )
    }
    for value in sorted(suspect.keys() - _in_documents(db, draft, scope, suspect.keys(), language)):
        amount, origins = text[amounts[value].start : amounts[value].end], suspect[value]
        yield warning(
            Text(
                "The amount {amount} comes only from the conversation “{title}”.",
                amount=amount,
                title=origins[0].title,
            ),
            origins,
        )
    for number, piece in version.citations.items():
        whole = [one for one in said if one.source == piece.source]
        if is_internal(origins := [one for one in whole if one.id in piece.messages] or whole):
            yield warning(
                Text(
                    "Citation {number} is from the conversation “{title}”.", number=number, title=piece.title
                ),
                origins,
            )


def _is_an_amount(quantity: Quantity) -> bool:
    return (
        quantity.unit.name in (*MONEY, "%")
        if quantity.unit
        else quantity.number.value >= SMALLEST_BARE_AMOUNT
    )


def _readings(number: Number) -> set[Decimal]:
    return {number.value, number.other or number.value}


def _may_state(text: str, amounts: Collection[Decimal]) -> bool:
    """A quick test that spares reading most texts' numbers: it has an amount's digits, or one in words."""
    digits = _NOT_A_DIGIT.sub("", text)
    significant = (_NOT_A_DIGIT.sub("", f"{amount:f}").strip("0") for amount in amounts)
    return bool(amounts) and (
        any(one in digits for one in significant) or bool(_IN_WORDS.search(flatten(text)))
    )


def _values(text: str, usual: Language) -> set[Decimal]:
    numbers = find_numbers(flatten(text), detect_language(text, usual))
    return {value for number in numbers for value in _readings(number)}


def _in_documents(
    db: Connection, draft: Draft, scope: Scope, wanted: Collection[Decimal], language: Language
) -> set[Decimal]:
    """Those of the `wanted` amounts that a document states too."""
    found: set[Decimal] = set()
    texts = (
        select(fragments.c.text)
        .select_from(_FRAGMENTS)
        .where(within_reach(draft, scope), sources.c.kind == "document")
    )
    for text in db.scalars(texts).all() if wanted else ():
        if not _may_state(text, wanted):
            continue
        quantities = filter(_is_an_amount, find_quantities(text, detect_language(text, language)))
        found.update(value for one in quantities for value in _readings(one.number) if value in wanted)
        if len(found) == len(wanted):
            break
    return found
