"""Reads what was taken out of a page off its markers, set beside the store's text, and takes it out again."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cursor_archive.archive.letters import letters
from cursor_archive.archive.merge.words import (
    BLANK,
    MARKER,
    Stretch,
    head_and_body,
    is_bare_note,
    is_much_like,
    plain,
    stretches,
)
from cursor_archive.redact.spans import HOME

_ALIKE = str.maketrans("'_", '"*')
"""Formatters swap these."""
_UNSEEN = " \t\\"
_FIRST_WORD, _LAST_WORD = re.compile(r"\S+"), re.compile(r"(?<!\S)\S+\Z")
_PLAIN_WORD = re.compile(r"\W*[a-z]+\W*")


class Hidden(NamedTuple):
    """A stretch of the store's text, and what the page has in its place."""

    start: int
    end: int
    value: str
    markers: str

    def values(self) -> Iterator[tuple[str, str]]:
        """Each value with its kind."""
        markers, rest = list(MARKER.finditer(self.markers)), self.value
        for marker, following in zip(markers, [*markers[1:], None], strict=True):
            between = following and self.markers[marker.end() : following.start()]
            value, _, rest = rest.partition(between) if between else (rest, "", "")
            if value and not MARKER.search(value):
                yield value, marker["kind"] or HOME


def has_markers(text: str) -> bool:
    return "[redacted: " in text or "~" in text


def count_markers(text: str) -> int:
    return text.count("[redacted: ")


def hidden_in(old: str, new: str, *, same: bool) -> list[Hidden]:
    """What stands in `new` where `old` has markers, in order.

    Unless both are known to be the `same` message, only a lone, unusual word among the same words counts.
    """
    if not has_markers(old) or not (same or is_much_like(old, new)):
        return []
    found, offset = [], 0
    for before, after in zip(head_and_body(old), head_and_body(new), strict=True):
        sides = _Side(before, plain(before)), _Side(after, plain(after))
        for stretch in stretches(sides[0].plain, sides[1].plain, pair_markers=False):
            hidden = _hidden_in_stretch(*sides, stretch, same)
            found += [one._replace(start=one.start + offset, end=one.end + offset) for one in hidden]
        offset += len(after)
    return found


def covered(text: str, hidden: list[Hidden], allows: Callable[[str], bool] | None = None) -> str:
    pieces, position = [], 0
    for one in hidden:
        values = [value for value, _ in one.values()]
        if not (allows and values and all(map(allows, values))):
            pieces += [text[position : one.start], one.markers]
            position = one.end
    return "".join([*pieces, text[position:]])


def with_shared_markers(old: str, new: str) -> tuple[str, str]:
    """Two versions of one message, each with the other's markers too."""
    new = covered(new, hidden_in(old, new, same=True))
    return covered(old, hidden_in(new, old, same=True)), new


def is_unusual(value: str) -> bool:
    return " " not in value and not _PLAIN_WORD.fullmatch(value)


class _Side(NamedTuple):
    text: str
    plain: str

    def lines(self, stretch: slice) -> list[slice]:
        """The pieces of a stretch. The first and the last are what it holds of its neighbours' lines."""
        starts = [stretch.start + end.end() for end in re.finditer("\n", self.plain[stretch])]
        ends = [*(start - 1 for start in starts), stretch.stop]
        return list(map(slice, [stretch.start, *starts], ends))

    def fenced(self, pieces: list[slice]) -> set[int]:
        """The starts of those that lie between two fence lines."""
        fences = [at for at, piece in enumerate(pieces) if _is_fence(self.text[piece])]
        pairs = zip(fences[::2], fences[1::2], strict=False)
        return {piece.start for opening, closing in pairs for piece in pieces[opening + 1 : closing]}

    def has_words_before(self, piece: slice) -> bool:
        return piece.start > 0 and self.plain[piece.start - 1].isalnum()

    def has_words_after(self, piece: slice) -> bool:
        return self.plain[piece.stop : piece.stop + 1].isalnum()


