"""Finds the few places where a rule could apply, since trying each rule everywhere is too slow."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

_LONGEST_LINE = 400
"""Of a longer line, a rule sees this much before its cue."""


def positions(lower: bytes, cues: Iterable[bytes]) -> list[int]:
    """Each cue is a pattern that begins with a literal, which `re` finds fastest when it is alone."""
    return sorted(found.start() for cue in cues for found in _compiled(cue).finditer(lower))


def line_start(text: str, position: int) -> int:
    earliest = max(0, position - _LONGEST_LINE)
    return max(earliest, text.rfind("\n", earliest, position) + 1)


def lines_at(text: str, places: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The lines that hold these places, each once."""
    end = 0
    for place in places:
        if place >= end:
            start = max(end, text.rfind("\n", end, place) + 1)
            end = text.find("\n", place)
            end = len(text) if end < 0 else end
            yield start, end


@cache
def _compiled(cue: bytes) -> re.Pattern[bytes]:
    return re.compile(cue)
