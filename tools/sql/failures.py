"""Errors of running a query and of connecting a database."""

from tools.errors import LegajoError
from tools.messages import Text
from tools.remedies import for_admins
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
            en=f"{column} has several values in a group, and the query takes any one of them."
            " Add it to GROUP BY, or pick a row with ORDER BY and LIMIT.",
            es=f"{column} tiene varios valores en un grupo, y la consulta toma uno cualquiera."
            " Añádela al GROUP BY, o elige una fila con ORDER BY y LIMIT.",
        )


class TooSlow(QueryError):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            en=f"The query passed the time limit of {seconds:g} s and was cancelled. Ask for less at a time.",
            es=f"La consulta superó el límite de {seconds:g} s y se canceló. Pide menos cosas a la vez.",
        )


class NotARead(QueryError):
    def __init__(self) -> None:
        super().__init__(
            en="Refused: Legajo only reads databases, with one SELECT at a time. Nothing was changed.",
            es="Rechazada: Legajo solo lee las bases de datos, con un SELECT cada vez. No se cambió nada.",
        )


class Unreachable(QueryError):
    def __init__(self, name: str, cause: Text) -> None:
        super().__init__(
            es="No se puede abrir la base de datos {name}: {cause}.",
            en="The database {name} cannot be opened: {cause}.",
            remedy=for_admins(
                es="Revisa su dirección y que esté en marcha.",
                en="Check its address, and that it is running.",
                cli="Check its URL, and that it is running.",
            ),
            name=database_title(name),
            cause=cause,
        )


class PasswordLocked(Unreachable):
    def __init__(self, name: str) -> None:
        QueryError.__init__(
            self,
            es=f"No se puede leer la contraseña guardada de la base de datos {name}.",
            en=f"The saved password of the database {name} cannot be read.",
            remedy=for_admins(
                es="Abre el llavero o define la LEGAJO_SECRET_KEY con que se guardó, o escríbela de nuevo en"
                " Ajustes > Bases de datos.",
                en="Unlock the keyring or set the LEGAJO_SECRET_KEY that it was saved under, or enter it"
                " again in Settings > Databases.",
                cli="Unlock the keyring or set the LEGAJO_SECRET_KEY that it was saved under, or have an"
                " administrator enter it again.",
            ),
        )


class NameInUse(LegajoError):
    def __init__(self, name: str, address: str) -> None:
        super().__init__(
            es="Ese nombre es de otra base de datos. Elige otro, o cambia la dirección de aquella en su"
            " pestaña Conexión.",
            en="That name belongs to another database. Choose another, or change that one's address in its"
            " Connection tab.",
            cli=f"{name} is already the name of the database at {address}. Choose another name, or add"
            " --replace to put this one in its place, with the same readers, limits and saved queries.",
        )
