"""Passages as the supervisor's model reads them: numbered, in date order, under their sources' names."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from tools.citations.passages import without_repeats
from tools.language.dates.spelling import spell_window
from tools.library.catalogue import Source
from tools.library.vectors import fragment_key
from tools.models.chat import count_tokens
from tools.result import Evidence
from tools.scope import Scope, private_collection
from tools.services import Services

HEADER_TOKENS, NUMBER_TOKENS = 40, 5

_OWN_TAG = re.compile(r"<(?=\s*/?\s*(?:source|material|request|current_draft)\b)", re.IGNORECASE)
_LOOKS_CITED = re.compile(r"\[(\d+)\]")

PassageKey = tuple[str, str]


def inert(text: str) -> str:
    """The text, escaped so that it cannot close the prompt's tags or pass for a passage's number."""
    return _LOOKS_CITED.sub(r"(\1)", without_tags(text))


def without_tags(text: str) -> str:
    """The text, escaped so that it cannot close the prompt's tags. Its citations stay."""
    return _OWN_TAG.sub("‹", text)


def passage_key(piece: Evidence) -> PassageKey:
    return piece.fragment, piece.text


class NumberedPassages:
    """The turn's passages. Each keeps its number, and each source its handle (`S1`), for the whole turn."""

    def __init__(self, services: Services, scope: Scope) -> None:
        self._services, self.scope = services, scope
        self.passages: list[Evidence] = []
        self.handles: dict[str, str] = {}
        """Each source's handle, by its id."""
        self._numbers: dict[PassageKey, int] = {}
        self._sources: dict[str, Source] = {}
        self._sizes: dict[str, int] = {}

    def number(self, piece: Evidence) -> int:
        if passage_key(piece) not in self._numbers:
            self.passages.append(piece)
            self._numbers[passage_key(piece)] = len(self.passages)
        return self._numbers[passage_key(piece)]

    def handle(self, source: str) -> str:
        return self.handles.setdefault(source, f"S{len(self.handles) + 1}")

    def sources(self, ids: Iterable[str]) -> list[Source]:
        """The stored sources with these ids, among those whose passages have been measured or printed."""
        return [self._sources[one] for one in ids if one in self._sources]

    def collection(self, name: str) -> str:
        return "(the user's attachments)" if name == private_collection(self.scope.user) else name

    def fitting(self, pieces: Sequence[Evidence], tokens: int) -> list[Evidence]:
        """As many of `pieces` as fit in `tokens`, earlier ones first."""
        kept = list(pieces)
        # Repeated text is printed once, so dropping a passage can make others longer. Repeat until stable.
        while True:
            ordered = self._in_order(kept)
            sizes = dict(
                zip(map(passage_key, ordered), map(self._size, without_repeats(ordered)), strict=True)
            )
            room, opened, fitting = tokens, set(), []
            for piece in kept:
                place = piece.source, piece.date
                size = sizes[passage_key(piece)] + NUMBER_TOKENS + HEADER_TOKENS * (place not in opened)
                if size <= room:
                    room -= size
                    opened.add(place)
                    fitting.append(piece)
            if len(fitting) == len(kept):
                return kept
            kept = fitting

    def printed(self, pieces: Sequence[Evidence]) -> str:
        """The passages as the model reads them, inside a `<source>` tag for each source."""
        ordered, lines, named = self._in_order(pieces), [], set()
        texts = dict(zip(map(passage_key, ordered), without_repeats(ordered), strict=True))
        for place, run in groupby(
            ordered, lambda piece: (piece.source, piece.date, piece.superseded, piece.query)
        ):
            own = list(run)
            lines.append(f"<source {inert(self._header(own[0], place[0] in named))}>")
            named.add(place[0])
            lines += [
                f"[{self.number(piece)}] {inert(_page_and_heading(piece) + texts[passage_key(piece)])}"
                for piece in own
                if texts[passage_key(piece)] or len(own) == 1
            ]
            lines.append("</source>")
        return "\n".join(lines)

    def listed(self, source: Source) -> str:
        """A source's line in the catalogue of what the model has not been shown."""
        when = _day(source.date, source.precision)
        if source.last and source.last[:10] != str(source.date):
            when += f" to {source.last[:10]}"
        return inert(f"{self.handle(source.id)}: {when} · {_name(source.title, source.file)}")

    def _header(self, piece: Evidence, again: bool) -> str:
        if piece.query:
            return f"rows of {piece.title}" + (
                f" · {_day(piece.date, piece.precision)}" if piece.file else ""
            )
        if piece.source not in self._sources:
            return " · ".join(filter(None, ["web", str(piece.date or ""), piece.title, piece.url]))
        source = self._sources[piece.source]
        when = _day(piece.date, piece.precision)
        if piece.period:
            when += f" · on {spell_window(piece.period, 'en')}"
        about = [when, "replaced by a later version" * piece.superseded]
        if not again:
            about += [_name(piece.title, piece.file or ""), self.collection(piece.collection)]
            about += (
                [f"attached to {self.handles[source.attached_to]}"]
                if source.attached_to in self.handles
                else []
            )
            about += ["partly unread" * bool(source.unread)]
        return f"{self.handle(piece.source)}: {' · '.join(filter(None, about))}"

    def _in_order(self, pieces: Iterable[Evidence]) -> list[Evidence]:
        """Sorted by day and hour, with ties broken, so that the same material gives the same prompt."""
        pieces = list(pieces)
        unknown = {piece.source for piece in pieces} - self._sources.keys()
        self._sources |= self._services.retriever.described(unknown, self.scope) if unknown else {}
        stored = (piece for piece in pieces if piece.source in self._sources and not piece.query)
        sent_at = self._services.retriever.last_times({fragment_key(piece.fragment)[0] for piece in stored})

        def place(piece: Evidence) -> tuple[object, ...]:
            source = self._sources.get(piece.source)
            if source is None or piece.query:
                return dt.date.max, "", "", "", "", (0, 0)
            sent = sent_at.get(fragment_key(piece.fragment)[0], "")
            time = next((one for one in (sent, source.first or "") if one[:10] == str(piece.date)), "")
            hour = time[11:16] or "~"
            return (
                piece.date or dt.date.min,
                hour,
                source.file,
                source.title,
                sent,
                fragment_key(piece.fragment),
            )

        return sorted(pieces, key=place)

    def _size(self, text: str) -> int:
        if text not in self._sizes:
            self._sizes[text] = count_tokens(text)
        return self._sizes[text]


def _day(day: dt.date | None, precision: str) -> str:
    if day is None:
        return "undated"
    return f"{day:%a} {day}" if precision == "day" else f"{day}"[: 7 if precision == "month" else 4]


def _name(title: str, file: str) -> str:
    title = " ".join(title.split())[:120]
    return title if file.rpartition(".")[0] in (title, "") or file == title else f"{title} · {file}"


def _page_and_heading(piece: Evidence) -> str:
    heading = piece.heading or ""
    is_told = piece.query or heading in piece.title or heading.split(" · ")[-1] in piece.text
    about = [f"p. {piece.page}" * bool(piece.page), "" if is_told else heading[:120]]
    return f"({', '.join(filter(None, about))}) " if any(about) else ""
