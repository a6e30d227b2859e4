"""RTF as it reads with its tracked changes accepted. The changes and the comments stand beside the text."""

import codecs
import datetime as dt
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from tools.readers.blocks.marks import Aside, tick
from tools.readers.blocks.paragraphs import HIDDEN, STRUCK, Item, Look, blocks_of, live_text, set_aside
from tools.readers.blocks.tick_boxes import BLANK, UNKNOWN
from tools.readers.characters import text_of
from tools.readers.documents.marked_document import marked_document
from tools.readers.images.embedded import EmbeddedObjects
from tools.readers.material import Material
from tools.readers.office.rtf_story import Story
from tools.readers.office.word_numbering import spell_number
from tools.readers.options import ReadOptions

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<bytes>(?:\\'[0-9a-fA-F]{2})++)"
    r"|\\(?P<sign>.)|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_BINARY = re.compile(rb"(?<!\\)\\bin(\d{1,10}) ?")
_SYMBOL = re.compile(r'\s*SYMBOL (\d{1,5}) \\f "([^"]+)"')

_MARGINS = {side + pages for side in ("header", "footer") for pages in ("", "l", "r", "f")}
_STORIES = {"footnote", "annotation", "shptxt", *_MARGINS}
# Groups whose text is not shown, but is needed, or which hold others that are.
_SETTINGS = {"fonttbl", "revtbl", "atnauthor", "atndate", "atnref", "atrfstart", "listtext", "pntext"}
_SETTINGS |= {"fldinst", "formfield", "ffl", "object", "objclass", "mmath"}
_SETTINGS |= {"shp", "shpgrp", "shpinst", "sp", "sv", "shppict", "pict"}
_SKIPPED = destinations | {"nonshppict"}
_FORMATS = {"strike", "striked", "v", "super", "f", "uc", "deleted", "revised"}
_FORMATS |= {"revauth", "revdttm", "revauthdel", "revdttmdel"}
_CHARACTERS = specialchars | {"nestcell": " ", "_": "-"}
_LAYOUT = {"par", "sect", "page", "pard", "intbl", "trowd", "clvmrg", "cellx", "cell", "row"}

_OF_A_COMMENT = ("atnref", "atnauthor", "atndate")
_CHECK_BOX, _DROP_DOWN, _AS_BY_DEFAULT = 1, 2, 25
_SYMBOL_CHARSET = 2
_LOWEST_RAISED_HALF_POINTS = 4
_DEEPEST_STORY = 100


def read_rtf(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    reader = _RtfParser()
    blocks = blocks_of(reader.read(text_of(_binary_as_hex(data))))
    return [reader.embedded.report(marked_document(name, blocks, options, reader.margins))]


def _binary_as_hex(data: bytes) -> bytes:
    """The file with its raw binary data in hex, since a picture's bytes may hold braces."""
    pieces, start = [], 0
    while found := _BINARY.search(data, start):
        end = found.end() + int(found[1])
        pieces += [data[start : found.start()], b" ", data[found.end() : end].hex().encode()]
        start = end
    return b"".join([*pieces, data[start:]])


@dataclass
class _Group:
    story: Story
    formats: dict[str, int] = field(default_factory=dict)
    opens: str = ""
    """The control word of the story or setting that this group opened, and that ends with it."""
    setting: str = ""
    is_skipped: bool = False
    is_margin: bool = False


class _RtfParser:
    def __init__(self) -> None:
        self.embedded = EmbeddedObjects()
        self.margins: list[Item] = []
        self._groups = [_Group(Story())]
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        """The text of the latest setting of each kind."""
        self._encodings: dict[int | None, str] = {None: "cp1252"}
        self._fonts: dict[int | None, str] = {}
        self._authors: dict[int | None, str] = {}
        self._field: dict[str, int] = {}
        self._choices: list[str] = []
        self._note_kind = self._first_half = ""
        self._notes: Counter[str] = Counter()
        self._stand_ins = 0
        """How many characters to skip: those that repeat a Unicode one for older programs."""
        self._is_optional = self._has_result = False

    def read(self, text: str) -> list[Item]:
        for token in _TOKEN.finditer(text):
            group = self._groups[-1]
            if token["brace"] == "{":
                self._groups.append(replace(group, opens=""))
            elif token["brace"] and len(self._groups) <= 2:
                break
            elif token["brace"]:
                self._close(self._groups.pop())
            elif not group.is_skipped and (token["text"] or token["bytes"]):
                self._write(self._decoded(token, group), group)
            elif not group.is_skipped:
                self._control(token["word"] or token["sign"].replace("\n", "par"), token["number"], group)
        while len(self._groups) > 1:
            self._close(self._groups.pop())
        return self._groups[0].story.end()

    def _decoded(self, token: re.Match[str], group: _Group) -> str:
        if token["text"]:
            text = token["text"].replace("\n", "")
        else:
            encoding = self._encodings.get(group.formats.get("f")) or self._encodings[None]
            text = bytes.fromhex(token["bytes"].replace("\\'", "")).decode(encoding, "replace")
        kept, self._stand_ins = text[self._stand_ins :], max(self._stand_ins - len(text), 0)
        return kept

    def _write(self, text: str, group: _Group) -> None:
        if group.setting == "fonttbl" and text.strip(" ;"):
            self._fonts[group.formats.get("f")] = text.strip(" ;")
        elif group.setting:
            self._texts[group.setting].append(text)
        elif text:
            group.story.paragraph.add(text, self._look(group))

    def _look(self, group: _Group) -> Look:
        on = group.formats.get
        look = Look(None, bool(on("super")), self._fonts.get(on("f"), ""))
        if on("deleted"):
            return look.marked(
                Aside("deleted", "", self._authors.get(on("revauthdel")), _day(on("revdttmdel")))
            )
        if on("revised"):
            look = look.marked(Aside("inserted", "", self._authors.get(on("revauth")), _day(on("revdttm"))))
        return look.marked(HIDDEN if on("v") else STRUCK if on("strike") or on("striked") else None)

    def _control(self, word: str, written: str | None, group: _Group) -> None:
        number = int(written or 1)
        is_optional, self._is_optional, self._stand_ins = self._is_optional, word == "*", 0
        if word in _STORIES or word in _SETTINGS or word == "result":
            self._open(word, group)
        elif is_optional or word in _SKIPPED or (word == "fldrslt" and self._has_result):
            group.is_skipped = True
        elif word in _LAYOUT:
            group.story.lay_out(word, number)
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word], group)
        elif word == "u":
            self._unicode(chr(number % 0x10000), group)
        elif word in _FORMATS:
            group.formats = group.formats | {word: number}
        elif word in ("up", "sub", "nosupersub"):
            is_raised = word == "up" and (written is None or number >= _LOWEST_RAISED_HALF_POINTS)
            group.formats = group.formats | {"super": is_raised}
        elif word == "plain":
            group.formats = {"uc": group.formats.get("uc", 1)}
        else:
            self._remember(word, number, group)

    def _unicode(self, character: str, group: _Group) -> None:
        """Write a Unicode character, joining the two surrogate halves in which RTF spells an emoji."""
        if "\ud800" <= character < "\udc00":
            self._first_half = character
        else:
            whole = (
                (self._first_half + character).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            )
            self._first_half = ""
            self._write(whole, group)
        self._stand_ins = max(group.formats.get("uc", 1), 0)

    def _remember(self, word: str, number: int, group: _Group) -> None:
        if word in ("ansicpg", "fcharset"):
            named = {_SYMBOL_CHARSET: "latin-1", **charset_map}.get(number, "")
            with suppress(LookupError):
                encoding = codecs.lookup(f"cp{number}" if word == "ansicpg" else named).name
                self._encodings[None if word == "ansicpg" else group.formats.get("f", -1)] = encoding
        elif word == "field":
            self._field, self._choices, self._has_result = {}, [], False
        elif word in ("fftype", "ffres", "ffdefres"):
            self._field[word] = number
        elif word == "chftn":
            self._note_kind = self._note_kind or "decimal"
        elif word == "ftnalt":
            self._note_kind = self._note_kind and "lowerRoman"

    def _open(self, word: str, group: _Group) -> None:
        if group.opens or group is self._groups[0] or len(self._groups) > _DEEPEST_STORY:
            return
        group.opens, group.setting = word, word if word in _SETTINGS else ""
        self._texts[word] = []
        if word in _STORIES:
            group.story, group.formats = Story(), {"uc": group.formats.get("uc", 1)}
            group.is_margin |= word in _MARGINS

    def _close(self, group: _Group) -> None:
        self._stand_ins = 0
        if not group.opens:
            return
        story, look = self._groups[-1].story, self._look(self._groups[-1])
        items = group.story.end() if group.opens in _STORIES else []
        text = "".join(self._texts[group.opens]).strip()
        match group.opens:
            case "footnote":
                self._notes[self._note_kind] += 1
                number = self._note_kind and spell_number(self._notes[self._note_kind], self._note_kind)
                story.paragraph.note(number, list(set_aside(items, look)), look)
                self._note_kind = ""
            case "atrfstart":
                story.paragraph.open_comment(text)
            case "annotation":
                key, author, stamp = ("".join(self._texts.pop(name, [])).strip() for name in _OF_A_COMMENT)
                day = _day(int(stamp)) if re.fullmatch(r"-?\d{1,10}", stamp) else None
                story.paragraph.comment(key, Aside("comment", live_text(items), author, day))
            case "shptxt":
                story.add(list(set_aside(items, look)))
            case "pict" if not group.is_margin:
                digits = re.sub("[^0-9a-fA-F]+", "", text)
                if shown := self.embedded.picture(bytes.fromhex(digits[len(digits) % 2 :])):
                    story.add(list(set_aside(shown, look)))
            case "object":
                self.embedded.skip("".join(self._texts.pop("objclass", ["object"])))
            case "mmath":
                self.embedded.skip("Math")
            case "listtext" | "pntext":
                story.paragraph.label = f"{text} " if len(text) > 1 or text.isdigit() else "- "
            case "revtbl":
                self._authors = dict(enumerate(map(str.strip, text.split(";"))))
            case "ffl":
                self._choices.append(text)
            case "fldinst":
                self._show_field(text, story, look)
            case margin if margin in _MARGINS:
                self.margins += items

    def _show_field(self, instruction: str, story: Story, look: Look) -> None:
        """Write a field's tick, choice or symbol from its settings, as its result seldom has them."""
        kind, result = self._field.get("fftype"), self._field.get("ffres", _AS_BY_DEFAULT)
        result = self._field.get("ffdefres", 0) if result == _AS_BY_DEFAULT else result
        if symbol := _SYMBOL.match(instruction):
            story.paragraph.add(chr(int(symbol[1])), look._replace(font=symbol[2]))
        elif kind == _CHECK_BOX:
            story.paragraph.add(f" {tick(bool(result))} ", look)
        elif kind == _DROP_DOWN:
            story.paragraph.add("".join(self._choices[result : result + 1]) or BLANK, look)
        elif instruction == "FORMCHECKBOX":
            story.paragraph.add(f" {UNKNOWN} ", look)
        self._has_result = bool(symbol) or kind in (_CHECK_BOX, _DROP_DOWN)


def _day(stamp: int | None) -> dt.date | None:
    """The day of an RTF timestamp, which is packed into 32 bits."""
    with suppress(ValueError):
        return dt.date(1900 + (stamp >> 20 & 511), stamp >> 16 & 15, stamp >> 11 & 31) if stamp else None
    return None
