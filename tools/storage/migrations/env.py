"""Alembic runs this, inside the transaction that `tools.storage.format` has opened."""

from alembic import context

from tools.storage.format import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
