"""Decides which edit wrote each line that a change added to a file. It knows neither git nor pages.

An edit's lines are laid against the new file in runs. A run is evidence only if it holds a telling line
that the change added, and the old file did not have that run already.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import compress, count, pairwise
from typing import NamedTuple

from cursor_archive.blame.lines import bare_lines, is_telling
from cursor_archive.blame.sessions import Edit
from cursor_archive.blame.trail import CONTEXT, WRITTEN, Hunk

_MOST_REPEATS = 50
"""A line that the change adds more often than this starts no run, which keeps the search linear."""
_NEIGHBOURS = 2
_LEAST_CHARACTERS = 20
_PLENTY_OF_CHARACTERS = 200
_LEAST_SHARE = 0.3


class _Run(NamedTuple):
    start: int
    marks: bytes


class ChangedFile:
    """Its lines are those that are not empty, and a place is an index into them."""

    def __init__(self, old: bytes, new: bytes, added: Collection[int]) -> None:
        """`added` has line numbers."""
        numbered = bare_lines(new)
        self.added_numbers = added
        self.numbers = list(compress(count(1), numbered))
        self.lines = list(filter(None, numbered))
        self.added = {
            bisect_left(self.numbers, at) for at in added if at <= len(numbered) and numbered[at - 1]
        }
        self.places: dict[bytes, list[int]] = defaultdict(list)
        for place in self.added:
            if is_telling(self.lines[place]):
                self.places[self.lines[place]].append(place)
        old_lines = list(filter(None, bare_lines(old)))
        self.old_lines, self.old_text = set(old_lines), b"\n%b\n" % b"\n".join(old_lines)

    def runs(self, hunk: Hunk) -> Iterator[_Run]:
        lines = hunk.lines.split(b"\n")
        reached: dict[int, int] = {}
        for at, line in enumerate(lines):
            places = self.places.get(line, []) if hunk.marks[at] != CONTEXT else []
            for shift in (place - at for place in places if len(places) <= _MOST_REPEATS):
                if reached.get(shift, 0) <= at:
                    first, reached[shift] = self._extent(lines, at, shift)
                    if self._is_new(self.lines[first + shift : reached[shift] + shift]):
                        yield _Run(first + shift, hunk.marks[first : reached[shift]])

    def changed_in_part(self, hunk: Hunk, earlier: Callable[[], set[bytes]]) -> Iterator[_Run]:
        """The lines of which the hunk replaced a piece: with that undone, each is a line that was there."""
        for line, places in self.places.items():
            if hunk.lines in line and hunk.lines != line and line not in self.old_lines:
                undone = line.replace(hunk.lines, hunk.replaced)
                if undone != line and (undone in self.old_lines or undone in earlier()):
                    yield from (_Run(place, hunk.marks) for place in places)

    def claimed(self, run: _Run) -> list[tuple[int, int]]:
        """The places that both the run and the change added, with their marks."""
        marked = enumerate(run.marks, run.start)
        return [(place, mark) for place, mark in marked if mark != CONTEXT and place in self.added]

    def fit(self, run: _Run, place: int, mark: int) -> tuple[int, ...]:
        """How good the run's claim to a place is, to set against other claims to it."""
        line = self.lines[place]
        if len(self.places.get(line, ())) == 1 and line not in self.old_lines:
            return (mark == WRITTEN,)
        # Many edits write `return err`. It belongs to the one that also has the lines around it.
        above, below = place - run.start, run.start + len(run.marks) - 1 - place
        return min(above, _NEIGHBOURS) + min(below, _NEIGHBOURS), mark == WRITTEN, len(run.marks)

    def _extent(self, lines: list[bytes], at: int, shift: int) -> tuple[int, int]:
        first, end = at, at + 1
        while min(first, first + shift) > 0 and lines[first - 1] == self.lines[first - 1 + shift]:
            first -= 1
        while end < min(len(lines), len(self.lines) - shift) and lines[end] == self.lines[end + shift]:
            end += 1
        # The text that an edit replaces can begin and end in the middle of a line.
        if first == 1 and shift >= 0 and is_telling(lines[0]) and self.lines[shift].endswith(lines[0]):
            first = 0
        if end == len(lines) - 1 and end + shift < len(self.lines) and is_telling(lines[end]):
            end += self.lines[end + shift].startswith(lines[end])
        return first, end

    def _is_new(self, lines: list[bytes]) -> bool:
        return not self.old_lines.issuperset(lines) or b"\n%b\n" % b"\n".join(lines) not in self.old_text


def writers(file: ChangedFile, edits: Sequence[Edit], by: float) -> dict[int, Edit]:
    """The edit behind each line, by its number. An edit begun by the time `by` beats a later one."""
    best: dict[int, tuple[tuple[float, ...], Edit]] = {}
    earlier = cache(lambda: {line for edit in edits for line in edit.written})
    telling = set(file.places)
    for edit in (edit for edit in edits if edit.pieces or not telling.isdisjoint(edit.written)):
        runs = [run for hunk in edit.file.hunks for run in file.runs(hunk)]
        runs = runs if runs and _is_kept(edit, runs, file) else []
        runs += [run for hunk in edit.pieces for run in file.changed_in_part(hunk, earlier)]
        for run in runs:
            for place, mark in file.claimed(run):
                rank = (edit.turn.start <= by, *file.fit(run, place, mark), edit.turn.start, edit.place)
                if place not in best or rank > best[place][0]:
                    best[place] = rank, edit
    found = {file.numbers[place]: edit for place, (_, edit) in best.items()}
    for above, below in pairwise(sorted(best)):
        if below == above + 1 and (edit := best[above][1]) is best[below][1]:
            empty = range(file.numbers[above] + 1, file.numbers[below])
            found |= {number: edit for number in empty if number in file.added_numbers}
    return found


def removers(file: ChangedFile, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that only took lines out, which the change took out too. The latest has each line."""
    removals = sorted((edit for edit in edits if edit.file.removed), key=lambda edit: -edit.turn.start)
    gone = file.old_lines.difference(file.lines) if removals else set()
    found = []
    for edit in removals:
        size = sum(map(len, edit.file.removed & gone))
        if size >= max(_LEAST_CHARACTERS, sum(map(len, edit.file.removed)) / 2):
            found.append(edit)
            gone -= edit.file.removed
    return found


def _is_kept(edit: Edit, runs: list[_Run], file: ChangedFile) -> bool:
    """Whether the change has too much of the edit for chance."""
    matched = {file.lines[place] for run in runs for place, _ in file.claimed(run)}
    novel = edit.written - file.old_lines
    if not novel:
        # It only moved or repeated lines, so all rests on where they stand.
        return edit.written <= matched and any(CONTEXT in run.marks for run in runs)
    size = sum(map(len, novel & matched))
    is_in_place = any(CONTEXT in run.marks for run in runs)
    is_enough = size >= _LEAST_CHARACTERS or (size and is_in_place)
    return size >= _PLENTY_OF_CHARACTERS or bool(is_enough and size >= _LEAST_SHARE * sum(map(len, novel)))
