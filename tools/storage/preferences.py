"""Settings that users can edit: typed sections in the database, read afresh each time they are needed."""

import re
from typing import Any, ClassVar, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, field_validator
from sqlalchemy import Connection, select

from tools.errors import Invalid
from tools.result import Language
from tools.storage.database import upsert
from tools.storage.tables.workspace import preferences
from tools.storage.transactions import Transactions

_SECTIONS = select(preferences)


class Section(BaseModel):
    """A group of settings. Each subject declares its own, beside the code that uses it."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    section: ClassVar[str]


S = TypeVar("S", bound=Section)


class Region(Section):
    section = "region"

    time_zone: str = "UTC"
    day_first: bool = True
    language: Language = "en"
    """The language of the screens, and of replies to messages too short to tell theirs."""
    holidays: str | None = None
    """Whose public holidays are no working days, as `AR` or `ES-MD`. Unset, the time zone's country."""

    @field_validator("time_zone")
    @classmethod
    def _exists(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (KeyError, OSError, ValueError) as error:
            raise Invalid("{name} is not a time zone such as Europe/Madrid", name=name) from error

    @field_validator("holidays")
    @classmethod
    def _is_a_code(cls, code: str | None) -> str | None:
        if code is not None and not re.fullmatch(r"none|[A-Za-z]{2}(-\w{1,3})?", code):
            raise Invalid("{code} is not the code of a country or region, such as AR or ES-MD", code=code)
        return code

    @classmethod
    def of_this_machine(cls) -> "Region":
        from babel import Locale, UnknownLocaleError, default_locale
        from tzlocal import get_localzone_name

        try:
            time_zone = cls(time_zone=get_localzone_name() or "UTC").time_zone
        except (KeyError, ValueError):
            time_zone = "UTC"
        name = default_locale("LC_TIME")
        try:
            locale = Locale.parse(name if name and not name.endswith("POSIX") else "en_001")
        except (UnknownLocaleError, ValueError):
            return cls(time_zone=time_zone)
        pattern = locale.date_formats["short"].pattern
        return cls(
            time_zone=time_zone,
            day_first=pattern.index("d") < pattern.index("M"),
            language="es" if locale.language == "es" else "en",
        )


class StoredSections:
    """Every section of settings, as read at one moment."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    def get(self, kind: type[S]) -> S:
        return kind.model_validate(self._values.get(kind.section, {}))


def chosen_in(db: Connection) -> StoredSections:
    return StoredSections(dict(db.execute(_SECTIONS).all()))


class Preferences:
    def __init__(self, workspace: Transactions) -> None:
        self._workspace = workspace

    def all(self) -> StoredSections:
        with self._workspace.read() as db:
            return chosen_in(db)

    def get(self, kind: type[S]) -> S:
        return self.all().get(kind)

    def set(self, section: Section) -> None:
        # Only what was chosen is stored, so that a better default reaches everyone else.
        values = section.model_dump(mode="json", exclude_unset=True)
        with self._workspace.write() as db:
            insert = upsert(db, preferences).values(section=section.section, values=values)
            db.execute(insert.on_conflict_do_update(index_elements=["section"], set_={"values": values}))
