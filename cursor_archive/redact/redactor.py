"""Scans all the strings of a session as one text, and puts markers in place of what is found."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, TypeVar

from cursor_archive.errors import RedactionError
from cursor_archive.options import Options
from cursor_archive.redact.assignments import spans_of_value
from cursor_archive.redact.names import classify
from cursor_archive.redact.scan import scan
from cursor_archive.redact.secret_files import Region, find_in_region
from cursor_archive.redact.settings import Settings
from cursor_archive.redact.spans import SEPARATOR, Span, apply, hide_markers, settle, without_signals
from cursor_archive.redact.values import Form
from cursor_archive.redact.walk import ANYWHERE, Place, map_strings

Value = TypeVar("Value")

_MOST_ROUNDS = 5


class Finding(NamedTuple):
    line: int
    kind: str


class Redactor:
    def __init__(self, options: Options) -> None:
        self._settings = Settings.of(options) if options.redact else None

    @property
    def digest(self) -> str:
        """Changes when the rules or the settings do."""
        return self._settings.digest if self._settings else "off"

    def redact(self, value: Value) -> tuple[Value, Counter[str]]:
        """A session, a text or any structure of texts, and how much of each kind was taken out."""
        strings: dict[tuple[str, Place], str] = {}
        map_strings(value, lambda text, place: strings.setdefault((text, place), text))
        places, counts = list(strings), Counter[str]()
        for index, spans in self._spans_by_text(places).items():
            strings[places[index]] = apply(places[index][0], spans)
            counts.update(span.kind for span in spans)
        return (map_strings(value, lambda text, place: strings[text, place]) if counts else value), counts

    def scrub(self, value: Value) -> tuple[Value, Counter[str]]:
        """Redact until a scan finds nothing, since a marker can change how its neighbours read."""
        counts = Counter[str]()
        for _ in range(_MOST_ROUNDS):
            value, found = self.redact(value)
            if not found:
                return value, counts
            counts += found
        raise RedactionError("the secret scanner keeps finding more, so the text is not written")

    def findings(self, text: str) -> list[Finding]:
        found, line, position = [], 1, 0
        for span in self._spans_by_text([(text, ANYWHERE)]).get(0, ()):
            line += text.count("\n", position, span.start)
            position = span.start
            found.append(Finding(line, span.kind))
        return list(dict.fromkeys(found))

    def without_words(self, name: str) -> str:
        """A file's or folder's name, less what the config lists. No other rule is meant for names."""
        return apply(name, settle(self._settings.find(name), name)) if self._settings else name

    def _spans_by_text(self, texts: list[tuple[str, Place]]) -> dict[int, list[Span]]:
        if self._settings is None:
            return {}
        starts = list(accumulate((len(text) + len(SEPARATOR) for text, _ in texts), initial=0))
        whole = hide_markers(SEPARATOR.join(without_signals(text) for text, _ in texts))
        try:
            known = [
                span
                for (text, place), start in zip(texts, starts, strict=False)
                if place is not ANYWHERE
                for span in _known_by_place(whole, start, start + len(text), place)
            ]
            spans = scan(whole, self._settings, known)
        except Exception as error:
            # Its message could quote what it failed on.
            raise RedactionError(f"the secret scanner failed ({type(error).__name__})") from None
        by_text: dict[int, list[Span]] = {}
        for span in spans:
            index = bisect_right(starts, span.start) - 1
            moved = span._replace(start=span.start - starts[index], end=span.end - starts[index])
            by_text.setdefault(index, []).append(moved)
        return by_text


def _known_by_place(text: str, start: int, end: int, place: Place) -> Iterator[Span]:
    if place.name and (name := classify(place.name)):
        yield from spans_of_value(text, start, end, name, Form.LITERAL)
    if place.secrecy:
        yield from find_in_region(text, Region(start, end, place.secrecy))
