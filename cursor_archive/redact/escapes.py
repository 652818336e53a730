"""Readings of a text with its escapes undone, each able to point back into the original.

A secret hides behind JSON and Markdown backslashes, HTML entities, percent signs, colour codes and
invisible characters. Later stages undo or drop some of these, and a reader undoes the rest.
"""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from cursor_archive.redact.cues import find_cues, lines_at, places_of
from cursor_archive.redact.spans import SEPARATOR, Span, without_signals

_DEEPEST = 4
"""JSON in JSON in a table cell of a page, and one to spare."""

_CONTROLS = "".join(map(chr, [0, *range(3, 9), 11, 12, *range(14, 32), 127]))
_INVISIBLE = "\x9b\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_ESCAPE = re.compile(
    r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|\\e)\[[0-?]{0,64}[ -/]{0,4}[@-~]"
    r"|\x9b[0-?]{0,64}[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\x1b[ -/]{0,4}[0-~]"
    r"|(?:\\\\){2,64}|\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[nrt!-/:-@\[-`{-~])"
    r"|&(?:amp|lt|gt|quot|apos|nbsp|#[0-9]{2,6}|#[xX][0-9a-fA-F]{2,5});"
    r"|%[2-7][0-9a-fA-F]|%0[aAdD]|(?:%[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3})"
    rf"|[{_CONTROLS}{_INVISIBLE}]+"
)
_NOT_A_CONTROL = bytes(set(range(256)) - set(_CONTROLS.encode()))
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class Reading:
    text: str
    source: "Reading | None" = None
    _starts: list[int] = field(default_factory=list)
    """Where each piece of `text` begins."""
    _origins: list[tuple[int, int]] = field(default_factory=list)
    """Where the piece begins in the source, and where it ends if it is a decoded escape, else 0."""

    @cached_property
    def ascii(self) -> bytes:
        """One byte a character, so that offsets agree with the text's. Others become `?`."""
        return self.text.encode("ascii", "replace")

    @cached_property
    def cues(self) -> dict[str, list[int]]:
        return find_cues(self.ascii.lower())

    def in_original(self, span: Span) -> Span:
        if self.source is None:
            return span
        start, end = self._in_source(span.start)[0], self._in_source(span.end - 1)[1]
        return self.source.in_original(span._replace(start=start, end=end))

    def _in_source(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._starts, position) - 1
        start, end = self._origins[index]
        if end:
            return start, end
        start += position - self._starts[index]
        return start, start + 1


def readings(text: str) -> Iterator[Reading]:
    """The text itself, then its lines that hold escapes, with one more layer undone each time."""
    reading = Reading(text)
    for _ in range(_DEEPEST + 1):
        yield reading
        reading = _decoded(reading)
        if not reading.text:
            return


def unescape(value: str) -> str:
    for _ in range(_DEEPEST):
        value, count = _ESCAPE.subn(lambda escape: _meaning(escape[0]), value)
        if not count:
            break
    return value


def _decoded(source: Reading) -> Reading:
    text, reading = source.text, Reading("", source)
    pieces: list[str] = []
    length = 0

    def add(piece: str, start: int, end: int = 0) -> None:
        nonlocal length
        if piece:
            pieces.append(piece)
            reading._starts.append(length)
            reading._origins.append((start, end))
            length += len(piece)

    places = _places_of_escapes(source)
    for position, end in _runs_of_lines(text, places):
        for place in places[bisect_left(places, position) : bisect_left(places, end)]:
            if place >= position and (escape := _ESCAPE.match(text, place, end)):
                add(text[position:place], position)
                add(_meaning(escape[0]), *escape.span())
                position = escape.end()
        add(text[position:end], position)
        add(SEPARATOR, end - 1, end)
    reading.text = "".join(pieces)
    return reading


def _places_of_escapes(reading: Reading) -> list[int]:
    """Searching for each sign apart is many times faster than the pattern."""
    text = reading.text
    controls = set(reading.ascii.translate(None, _NOT_A_CONTROL).decode())
    signs = (*"\\&%", *controls, *("" if text.isascii() else _INVISIBLE))
    places = (place for sign in signs for place in places_of(text, sign))
    return sorted(place for place in places if text[place] not in "\\&%" or _ESCAPE.match(text, place))


def _runs_of_lines(text: str, places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for start, end in lines_at(text, places):
        if runs and start == runs[-1][1] + 1:
            runs[-1][1] = end
        else:
            runs.append([start, end])
    return runs


def _meaning(escape: str) -> str:
    if escape[0] == "&":
        return without_signals(html.unescape(escape))
    if escape[0] == "%":
        return unquote(escape)
    if escape[0] != "\\":
        return ""
    if escape[1] == "\\":
        return escape[::2]
    if len(escape) == 2:
        return _LETTERS.get(escape[1], escape[1])
    return "" if "[" in escape else without_signals(chr(int(escape[2:], 16)))
