"""A user's rules for filing their mail: by a correspondent's address or domain, or by text in the subject."""

import re
import secrets
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, delete, insert, select

from tools.errors import LegajoError, NotFound
from tools.language.words import words
from tools.mailbox.address import parse
from tools.scope import Scope, collection_title
from tools.storage import audit
from tools.storage.access import open_collection
from tools.storage.tables.connectors import connectors
from tools.storage.tables.mailboxes import filing_rules

RuleKind = Literal["correspondent", "subject"]
MOST_RULES, LONGEST_RULE = 1000, 200
_ADDRESS_OR_DOMAIN = re.compile(r"([^\s@<>,;]+@)?[\w-]+(\.[\w-]+)+")


class Rule(BaseModel):
    id: str
    kind: RuleKind
    text: str
    collection: str

    def matches(self, people: Sequence[str], subject: str) -> bool:
        if self.kind == "subject":
            # Whole words, so that case 12 does not take the mail of case 123.
            return f" {' '.join(words(self.text))} " in f" {' '.join(words(subject))} "
        return any(_is_at(address, self.text) for address in people)


def rules_of(db: Connection, user: str) -> list[Rule]:
    own = select(filing_rules).filter_by(owner=user).order_by(*filing_rules.c["collection", "text"])
    return [Rule(**row) for row in db.execute(own).mappings()]


def own_addresses(db: Connection, scope: Scope) -> set[str]:
    places = db.scalars(select(connectors.c.place).filter_by(owner=scope.user, kind="imap"))
    names = {scope.email or "", *(parse(place)[0].user for place in places)}
    return {name.lower() for name in names if "@" in name}


def checked(db: Connection, scope: Scope, kind: RuleKind, text: str) -> str:
    """The rule's text as it is stored."""
    text = " ".join(text.split())
    if len(text) > LONGEST_RULE or not text.isprintable() or not words(text):
        raise LegajoError("A rule needs some text, of up to {most} characters.", most=LONGEST_RULE)
    if kind == "correspondent":
        text = text.lower().removeprefix("@")
        if not _ADDRESS_OR_DOMAIN.fullmatch(text):
            raise LegajoError("Write an address, such as ana@acme.com, or a domain, such as acme.com.")
        if any(_is_at(own, text) for own in own_addresses(db, scope)):
            raise LegajoError(
                "{text} takes in your own address, so the rule would file all your mail.", text=text
            )
    return text


def add(db: Connection, scope: Scope, kind: RuleKind, text: str, collection: str) -> Rule:
    rule = Rule(
        id=secrets.token_hex(4), kind=kind, text=checked(db, scope, kind, text), collection=collection
    )
    open_collection(db, scope, collection)
    before = rules_of(db, scope.user)
    for other in before:
        if (other.kind, other.text.casefold()) == (kind, rule.text.casefold()):
            if other.collection == collection:
                return other
            raise LegajoError(
                "A rule already files that mail in {name}. Remove it first.",
                name=collection_title(other.collection),
            )
    if len(before) >= MOST_RULES:
        raise LegajoError("A user can have {most} rules. Remove one first.", most=MOST_RULES)
    db.execute(insert(filing_rules), rule.model_dump() | {"owner": scope.user})
    audit.record(db, scope.user, "add filing rule", rule.id)
    return rule


def remove(db: Connection, user: str, rule: str) -> None:
    if not db.execute(delete(filing_rules).filter_by(id=rule, owner=user)).rowcount:
        raise NotFound("You have no filing rule {rule}.", rule=rule)
    audit.record(db, user, "remove filing rule", rule)


def _is_at(address: str, text: str) -> bool:
    return address == text or ("@" not in text and address.endswith((f"@{text}", f".{text}")))
