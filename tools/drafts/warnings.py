"""What to check before a draft is sent: anything from another matter, or from an internal conversation."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, select

from tools.citations.numbering import uncited
from tools.drafts.conversations import (
    Said,
    is_among,
    latest_sources,
    mail_to_answer,
    mails_in,
    messages_around,
    within_reach,
)
from tools.drafts.matters import drawn_on, matters_in
from tools.drafts.versions import Draft
from tools.language.detection import detect_language
from tools.language.numbers import Number, find_numbers
from tools.language.quantities import CURRENCY_NAME, MONEY, SCALE, Quantity, find_quantities
from tools.language.words import flatten
from tools.messages import Text
from tools.result import Language
from tools.scope import Scope
from tools.storage.database import batches
from tools.storage.tables.sources import fragments, messages, sources, versions
from tools.storage.transactions import Transactions

SMALLEST_BARE_AMOUNT = 2200
"""A smaller number with no currency is more likely a year, a clause or a count."""
MOST_NAMED = 5

Index = Callable[[str, Scope, str | None], list[str]]
"""The sources likely to hold a name or a figure, in one collection or in all. It takes a connection."""

_NOT_A_DIGIT = re.compile(r"\D")
_IN_WORDS = re.compile(rf"[a-z] (?:{SCALE}|{CURRENCY_NAME}|por ?ciento|per ?cent)")
_FRAGMENTS = fragments.join(versions).join(sources)


class DraftWarning(BaseModel):
    kind: Literal["other_matter", "internal"]
    text: Text
    """What was found, and what the warning rests on."""
    source: str | None = None


def other_matters(workspace: Transactions, draft: Draft, scope: Scope, index: Index) -> list[DraftWarning]:
    """With no matter chosen, the first that the text draws on is taken as its own."""
    version, matters = draft.current, matters_in(scope)
    if len(matters | {draft.collection} - {None}) < 2:
        return []
    holders = partial(_holders, workspace, scope, index, draft.collection)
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


def _holders(workspace: Transactions, scope: Scope, index: Index, own: str | None, name: str) -> set[str]:
    """The collections that hold a name. The search stops at the draft's own matter, if that does."""

    def among(collection: str | None) -> set[str]:
        homes = (
            select(sources.c.collection).where(sources.c.id.in_(index(name, scope, collection))).distinct()
        )
        written = homes.select_from(_FRAGMENTS).where(fragments.c.text.icontains(name, autoescape=True))
        spoke = homes.select_from(messages.join(versions).join(sources)).where(
            messages.c.speaker.icontains(name, autoescape=True)
        )
        with workspace.read() as db:
            return {*db.scalars(written.limit(2)), *db.scalars(spoke.limit(2))}

    return (among(own) if own else set()) or among(None)


def internal(workspace: Transactions, draft: Draft, scope: Scope, index: Index) -> Iterator[DraftWarning]:
    """The passages and amounts that come only from conversations which the recipient was no party to.

    With no recipient every conversation counts, since nothing tells the client from the other side.
    """
    version = draft.current
    text = uncited(f"{version.subject}\n{version.text}")
    language = detect_language(text, "en")
    amounts = {one.number.value: one for one in find_quantities(text, language) if _is_an_amount(one)}
    figures = (text[one.number.start : one.number.end] for one in amounts.values())
    likely = {source for figure in figures for source in index(figure, scope, draft.collection)}
    with workspace.read() as db:
        said = messages_around(db, draft, scope, likely)
    # A mail that is only the default names no recipient here: a letter to the other side that cites the
    # client's mail would pass for a letter to the client, and get no warning.
    chosen = mail_to_answer(draft, mails_in(said)) if draft.reply_to else None
    recipient = draft.recipient or (chosen.correspondent if chosen else None)
    readers = [recipient or ""]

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

    stated = [(one, _values(one.text, language)) for one in said if _may_state(one.text, amounts)]
    suspect = {
        value: origins
        for value, amount in amounts.items()
        if is_internal(
            origins := [one for one, values in stated if not values.isdisjoint(_readings(amount.number))]
        )
    }
    with workspace.read() as db:
        written = _in_documents(db, draft, scope, likely, suspect.keys(), language)
    for value in sorted(suspect.keys() - written):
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
    db: Connection,
    draft: Draft,
    scope: Scope,
    likely: Collection[str],
    wanted: Collection[Decimal],
    language: Language,
) -> set[Decimal]:
    """Those of the `wanted` amounts that a document states too."""
    found: set[Decimal] = set()
    texts = (
        select(fragments.c.text)
        .select_from(_FRAGMENTS)
        .where(within_reach(draft, scope), sources.c.kind == "document")
    )
    read = sorted({*likely, *latest_sources(db, draft, scope, "document")}) if wanted else []
    for text in (
        one for some in batches(read) for one in db.scalars(texts.where(sources.c.id.in_(some))).all()
    ):
        if not _may_state(text, wanted):
            continue
        quantities = filter(_is_an_amount, find_quantities(text, detect_language(text, language)))
        found.update(value for one in quantities for value in _readings(one.number) if value in wanted)
        if len(found) == len(wanted):
            break
    return found
