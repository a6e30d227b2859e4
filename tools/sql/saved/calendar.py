"""The periods that a question names, for someone who asks at one moment in one part of the world."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from tools.storage.preferences import Region

if TYPE_CHECKING:
    from tools.dates.windows import Found


@dataclass(frozen=True)
class Calendar:
    now: dt.datetime
    region: Region

    def periods(self, question: str) -> list["Found"]:
        from tools.dates.windows import find_windows

        # The time zone tells the hemisphere, and so when "last summer" was.
        now = self.now.replace(tzinfo=ZoneInfo(self.region.time_zone))
        return find_windows(question, now, self.region.day_first)
