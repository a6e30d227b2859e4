"""What an administrator should know about a connected database."""

from tools.messages import Text
from tools.sql.catalog import Database
from tools.sql.passwords import in_clear
from tools.sql.queries.engines import READ_ONLY_DIALECTS
from tools.storage.secrets import SHORTEST_SECRET_KEY

IN_CLEAR = Text(
    "Its password is stored unencrypted. Set LEGAJO_SECRET_KEY to a random phrase of {shortest_secret_key}"
    " characters or more wherever Legajo runs, and it will be encrypted.",
    shortest_secret_key=SHORTEST_SECRET_KEY,
)


def notices(database: Database) -> list[Text]:
    survey, limits = database.survey, database.limits
    views = ", ".join(
        table.name for table in survey.tables if table.reads and database.withheld(table) and table.readable
    )
    partly, blank = ", ".join(survey.partly_indexed[:10]), ", ".join(limits.without_condition)
    known = {
        name.lower()
        for table in survey.tables
        for name in (table.name, *(f"{table.name}.{column.name}" for column in table.columns))
    }
    absent = ", ".join(name for name in (*limits.hidden, *limits.own_rows) if name.lower() not in known)
    timed = any(column.type == "timestamp" for table in database.tables.values() for column in table.columns)
    found = {
        Text("It has no tables that may be read."): not database.tables,
        Text("Withheld, as they show what is hidden or limited: {views}.", views=views): views,
        Text("Withheld until their own-rows rule has a condition: {blank}.", blank=blank): blank,
        Text(
            "Its limits name what it no longer has: {absent}. If that was renamed, limit it again.",
            absent=absent,
        ): absent,
        Text("Not all values could be indexed in {partly}.", partly=partly): partly,
        Text(
            "Legajo cannot itself make {backend} read-only: use an account that can only read.",
            backend=database.backend,
        ): database.dialect not in READ_ONLY_DIALECTS,
        Text(
            "Its server does not know the workspace's time zone, so times from another season may be an hour"
            " off. Load the server's time zone tables."
        ): survey.fixed_offset and timed,
        IN_CLEAR: in_clear(database),
    }
    return [notice for notice, holds in found.items() if holds]
