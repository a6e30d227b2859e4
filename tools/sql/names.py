"""How a database is named to users. A collection's spreadsheets are one database, named after it."""

from tools.messages import Text, joined
from tools.scope import collection_title

SUFFIX = "_sheets"


def database_title(name: str) -> Text:
    if not name.endswith(SUFFIX):
        return joined("", [name])
    return Text(
        es="{collection} (hojas de cálculo)",
        en="{collection} (spreadsheets)",
        cli="{name}",
        collection=collection_title(name.removesuffix(SUFFIX)),
        name=name,
    )
