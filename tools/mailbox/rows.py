"""How the tables of mailboxes join."""

from sqlalchemy import ColumnElement, Table, exists

from tools.storage.tables.mailboxes import mail_places, seen_mails, stored_mails


def same_mail(one: Table, other: Table) -> ColumnElement[bool]:
    return (one.c.key == other.c.key) & (one.c.owner == other.c.owner)


IS_ON_A_SERVER = exists().where(same_mail(mail_places, seen_mails))
WAS_REMOVED = (seen_mails.c.state == "stored") & ~exists().where(same_mail(stored_mails, seen_mails))
"""Both are conditions on `seen_mails`."""
