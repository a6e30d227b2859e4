"""What is in each mailbox, what became of each mail, and the rules that file mail."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, ForeignKey, Index, String, Table, Text

from tools.storage.tables import metadata

mailbox_folders = Table(
    "mailbox_folders",
    metadata,
    Column("connector", ForeignKey("connectors.id", ondelete="CASCADE"), primary_key=True),
    Column("name", String, primary_key=True),
    Column("validity", BigInteger),
    # The folder's STATUS when it was last listed in full.
    Column("status", String),
    Column("is_refused", Boolean, nullable=False, default=False),
)

# Where each mail is on the server. One mail may be in several folders.
mail_places = Table(
    "mail_places",
    metadata,
    Column("connector", ForeignKey("connectors.id", ondelete="CASCADE"), primary_key=True),
    Column("folder", String, primary_key=True),
    Column("uid", BigInteger, primary_key=True, autoincrement=False),
    Column("owner", String, nullable=False),
    Column("key", String, nullable=False),
    Column("size", BigInteger, nullable=False),
    Index(None, "key", "owner"),
)

# Each mail that a user's mailboxes have shown, under a digest of its headers. A row outlives its source and
# its connector: one that is stored and has no row in `stored_mails` was removed, and is not fetched again.
seen_mails = Table(
    "seen_mails",
    metadata,
    Column("owner", String, primary_key=True),
    Column("key", String, primary_key=True, index=True),
    Column("connector", ForeignKey("connectors.id", ondelete="SET NULL"), index=True),
    # A digest of the id of its thread's first mail.
    Column("thread", String, nullable=False, index=True),
    Column("sent_at", Float, nullable=False),
    # The highest is fetched first.
    Column("rank", Float, nullable=False),
    # waiting, stored or failed.
    Column("state", String, nullable=False),
    Column("collection", String),
    Column("failure", Text),
    Column("retry_at", Float),
    Column("is_missing", Boolean, nullable=False, default=False),
    # It vanished with its whole folder, or as the folder was renumbered, and so is never pruned.
    Column("is_spared", Boolean, nullable=False, default=False),
    Index(None, "owner", "state", "rank"),
)

# What filing needs to know of a mail. It is erased with the mail's source.
stored_mails = Table(
    "stored_mails",
    metadata,
    Column("owner", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("source", ForeignKey("sources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("origin", String, nullable=False),
    Column("mail", String, nullable=False),
    # The addresses in From, To, Cc and Bcc, in that order.
    Column("people", JSON, nullable=False),
    # Its attachments' content digests. A collection stores a file once, however many mails carry it.
    Column("attachments", JSON, nullable=False),
    Column("is_dismissed", Boolean, nullable=False, default=False),
)

filing_rules = Table(
    "filing_rules",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False, index=True),
    Column("kind", String, nullable=False),
    Column("text", String, nullable=False),
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE"), nullable=False),
)
