"""Readings of a text with its escapes undone, each able to point back into the original.

A secret hides behind JSON and Markdown backslashes, HTML entities, percent signs, colour codes and
invisible characters. Later stages undo or drop some of these, and a reader undoes the rest.
"""

import html
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from io import StringIO
from urllib.parse import unquote

from cursor_archive.redact.text.cues import find_cues, find_shapes, places_of
from cursor_archive.redact.text.spans import SEPARATOR, Span, without_signals

_DEEPEST = 4
"""Layers of escapes to undo. JSON inside JSON in a table cell has three."""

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
_BACKSLASH = ord("\\")
_SIGNS = f"&%{_CONTROLS}".encode()
_SIGNS_AS_BACKSLASH = bytes.maketrans(_SIGNS, b"\\" * len(_SIGNS))
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class Layer:
    text: str
    source: "Layer | None" = None
    _starts: "array[int]" = field(default_factory=lambda: array("I"))
    """Where each piece of `text` begins."""
    _origins: "array[int]" = field(default_factory=lambda: array("I"))
    """Two for each piece: where it begins in the source, and where it ends if it is an escape, else 0."""

    @cached_property
    def ascii(self) -> bytes:
        """One byte a character, so that offsets agree with the text's. Others become `?`."""
        return self.text.encode("ascii", "replace")

    @cached_property
    def cues(self) -> dict[str, list[int]]:
        return find_cues(self.ascii)

    @cached_property
    def shapes(self) -> dict[str, list[int]]:
        return find_shapes(self.ascii)

    def in_original(self, span: Span) -> Span:
        if self.source is None:
            return span
        start, end = self._in_source(span.start)[0], self._in_source(span.end - 1)[1]
        return self.source.in_original(span._replace(start=start, end=end))

    def _in_source(self, position: int) -> tuple[int, int]:
        index = bisect_right(self._starts, position) - 1
        start, end = self._origins[2 * index : 2 * index + 2]
        if end:
            return start, end
        start += position - self._starts[index]
        return start, start + 1


def layers_of(text: str) -> Iterator[Layer]:
    """The text itself, then its lines that hold escapes, with one more layer undone each time."""
    layer = Layer(text)
    for _ in range(_DEEPEST + 1):
        yield layer
        layer = _decoded(layer)
        if not layer.text:
            return


def unescape(value: str) -> str:
    for _ in range(_DEEPEST):
        value, count = _ESCAPE.subn(lambda escape: _meaning(escape[0]), value)
        if not count:
            break
    return value


def _decoded(source: Layer) -> Layer:
    text, layer = source.text, Layer("", source)
    pieces, starts, origins = StringIO(newline=""), layer._starts, layer._origins
    escapes = _escapes(source)
    escape = next(escapes, None)
    while escape:
        position = end = text.rfind("\n", 0, escape.start()) + 1
        # One run of lines goes on for as long as each line has an escape.
        while escape and (escape.start() < end or text.find("\n", end + 1, escape.start()) < 0):
            start, stop = escape.span()
            length = pieces.tell()
            starts.extend((length, length + start - position))
            origins.extend((position, 0, start, stop))
            pieces.write(text[position:start] + _meaning(escape[0]))
            position, escape = stop, next(escapes, None)
            end = end if stop <= end else _line_end(text, stop)
        starts.extend((pieces.tell(), pieces.tell() + end - position))
        origins.extend((position, 0, end - 1, end))
        pieces.write(text[position:end] + SEPARATOR)
    layer.text = pieces.getvalue()
    return layer


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _escapes(layer: Layer) -> Iterator[re.Match[str]]:
    """Searching for the signs as bytes is many times faster than the pattern."""
    text, signs = layer.text, bytearray(layer.ascii.translate(_SIGNS_AS_BACKSLASH))
    for sign in "" if text.isascii() else _INVISIBLE:
        for place in places_of(text, sign):
            signs[place] = _BACKSLASH
    position = 0
    while (place := signs.find(_BACKSLASH, position)) >= 0:
        if escape := _ESCAPE.match(text, place):
            yield escape
        position = escape.end() if escape else place + 1


@lru_cache(maxsize=1024)
def _meaning(escape: str) -> str:
    if escape[0] == "&":
        return without_signals(html.unescape(escape))
    if escape[0] == "%":
        return chr(int(escape[1:], 16)) if len(escape) == 3 else unquote(escape)
    if escape[0] != "\\":
        return ""
    if escape[1] == "\\":
        return escape[::2]
    if len(escape) == 2:
        return _LETTERS.get(escape[1], escape[1])
    return "" if "[" in escape else without_signals(chr(int(escape[2:], 16)))
