"""Database URLs: reading what people type, and never showing what is secret in them."""

import re
from collections.abc import Mapping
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
_SECRET_KEYS = ("pass", "pwd", "secret", "token", "key", "credential", "odbc", "dsn")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def read_address(typed: str, password: str | None = None) -> str:
    """A URL that works from any folder. The path of a SQLite or DuckDB file will do for one."""
    if "://" not in typed and Path(typed).suffix in (".db", ".sqlite", ".sqlite3", ".duckdb"):
        typed = f"{'duckdb' if typed.endswith('.duckdb') else 'sqlite'}:///{typed}"
    try:
        url = make_url(typed.strip())
    except (ArgumentError, ValueError):
        url = None
    # The URL is never echoed: when it cannot be read, there is no telling which part is the password.
    if url is None or (url.password and "@" in f"{url.host}{url.database}{url.query}"):
        raise LegajoError(
            "That is not a database URL such as postgresql://user:password@host/name or sqlite:///file.db."
            " In a password, write @ as %40, or use --ask-password."
        )
    if url.get_backend_name() in FILE_BACKENDS:
        path = Path((url.database or "").removeprefix("file:")).expanduser().resolve()
        if not path.is_file():
            raise LegajoError(f"There is no database file at {path}. An absolute path takes four slashes.")
        url = URL.create(url.get_backend_name(), database=str(path))
    url = url.set(drivername=_INSTALLED_DRIVERS.get(url.drivername, url.drivername), password=password)
    return url.render_as_string(hide_password=False)


def with_secrets(address: str, environment: Mapping[str, str]) -> URL:
    """A password or an option written as `${NAME}` is that variable. KeyError names one that is not set."""

    def filled(text: str) -> str:
        named = _VARIABLE.fullmatch(text)
        return environment[named[1]] if named else text

    url = make_url(address)
    options = {key: tuple(map(filled, values)) for key, values in url.normalized_query.items()}
    query = {key: values[0] if len(values) == 1 else values for key, values in options.items()}
    return url.set(password=url.password and filled(url.password), query=query)


def shown_address(address: str) -> str:
    url = make_url(address)
    if url.get_backend_name() in FILE_BACKENDS:
        return f"{url.drivername}:///{url.database or ''}"
    return url.set(query={}).render_as_string(hide_password=True)


def without_secrets(text: str, url: URL) -> str:
    options = url.normalized_query
    secrets = [
        value for key in options if any(k in key.lower() for k in _SECRET_KEYS) for value in options[key]
    ]
    for secret in filter(None, [url.password, *secrets]):
        text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
    return text


def fingerprint(address: str) -> str | None:
    """Changes when a database that is a file does. None for a server."""
    url = make_url(address)
    if url.get_backend_name() not in FILE_BACKENDS or not url.database:
        return None
    found = [path.stat() for end in ("", "-wal", ".wal") if (path := Path(url.database + end)).exists()]
    return " ".join(f"{file.st_mtime_ns}:{file.st_size}" for file in found if file.st_size)
