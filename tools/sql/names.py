"""How a database is named to users. A collection's spreadsheets are one database, named after it."""

from tools.messages import Text, joined
from tools.scope import collection_title

SHEETS_SUFFIX = "_sheets"


def database_title(name: str) -> Text:
    if not name.endswith(SHEETS_SUFFIX):
        return joined("", [name])
    return Text(
        "{collection} (spreadsheets)",
        cli="{name}",
        collection=collection_title(name.removesuffix(SHEETS_SUFFIX)),
        name=name,
    )
