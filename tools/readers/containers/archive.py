"""A zip file: a Slack export, a chat with its media, or any folder of files."""

import datetime as dt
import re
import zlib
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipInfo

from tools.messages import Text, joined
from tools.readers.characters import tidy
from tools.readers.chats.slack import read_slack_export, slack_files
from tools.readers.chats.whatsapp import chat_title
from tools.readers.chats.zoom import name_after_folder
from tools.readers.containers.attachments import attach, read_enclosed
from tools.readers.containers.zip_limits import open_package
from tools.readers.material import Material
from tools.readers.options import MAX_FILE_BYTES, MB, ReadOptions, Unreadable
from tools.readers.reading import SUFFIXES, suffix_of, unknown_formats

_UTF8_NAMES = 0x800
_SYSTEM_FILES = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_FILE_NAME_END = re.compile(r"\.[A-Za-z]\w{1,3}\b")


def read_zip(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    package = open_package(data)
    members = {_path(member): member for member in package.infolist() if not member.is_dir()}
    members = {path: member for path, member in members.items() if not _SYSTEM_FILES.search(path)}
    slack = {path: members.pop(path) for path in slack_files(members)}
    channels = read_slack_export(slack, lambda path: package.read(slack[path]), options)
    foreign = [path for path in members if suffix_of(path) not in SUFFIXES]
    unread = [unknown_formats(foreign)] if foreign else []
    found: dict[str, list[Material]] = {}
    for path, member in members.items():
        if suffix_of(path) not in SUFFIXES:
            continue
        if member.file_size > MAX_FILE_BYTES:
            megabytes = MAX_FILE_BYTES // MB
            unread.append(Text("{path} is larger than {megabytes} MB.", path=path, megabytes=megabytes))
            continue
        try:
            found[path] = read_enclosed(path, package.read(member), options, unread)
        except (BadZipFile, zlib.error, NotImplementedError):
            unread.append(Text("{path} could not be unpacked.", path=path))
    materials = [chat for chat in channels if chat.messages]
    materials += [material for inside in found.values() for material in inside]
    if not materials:
        nothing = Text("holds no file that can be read.")
        raise Unreadable(joined(" ", [nothing, *unread[:3]]))
    for path, inside in found.items():
        for chat in inside:
            if chat.messages and PurePosixPath(path).name == "_chat.txt":
                chat.title = chat_title(name) or chat.title
            elif chat.messages:
                name_after_folder(chat, PurePosixPath(path).parent.name or PurePosixPath(name).stem)
    _attach_what_is_named(found)
    next((material for material in materials if material.messages), materials[0]).unread += unread
    return materials


def _path(member: ZipInfo) -> str:
    """A member's name, decoded. macOS writes UTF-8 without saying so; Windows, what `zipfile` assumes."""
    raw = b"" if member.flag_bits & _UTF8_NAMES else member.filename.encode("cp437", "replace")
    as_utf8 = raw.decode(errors="replace")
    return tidy(as_utf8 if raw and "\ufffd" not in as_utf8 else member.filename).replace("\\", "/")


def _attach_what_is_named(found: dict[str, list[Material]]) -> None:
    """Attach each file to the WhatsApp or Telegram chat, exported beside it, whose message names it."""
    mentions: list[tuple[PurePosixPath, Material, str, dt.datetime | None]] = [
        (PurePosixPath(path), chat, message.text, message.time)
        for path, inside in found.items()
        for chat in inside
        if chat.key.startswith((f"{path}|whatsapp", f"{path}|telegram:"))
        for message in chat.messages
        if _FILE_NAME_END.search(message.text)
    ]
    for path, inside in found.items():
        file = PurePosixPath(path)
        for export, chat, text, sent in mentions:
            if file.name in text and file != export and file.is_relative_to(export.parent):
                attach(inside, chat, sent)
                break
