"""Runs every rule over a text."""

from collections.abc import Iterable, Iterator

from cursor_archive.redact.assignments import NAME_CUES, find_assigned
from cursor_archive.redact.cues import positions
from cursor_archive.redact.escapes import Reading, readings, unescape
from cursor_archive.redact.identity import find_addresses, find_homes, find_own_home, find_slugs
from cursor_archive.redact.phrases import find_in_phrases
from cursor_archive.redact.private_keys import find_private_keys
from cursor_archive.redact.secret_files import find_in_region, regions_in
from cursor_archive.redact.sentences import find_told_in_chinese
from cursor_archive.redact.settings import Settings
from cursor_archive.redact.spans import FILLER, Span, settle
from cursor_archive.redact.spread import SHORTEST, find_again
from cursor_archive.redact.vendors import find_tokens

_LONGEST_SPREAD = 4000


def scan(text: str, settings: Settings, known: Iterable[Span] = ()) -> list[Span]:
    """What to take out of a text whose markers are hidden. `known` is what its surroundings gave away."""
    spans = [*known, *(span for region in regions_in(text) for span in find_in_region(text, region))]
    layers = list(readings(text))
    people: set[str] = set()
    for reading in layers:
        spans += map(reading.in_original, _find(reading, settings, people))
    spans += [reading.in_original(span) for reading in layers for span in find_slugs(reading, people)]
    spans = [span for span in spans if not settings.allows(text[span.start : span.end])]
    if credentials := _credentials(text, spans):
        spans += [
            reading.in_original(span) for reading in layers for span in find_again(reading.text, credentials)
        ]
    return list(settle(spans, text))


def _find(reading: Reading, settings: Settings, people: set[str]) -> Iterator[Span]:
    yield from find_tokens(reading)
    yield from find_private_keys(reading)
    yield from find_assigned(reading, positions(reading.lower, NAME_CUES))
    yield from find_in_phrases(reading)
    yield from find_told_in_chinese(reading.text)
    yield from find_homes(reading, people)
    yield from find_own_home(reading, settings.home)
    yield from find_addresses(reading)
    yield from settings.find(reading.text)


def _credentials(text: str, spans: list[Span]) -> dict[str, str]:
    """The kind of each, in the spellings in which it could stand elsewhere."""
    found: dict[str, str] = {}
    for span in spans:
        if span.spreads and span.end - span.start <= _LONGEST_SPREAD:
            value = text[span.start : span.end].strip()
            for spelling in (value, unescape(value), value.rstrip("!?")):
                if len(spelling) >= SHORTEST and FILLER not in spelling:
                    found.setdefault(spelling, span.kind)
    return found
