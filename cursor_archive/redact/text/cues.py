"""Finds the few places where a rule could apply, since trying each rule everywhere is too slow."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, lru_cache

import hyperscan

from cursor_archive.redact.vocabulary import cues

_LONGEST_LINE = 400
"""A rule sees at most this many characters of a line before its cue."""
_FEW = 16
_LITTLE_TO_SEARCH = 20_000_000
"""For so few values, or so many characters in all, searching for each is quicker than compiling them."""
_BEGINNING = 8

# Any three characters of plain text become four of these in Base64, which few words happen to be.
_FOUR = "[CDI-Za-f][ACDEFGHQSTUVWXgijklmnwyz0-3][ABEFIJMNQRUVYZcdghklopstwx014589][A-Za-z0-9+/]"
_IN_A_WORD = r"\w+/!@#$%^&*~-"
_MIXED = "[a-z][0-9]+[A-Z]|[A-Z][0-9]+[a-z]|[0-9][a-z]+[A-Z]|[0-9][A-Z][A-Z]+[a-z]|[a-z][A-Z]+[0-9]+[A-Z]"
_SHAPES = {
    "base64": rf"[^A-Za-z0-9+/](?:{_FOUR}){{3}}[\s\S]",
    "mixed": f"(?:{_MIXED})[{_IN_A_WORD}]*[^{_IN_A_WORD}]",
    "chosen": f"[a-z][_-]?[0-9][0-9]+[!#*@$][^{_IN_A_WORD}]",
}


def find_cues(text: bytes) -> dict[str, list[int]]:
    """Where cues stand, in any case, by the name of their rules. It takes one pass."""
    listed, found = cues(), defaultdict[str, list[int]](list)
    for index, ends in _ends(_database(), text).items():
        cue, name = listed[index]
        found[name] += [end - len(cue) for end in ends]
    for places in found.values():
        places.sort()
    return found


def find_shapes(text: bytes) -> dict[str, list[int]]:
    """Where each of `_SHAPES` ends, by its name. It takes one pass."""
    names, found = list(_SHAPES), defaultdict[str, list[int]](list)
    # The spaces stand for the text's ends, and the last character of a shape is not a part of it.
    for index, ends in _ends(_shapes(), b" %s " % text).items():
        found[names[index]] += [end - 2 for end in ends]
    return found


def places_of(text: str, wanted: str) -> Iterator[int]:
    place = text.find(wanted)
    while place >= 0:
        yield place
        place = text.find(wanted, place + len(wanted))


def places_of_any(text: str, wanted: Collection[str]) -> Iterator[tuple[int, str]]:
    """Where each of the values stands, in one pass if they are many."""
    if len(wanted) <= _FEW or len(wanted) * len(text) <= _LITTLE_TO_SEARCH:
        yield from ((place, value) for value in wanted for place in places_of(text, value))
        return
    lengths = defaultdict(set)
    for value in wanted:
        lengths[_narrow(value[:_BEGINNING])].add(len(value))
    for beginning, ends in ends_of_literals(tuple(lengths), _narrow(text)).items():
        for place in (end - len(beginning) for end in ends):
            values = {text[place : place + length] for length in lengths[beginning]}
            yield from ((place, value) for value in values if value in wanted)


def ends_of_literals(literals: tuple[bytes, ...], data: bytes) -> Mapping[bytes, Iterable[int]]:
    """Where each ends. None may hold a NUL."""
    return {literals[index]: ends for index, ends in _ends(_literals(literals), data).items()}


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


def _narrow(text: str) -> bytes:
    """One byte a character, and no NUL, at which Hyperscan would end a literal."""
    return text.encode("ascii", "replace").replace(b"\0", b"?")


def _ends(database: hyperscan.Database, data: bytes) -> Mapping[int, Iterable[int]]:
    """Where the matches end, by the number of their pattern."""
    found: dict[int, array[int]] = defaultdict(lambda: array("I"))
    scratch = hyperscan.Scratch(database)  # Threads cannot share one.
    database.scan(data, lambda index, _start, end, _flags, _: found[index].append(end), scratch=scratch)
    return found


@cache
def _database() -> hyperscan.Database:
    return _literals(tuple(cue.encode() for cue, _ in cues()), hyperscan.HS_FLAG_CASELESS)


@lru_cache(maxsize=4)
def _literals(literals: tuple[bytes, ...], flags: int = 0) -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile(literals, ids=list(range(len(literals))), flags=flags, literal=True)
    return database


@cache
def _shapes() -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile([shape.encode() for shape in _SHAPES.values()], ids=list(range(len(_SHAPES))))
    return database
