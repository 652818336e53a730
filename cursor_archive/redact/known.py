"""Values that a page shows to have been taken out, though no rule may find them today."""

import string
from collections.abc import Callable, Iterable, Iterator, Mapping

from cursor_archive.redact.escapes import unescape
from cursor_archive.redact.settings import Settings
from cursor_archive.redact.shapes import is_generated
from cursor_archive.redact.spans import BY_HAND, HOME, Span, hide_markers
from cursor_archive.redact.spread import SHORTEST, find_again
from cursor_archive.redact.values import spreads

_WORD = "word"
_SHORTEST_NAME = 4
_AROUND_A_VALUE = string.punctuation + string.whitespace


def spreading(
    taken_out: Mapping[str, str], page: Iterable[str], allows: Callable[[str], bool]
) -> dict[str, str]:
    """Those that go from new messages too. One that still stands on the page went only from its place."""
    kinds = {
        spelling: kind
        for value, kind in taken_out.items()
        if not allows(value)
        for spelling in _spellings(value, kind)
        if _is_telling(spelling, kind) and not allows(spelling)
    }
    for text in page if kinds else ():
        plain = hide_markers(unescape(text))
        standing = {span.kind for span in _find_exactly(plain, {value: value for value in kinds})}
        standing |= {word for word in _words(kinds) if any(_find_words(plain, (word,)))}
        kinds = {value: kind for value, kind in kinds.items() if value not in standing}
    return kinds


def find_known(text: str, kinds: Mapping[str, str]) -> Iterator[Span]:
    yield from _find_words(text, _words(kinds))
    yield from _find_exactly(text, kinds)


def _words(kinds: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(value for value, kind in kinds.items() if kind == _WORD)


def _find_words(text: str, words: tuple[str, ...]) -> Iterator[Span]:
    """As the config's are found: in any case, and inside longer names."""
    return Settings(words=words, patterns=(), allowed=(), home="").find(text)


def _find_exactly(text: str, kinds: Mapping[str, str]) -> Iterator[Span]:
    yield from find_again(text, {value: kind for value, kind in kinds.items() if len(value) >= SHORTEST})
    for value in (value for value in kinds if len(value) < SHORTEST):
        yield from find_again(text, {value: kinds[value]})


def _spellings(value: str, kind: str) -> set[str]:
    plain = unescape(value)
    if kind == HOME:
        return {plain}
    if kind != BY_HAND:
        return {value, plain, plain.strip(_AROUND_A_VALUE)}
    words = (word.strip(_AROUND_A_VALUE) for word in plain.replace("=", " ").split())
    return {plain.strip(_AROUND_A_VALUE), *filter(is_generated, words)}


def _is_telling(value: str, kind: str) -> bool:
    """Too short or too common a value would take out text that only looks the same."""
    if kind in (_WORD, "custom"):
        return len(value) > 1
    if kind == BY_HAND and not value.islower() and len(value) >= _SHORTEST_NAME:
        return True
    return len(value) >= SHORTEST and (kind in (BY_HAND, HOME) or spreads(value))
