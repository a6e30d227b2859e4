"""What an administrator should know about a connected database."""

from tools.messages import Text
from tools.sql.catalog import Database
from tools.sql.passwords import in_clear
from tools.sql.queries.engines import READ_ONLY_DIALECTS
from tools.storage.secrets import SHORTEST_SECRET_KEY

IN_CLEAR = Text(
    es="Su contraseña está guardada sin cifrar. Define LEGAJO_SECRET_KEY, una frase al azar de"
    f" {SHORTEST_SECRET_KEY} caracteres o más, donde se ejecute Legajo, y quedará cifrada.",
    en="Its password is stored unencrypted. Set LEGAJO_SECRET_KEY to a random phrase of"
    f" {SHORTEST_SECRET_KEY} characters or more wherever Legajo runs, and it will be encrypted.",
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
        Text(
            es="No tiene tablas que se puedan leer.", en="It has no tables that may be read."
        ): not database.tables,
        Text(
            es=f"No se muestran, porque enseñan algo oculto o limitado: {views}.",
            en=f"Withheld, as they show what is hidden or limited: {views}.",
        ): views,
        Text(
            es=f"No se muestran hasta que su límite a las filas propias tenga una condición: {blank}.",
            en=f"Withheld until their own-rows rule has a condition: {blank}.",
        ): blank,
        Text(
            es=f"Sus límites nombran algo que ya no tiene: {absent}. Si cambió de nombre, limítalo de nuevo.",
            en=f"Its limits name what it no longer has: {absent}. If that was renamed, limit it again.",
        ): absent,
        Text(
            es=f"No se pudieron indexar todos los valores de {partly}.",
            en=f"Not all values could be indexed in {partly}.",
        ): partly,
        Text(
            es=f"Legajo no puede impedir por sí mismo que se escriba en {database.backend}: usa una cuenta"
            " que solo pueda leer.",
            en=f"Legajo cannot itself make {database.backend} read-only: use an account that can only read.",
        ): database.dialect not in READ_ONLY_DIALECTS,
        Text(
            es="Su servidor no conoce la zona horaria del espacio de trabajo, así que las horas de otra época"
            " del año pueden errar en una. Carga en el servidor sus tablas de zonas horarias.",
            en="Its server does not know the workspace's time zone, so times from another season may be an"
            " hour off. Load the server's time zone tables.",
        ): survey.fixed_offset and timed,
        IN_CLEAR: in_clear(database),
    }
    return [notice for notice, holds in found.items() if holds]
