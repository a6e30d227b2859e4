"""Slack's export: a folder for each channel, with a JSON file for each day."""

import datetime as dt
import html
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import PurePosixPath
from typing import Any

from tools.readers import progress
from tools.readers.characters import one_line, text_of, tidy
from tools.readers.chats.forwards import forwarded
from tools.readers.material import Material, Message
from tools.readers.options import ReadOptions

_DAY_FILE = re.compile(r"[^/]+/\d{4}-\d\d-\d\d\.json$")
DIRECTORIES = {"users.json", "channels.json"}
_LISTING = re.compile(
    r"(?:^|/)(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs|canvases|lists|file_conversations"
    r"|huddle_transcripts)\.json$"
)
_HOUSEKEEPING = re.compile(r"(channel|group)_(join|leave|name|archive|unarchive)|bot_(add|remove)|tombstone")
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_PASSED_ON = "is_share", "is_msg_unfurl", "from_url", "original_url"
_AUTHOR = "author_name", "author_subname", "service_name"

Entry = dict[str, Any]


def slack_files(paths: Collection[str]) -> list[str]:
    """The paths that make up a Slack export. Empty if there is no export among them."""
    days = list(filter(_DAY_FILE.search, paths))
    is_export = days and any(PurePosixPath(path).name in DIRECTORIES for path in paths)
    return [*filter(_LISTING.search, paths), *days] if is_export else []


def is_slack_directory(name: str, content: Any) -> bool:
    listed = isinstance(content, list) and all(isinstance(entry, dict) and "id" in entry for entry in content)
    return listed and name in DIRECTORIES


def is_slack_day(content: Any) -> bool:
    listed = isinstance(content, list) and all(isinstance(entry, dict) for entry in content)
    return listed and 2 * sum("ts" in entry for entry in content) >= len(content)


def read_slack_export(
    paths: Collection[str], load: Callable[[str], bytes], options: ReadOptions
) -> list[Material]:
    def listed(field: str, *files: str) -> list[Entry]:
        """The entries in those files that have an id and that field."""
        found = (path for file in files for path in paths if PurePosixPath(path).name == file)
        entries = (entry for path in found for entry in json.loads(text_of(load(path))))
        return [entry for entry in entries if entry.get("id") and entry.get(field)]

    users = listed("id", "users.json")
    names = {user["id"]: _name(user.get("profile") or {}) or _name(user) for user in users}
    titles = {
        dm["id"]: ", ".join(names.get(who) or who for who in dm["members"])
        for dm in listed("members", "dms.json")
    }
    ids = {channel["name"]: channel["id"] for channel in listed("name", "channels.json", "groups.json")}
    channels: defaultdict[str, list[Entry]] = defaultdict(list)
    for path in filter(_DAY_FILE.search, paths):
        channels[PurePosixPath(path).parent.name] += json.loads(text_of(load(path)))
        progress.advance()
    return [
        Material(
            "conversation",
            f"Slack: {titles.get(channel, '#' + channel)}",
            f"slack:{ids.get(channel, channel)}",
            messages=slack_messages(entries, names, options),
            replies="threads",
        )
        for channel, entries in channels.items()
    ]


def slack_messages(entries: list[Entry], names: dict[str, str], options: ReadOptions) -> list[Message]:
    profiled = (entry for entry in entries if entry.get("user") and entry.get("user_profile"))
    names = {entry["user"]: _name(entry["user_profile"]) for entry in profiled} | names
    messages = []
    for entry in sorted(entries, key=lambda entry: float(entry.get("ts") or "inf")):
        text = _text(entry, names, options)
        if text and not _HOUSEKEEPING.fullmatch(entry.get("subtype") or ""):
            speaker = names.get(entry.get("user", "")) or entry.get("username") or entry.get("user")
            own, thread = (str(entry.get(field) or "") or None for field in ("ts", "thread_ts"))
            messages.append(
                Message(speaker, text, own, _time(entry, options), thread if thread != own else None)
            )
    return messages


def _time(entry: Entry, options: ReadOptions) -> dt.datetime | None:
    stamp = entry.get("ts")
    return options.local(dt.datetime.fromtimestamp(int(float(stamp)), dt.UTC)) if stamp else None


def _text(entry: Entry, names: dict[str, str], options: ReadOptions) -> str:
    def spelt(text: str | None) -> str:
        return tidy(html.unescape(_REFERENCE.sub(lambda found: _spelt(found, names), text or "")))

    lines = [spelt(entry.get("text"))]
    for extra in entry.get("attachments") or []:
        text = spelt(extra.get("text") or extra.get("fallback"))
        # A bot speaks through attachments. A shared message and a link's preview are someone else's.
        if any(map(extra.get, _PASSED_ON)):
            author = names.get(extra.get("author_id", "")) or next(
                filter(None, map(extra.get, _AUTHOR)), None
            )
            time = _time(extra, options) if extra.get("is_share") or extra.get("is_msg_unfurl") else None
            lines += forwarded(text, author, time.date() if time else None)
        else:
            lines.append(text)
    lines += [spelt(f"[{file['name']}]") for file in entry.get("files") or [] if file.get("name")]
    return "\n".join(lines).strip()


def _name(profile: Entry) -> str:
    return one_line(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")


def _spelt(reference: re.Match[str], names: dict[str, str]) -> str:
    sign, target, label = reference.groups()
    if sign:
        return ("#" if sign == "#" else "@") + (names.get(target) or label or target)
    return f"{label} ({target})" if label and label not in target else label or target
