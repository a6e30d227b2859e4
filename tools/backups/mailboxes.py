"""Restoring what mailboxes have brought in: removed mail stays away, and no other mail is lost."""

from sqlalchemy import delete, select, update

from tools.backups.merge import Merge, rows_of
from tools.mailbox.rows import WAS_REMOVED, same_mail
from tools.storage.tables.connectors import connectors
from tools.storage.tables.mailboxes import filing_rules, seen_mails, stored_mails
from tools.storage.tables.sources import mail_files


def keep_mail_removed(merge: Merge) -> None:
    """Call it after the sources are settled."""
    saved, present = merge.saved, merge.present
    is_held = select(mail_files.c.mail).filter_by(source=stored_mails.c.source, mail=stored_mails.c.mail)
    saved.execute(delete(stored_mails).where(~is_held.exists()))
    removed = {(row.owner, row.key): row for row in present.execute(select(seen_mails).where(WAS_REMOVED))}
    lost = {(row.owner, row.key) for row in saved.execute(select(seen_mails).where(WAS_REMOVED))}
    # The private copy of a mail that was filed since has been erased, but nobody removed the mail.
    kept = select(*seen_mails.c["owner", "key"]).join(stored_mails, same_mail(stored_mails, seen_mails))
    for owner, key in lost.intersection(map(tuple, present.execute(kept))):
        saved.execute(update(seen_mails).filter_by(owner=owner, key=key), {"state": "waiting"})
    stored = set(map(tuple, saved.execute(select(*stored_mails.c["owner", "key"]))))
    for mail in removed.keys() - stored - lost:
        merge.put(seen_mails, {**removed[mail]._mapping, "connector": None})


def keep_filing_narrow(merge: Merge) -> None:
    """A rule or a folder's mapping that was ended since must not show mail to a matter again."""
    for rule in (
        merge.history.removed("remove filing rule").keys() & rows_of(merge.saved, filing_rules).keys()
    ):
        merge.saved.execute(delete(filing_rules).filter_by(id=rule))
    saved, present = merge.both(connectors)
    for connector in saved.keys() & present.keys():
        if saved[connector]["kind"] == "imap" and merge.history.touched(connector):
            same = update(connectors).filter_by(id=connector)
            merge.saved.execute(same, {"options": present[connector]["options"]})
