"""Runs every rule over the texts of one session."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from cursor_archive.redact.assignments import find_assigned
from cursor_archive.redact.escapes import Reading, unescape
from cursor_archive.redact.identity import find_addresses, find_homes, find_own_home, find_slugs
from cursor_archive.redact.nearby import find_nearby
from cursor_archive.redact.phrases import find_in_phrases
from cursor_archive.redact.private_keys import find_private_keys
from cursor_archive.redact.secret_files import find_in_region, regions_in
from cursor_archive.redact.sentences import chinese_words_in, find_told_in_chinese
from cursor_archive.redact.settings import Settings
from cursor_archive.redact.shapes import is_generated
from cursor_archive.redact.spans import FILLER, Span
from cursor_archive.redact.spread import SHORTEST, find_again
from cursor_archive.redact.vendors import find_tokens

_LONGEST_SPREAD = 4000


@dataclass(slots=True)
class Scan:
    """Every text gets a first look, and only then a second, for what the others gave away.

    A text comes as its readings, the first of which is the text itself with its markers hidden.
    """

    settings: Settings
    credentials: dict[str, str]
    """The kind of each that was found, in the spellings in which it could stand elsewhere."""
    _people: set[str] = field(default_factory=set)

    def first_look(self, layers: list[Reading], known: Iterable[Span]) -> list[Span]:
        text = layers[0].text
        spans = [*known, *(span for region in regions_in(layers[0]) for span in find_in_region(text, region))]
        spans += [reading.in_original(span) for reading in layers for span in self._find(reading)]
        spans = self._not_allowed(spans, text)
        for span in spans:
            if span.spreads and span.end - span.start <= _LONGEST_SPREAD:
                self._learn(text[span.start : span.end].strip(), span.kind)
        return spans

    def second_look(self, layers: list[Reading]) -> list[Span]:
        spans = [
            reading.in_original(span)
            for reading in layers
            for span in (*find_slugs(reading, self._people), *find_again(reading.text, self.credentials))
        ]
        return self._not_allowed(spans, layers[0].text)

    def _find(self, reading: Reading) -> Iterator[Span]:
        yield from find_tokens(reading)
        yield from find_private_keys(reading)
        yield from find_assigned(reading)
        yield from find_in_phrases(reading)
        chinese = chinese_words_in(reading.text)
        yield from find_told_in_chinese(reading.text, chinese)
        yield from find_nearby(reading, [word.start() for word in chinese])
        yield from find_homes(reading, self._people)
        yield from find_own_home(reading, self.settings.home)
        yield from find_addresses(reading)
        yield from self.settings.find(reading.text)

    def _not_allowed(self, spans: list[Span], text: str) -> list[Span]:
        return [span for span in spans if not self.settings.allows(text[span.start : span.end])]

    def _learn(self, credential: str, kind: str) -> None:
        # `neo4j/…` is a name and a password.
        pieces = filter(is_generated, credential.split("/")) if credential.count("/") == 1 else ()
        for spelling in (credential, unescape(credential), credential.rstrip("!?"), *pieces):
            if len(spelling) >= SHORTEST and FILLER not in spelling:
                self.credentials.setdefault(spelling, kind)
