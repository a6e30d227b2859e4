"""Database URLs: reading what people type, and never showing what is secret in them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from tools.errors import LegajoError

FILE_BACKENDS = ("sqlite", "duckdb")
_INSTALLED_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_PORTS = {"postgresql": 5432, "mysql": 3306, "mssql": 1433}
_LOCATING = ("host", "hostaddr", "port", "dbname", "database", "service", "service_name", "unix_socket")
_SECRET_KEYS = ("pass", "pwd", "secret", "token", "key", "credential")
_NAMES_A_FILE = ("file", "path", "sslkey", "ssl_key")
_CONNECTION_STRINGS = ("odbc", "dsn", "conninfo")
_SECRET_INSIDE = re.compile(rf"(?:{'|'.join(_SECRET_KEYS)})\w*\s*=|[:/][^/@]+@", re.IGNORECASE)
_PASSWORD = ""
"""The password's key in `Credentials`. Every other key is the name of a URL option."""
_VARIABLE = re.compile(r"\$\{(\w+)\}")

Credentials = dict[str, list[str]]


def read_address(typed: str, password: str | None = None) -> str:
    """Turn what was typed into a URL that works from any folder. A SQLite or DuckDB path is accepted."""
    if "://" not in typed and Path(typed).suffix in (".db", ".sqlite", ".sqlite3", ".duckdb"):
        typed = f"{'duckdb' if typed.endswith('.duckdb') else 'sqlite'}:///{typed}"
    try:
        url = make_url(typed.strip())
    except (ArgumentError, ValueError):
        url = None
    # The URL is never echoed: when it cannot be read, there is no telling which part is the password.
    if url is None or (url.password and "@" in f"{url.host}{url.database}{url.query}"):
        raise LegajoError(
            "That is not a database's address, such as postgresql://user@host/name or sqlite:///file.db. The"
            " password goes in its own box.",
            cli="That is not a database URL such as postgresql://user:password@host/name or"
            " sqlite:///file.db. In a password, write @ as %40, or use --ask-password.",
        )
    if url.get_backend_name() in FILE_BACKENDS:
        path = Path((url.database or "").removeprefix("file:")).expanduser().resolve()
        if not path.is_file():
            raise LegajoError(
                "There is no database file at {path}. An absolute path takes four slashes.", path=path
            )
        url, password = URL.create(url.get_backend_name(), database=str(path)), None
    if password and url.username is None:
        raise LegajoError(
            "A password needs its user. Write the address as postgresql://user@host/name.",
            cli="A password needs its user. Write the URL as postgresql://user@host/name.",
        )
    url = url.set(
        drivername=_INSTALLED_DRIVERS.get(url.drivername, url.drivername), password=password or None
    )
    return url.render_as_string(hide_password=False)


def split_secrets(address: str) -> tuple[str, Credentials]:
    """The URL without its password and secret options, and those secrets. A `${NAME}` is not a secret."""
    url = make_url(address)
    secrets = {key: [*values] for key, values in url.normalized_query.items() if _is_secret(key, values)}
    url = url.difference_update_query(secrets)
    if url.password and not _VARIABLE.fullmatch(url.password):
        secrets[_PASSWORD], url = [url.password], url._replace(password=None)
    return url.render_as_string(hide_password=False) if secrets else address, secrets


def secrets_not_in(address: str, secrets: Credentials) -> Credentials:
    """The secrets for which the URL has no value of its own."""
    url = make_url(address)
    return {key: one for key, one in secrets.items() if not (url.query.get(key) if key else url.password)}


def with_secrets(address: str, environment: Mapping[str, str], saved: Credentials) -> URL:
    """The URL to connect with: the saved secrets put back, and each `${NAME}` read from `environment`.

    Raises KeyError with the name of a variable that is not set.
    """

    def filled(text: str) -> str:
        named = _VARIABLE.fullmatch(text)
        return environment[named[1]] if named else text

    url = make_url(address)
    written = {**url.normalized_query, _PASSWORD: [url.password or ""]}
    parts = {key: [*map(filled, values)] for key, values in written.items()} | saved
    (password,) = parts.pop(_PASSWORD)
    query = {key: values[0] if len(values) == 1 else tuple(values) for key, values in parts.items()}
    return url.set(password=password or None, query=query)


def endpoint(address: str) -> str:
    """The URL without secrets, to which a saved password is bound.

    It keeps the other options, because an option can name another host or turn TLS off.
    """
    return make_url(split_secrets(address)[0])._replace(password=None).render_as_string()


def editable_address(address: str) -> str:
    """The URL to show for editing: its options and `${NAME}` variables, but nothing secret."""
    if make_url(address).get_backend_name() in FILE_BACKENDS:
        return shown_address(address)
    return re.sub(r"%24%7B(\w+)%7D", r"${\1}", split_secrets(address)[0])


def location(address: str) -> tuple[object, ...]:
    """A key for where a database is, which ignores the user and the driver."""
    url = make_url(split_secrets(address)[0])
    engine = url.get_backend_name().replace("mariadb", "mysql")
    options = {key: one for key, one in url.query.items() if key in _LOCATING}
    if not (url.host or url.database):
        options = dict(url.query)
    return engine, (url.host or "").lower(), url.port or _PORTS.get(engine), url.database, options


def shown_address(address: str) -> str:
    url = make_url(address)
    if url.get_backend_name() in FILE_BACKENDS:
        return f"{url.drivername}:///{url.database or ''}"
    return url.set(query={}).render_as_string(hide_password=True)


def without_secrets(text: str, url: URL) -> str:
    options = [
        one for key, values in url.normalized_query.items() if _is_secret(key, values) for one in values
    ]
    for secret in filter(None, [url.password, *options]):
        text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
    return text


def fingerprint(address: str) -> str | None:
    """A stamp that changes whenever the database's file does. None for a server."""
    url = make_url(address)
    if url.get_backend_name() not in FILE_BACKENDS or not url.database:
        return None
    found = [path.stat() for end in ("", "-wal", ".wal") if (path := Path(url.database + end)).exists()]
    return " ".join(f"{file.st_mtime_ns}:{file.st_size}" for file in found if file.st_size)


def _is_secret(option: str, values: Sequence[str]) -> bool:
    name = option.lower()
    typed = [one for one in values if not _VARIABLE.fullmatch(one) and one.lower() not in ("true", "false")]
    if any(word in name for word in _CONNECTION_STRINGS):
        return any(map(_SECRET_INSIDE.search, typed))
    return bool(typed) and any(word in name for word in _SECRET_KEYS) and not name.endswith(_NAMES_A_FILE)