def _is_fence(line: str) -> bool:
    return line.lstrip(" >").startswith("```")


def _hidden_in_stretch(old: _Side, new: _Side, stretch: Stretch, same: bool) -> Iterator[Hidden]:
    if not MARKER.search(old.plain[stretch.old]):
        return
    for before, after, is_bare in _line_pairs(old, new, stretch):
        if MARKER.search(old.plain[before]) and (same or not is_bare):
            ends_the_text = stretch.old.stop == len(old.plain) and not letters(old.plain[before.stop :])
            hidden = _hidden_in_line(old.text[before], new.text[after], ends_the_text, is_bare)
            if hidden and (same or is_unusual(hidden.value)):
                yield hidden._replace(start=hidden.start + after.start, end=hidden.end + after.start)


def _line_pairs(old: _Side, new: _Side, stretch: Stretch) -> Iterator[tuple[slice, slice, bool]]:
    """Pieces that stand for each other, and whether that is known from their place alone."""
    before, after = old.lines(stretch.old), new.lines(stretch.new)
    if not any(_is_fence(old.text[piece]) for piece in before[:-1]):
        # Code blocks that an option had left out are no place for the page's markers.
        fenced = new.fenced(after)
        after = [piece for piece in after if piece.start not in fenced]
    first, last = [], []
    if old.has_words_before(before[0]):
        first = [(before.pop(0), after.pop(0), False)]
    if before and after and old.has_words_after(before[-1]):
        last = [(before.pop(), after.pop(), False)]
    # Below the note of a cut, lines count from the end.
    cut = next((at for at, piece in enumerate(before) if BLANK in old.plain[piece]), len(before))
    above, below = ([one for one in side if letters(old.plain[one])] for side in (before[:cut], before[cut:]))
    after = [one for one in after if letters(new.plain[one]) and not is_bare_note(new.plain[one].strip())]
    yield from first
    yield from ((one, other, True) for one, other in zip(above, after, strict=False))
    rest = after[len(above) :]
    yield from reversed([(one, other, True) for one, other in zip(below[::-1], rest[::-1], strict=False)])
    yield from last


def _hidden_in_line(old: str, new: str, ends_the_text: bool, is_bare: bool) -> Hidden | None:
    markers = list(MARKER.finditer(old))
    if ends_the_text and new.lstrip().startswith(old.strip()):
        return None  # The message has gone on.
    lead, trail = old[: markers[0].start()], old[markers[-1].end() :]
    start, has_lead = _shared_start(lead, new)
    length, has_trail = _shared_start(trail[::-1], new[start:][::-1])
    end = len(new) - length
    # Other words differ too, so only the word next to those that agree is known to be the value.
    if not (has_lead and has_trail) and not MARKER.search(new):
        word = (_FIRST_WORD.match if has_lead else _LAST_WORD.search)(new, start, end)
        if is_bare or not (word and (has_lead or has_trail) and is_unusual(word[0])):
            return None
        return Hidden(*word.span(), word[0], markers[0 if has_lead else -1][0])
    standing = old[markers[0].start() : markers[-1].end()]
    if (
        start >= end
        or new[start:end] == standing
        or (standing == "~" and not re.search(r"[/\\-]", new[start:end]))
    ):
        return None
    return Hidden(start, end, new[start:end], standing)


def _shared_start(old: str, new: str) -> tuple[int, bool]:
    """How much of `new` says what `old` begins with, and whether that holds all the letters of `old`."""
    position, rest = 0, ""
    for at, sign in enumerate(old):
        if new.startswith(sign, position) or sign in _UNSEEN:
            position += new.startswith(sign, position)
            continue
        following = len(new) - len(new[position:].lstrip(_UNSEEN))
        if new[following : following + 1].translate(_ALIKE).lower() != sign.translate(_ALIKE).lower():
            rest = old[at:]
            break
        position = following + 1
    return len(new) - len(new[position:].lstrip(" \t")), not letters(rest)
