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

Entry = dict[str, Any]


def slack_files(paths: Collection[str]) -> list[str]:
    """Those that make up a Slack export, if they hold one."""
    days = list(filter(_DAY_FILE.search, paths))
    is_export = days and any(PurePosixPath(path).name in DIRECTORIES for path in paths)
    return [*filter(_LISTING.search, paths), *days] if is_export else []


def is_slack_directory(name: str, content: Any) -> bool:
    listed = isinstance(content, list) and all(isinstance(entry, dict) and "id" in entry for entry in content)
    return listed and name in DIRECTORIES


def is_slack_day(content: Any) -> bool:
    return isinstance(content, list) and all(isinstance(entry, dict) and "ts" in entry for entry in content)


def read_slack_export(
    paths: Collection[str], load: Callable[[str], bytes], options: ReadOptions
) -> list[Material]:
    def listed(name: str) -> list[Entry]:
        found = (path for path in paths if PurePosixPath(path).name == name)
        return [entry for path in found for entry in json.loads(text_of(load(path)))]

    names = {user["id"]: _name(user.get("profile", {})) or _name(user) for user in listed("users.json")}
    titles = {dm["id"]: ", ".join(names.get(who, who) for who in dm["members"]) for dm in listed("dms.json")}
    ids = {channel["name"]: channel["id"] for channel in listed("channels.json") + listed("groups.json")}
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
        )
        for channel, entries in channels.items()
    ]


def slack_messages(entries: list[Entry], names: dict[str, str], options: ReadOptions) -> list[Message]:
    names = {
        entry["user"]: _name(entry["user_profile"]) for entry in entries if "user_profile" in entry
    } | names
    messages = []
    for entry in sorted(entries, key=lambda entry: float(entry["ts"])):
        lines = [entry.get("text") or ""]
        lines += [extra.get("text") or extra.get("fallback", "") for extra in entry.get("attachments", [])]
        lines += [f"[{file['name']}]" for file in entry.get("files", []) if "name" in file]
        text = html.unescape(_REFERENCE.sub(lambda found: _spelt(found, names), "\n".join(lines)))
        if text.strip() and not _HOUSEKEEPING.fullmatch(entry.get("subtype", "")):
            speaker = names.get(entry.get("user", "")) or entry.get("username") or entry.get("user")
            time = options.local(dt.datetime.fromtimestamp(int(float(entry["ts"])), dt.UTC))
            messages.append(Message(speaker, tidy(text).strip(), str(entry["ts"]), time))
    return messages


def _name(profile: Entry) -> str:
    return one_line(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")


def _spelt(reference: re.Match[str], names: dict[str, str]) -> str:
    sign, target, label = reference.groups()
    if sign:
        return ("#" if sign == "#" else "@") + (names.get(target) or label or target)
    return f"{label} ({target})" if label and label not in target else label or target
