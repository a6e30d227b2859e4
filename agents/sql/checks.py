"""The databases' lines in `legajo doctor`."""

from tools.checks import Check
from tools.messages import Text
from tools.scope import Scope
from tools.services import Services
from tools.sql.addresses import shown_address
from tools.sql.catalog import Database
from tools.sql.failures import Unreachable
from tools.sql.passwords import in_clear
from tools.sql.queries.engines import CONNECT_SECONDS, connect
from tools.sql.setup.notices import IN_CLEAR


def checks(services: Services, scope: Scope) -> list[Check]:
    registry = services.databases
    registry.move_passwords()
    connected = [database for database in registry.readable(scope) if not database.load]
    return [
        *(_check(database, scope) for database in connected),
        *(
            Check(Text("Password of {name}", name=one.name), False, IN_CLEAR)
            for one in connected
            if scope.admin and in_clear(one)
        ),
    ]


def _check(database: Database, scope: Scope) -> Check:
    name = Text("Database {name}", name=database.name)
    server = shown_address(database.url) if scope.admin else database.backend
    sends = None if database.survey.fingerprint else Text("queries, to {server}", server=server)
    backend, count = database.backend, len(database.tables)
    if database.sends_rows:
        detail = Text("{backend}, {count} tables, rows sent to the model", backend=backend, count=count)
    else:
        detail = Text("{backend}, {count} tables, rows not sent to the model", backend=backend, count=count)
    try:
        with connect(database, CONNECT_SECONDS):
            return Check(name, True, detail, sends)
    except Unreachable as error:
        return Check(name, False, error.text, sends)
