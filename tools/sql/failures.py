"""Errors of running a query and of connecting a database."""

from tools.errors import LegajoError
from tools.messages import Text
from tools.remedies import DATABASES, for_admins
from tools.sql.names import database_title


class QueryError(LegajoError):
    """A query failed. Another might work, so a model may be asked for one."""


class InvalidSql(QueryError):
    """The SQL could not be parsed or run: perhaps it is in another dialect."""


class Ungrouped(QueryError):
    """MySQL has refused a column that is neither grouped nor aggregated."""


class ArbitraryValue(QueryError):
    def __init__(self, column: str) -> None:
        super().__init__(
            "{column} has several values in a group, and the query takes any one of them. Add it to GROUP"
            " BY, or pick a row with ORDER BY and LIMIT.",
            column=column,
        )


class TooSlow(QueryError):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            "The query passed the time limit of {seconds:g} s and was cancelled. Ask for less at a time.",
            seconds=seconds,
        )


class NotARead(QueryError):
    def __init__(self) -> None:
        super().__init__(
            "Refused: Legajo only reads databases, with one SELECT at a time. Nothing was changed."
        )


class Unreachable(QueryError):
    def __init__(self, name: str, cause: Text) -> None:
        super().__init__(
            "The database {name} cannot be opened: {cause}.",
            remedy=for_admins(
                "Check its address, and that it is running.", cli="Check its URL, and that it is running."
            ),
            name=database_title(name),
            cause=cause,
        )


class PasswordLocked(Unreachable):
    def __init__(self, name: str) -> None:
        QueryError.__init__(
            self,
            "The saved password of the database {name} cannot be read.",
            remedy=for_admins(
                "Unlock the keyring or set the LEGAJO_SECRET_KEY that it was saved under, or enter it again"
                " in {place}.",
                cli="Unlock the keyring or set the LEGAJO_SECRET_KEY that it was saved under, or have an"
                " administrator enter it again.",
                place=DATABASES.name,
            ),
            name=name,
        )


class NameInUse(LegajoError):
    def __init__(self, name: str, address: str) -> None:
        super().__init__(
            "That name belongs to another database. Choose another, or change that one's address in its"
            " Connection tab.",
            cli=f"{name} is already the name of the database at {address}. Choose another name, or add"
            " --replace to put this one in its place, with the same readers, limits and saved queries.",
        )
