"""Joins the edits of one file into one diff, if each has just one place where it can have been made.

A hunk is placed by its line numbers. One without any is placed by its text, and only in a file whose
every line is known. Whatever contradicts what was known before means that something else changed the file.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cursor_archive.model.limits import MAX_DIFF_LINES
from cursor_archive.pages.text import MARKER
from cursor_archive.reading.changes import Sight, whole_text
from cursor_archive.reading.edits import Edit
from cursor_archive.reading.hunks import INCOMPLETE, Hunk, NoNetDiffError, hunks_of
from cursor_archive.support.diffing import differing

_CONTEXT = 3
_MARKER = re.compile(MARKER)
_ADDED = -1
_Line = tuple[str, int | None]

_UNCONFIRMED = "the source does not say whether each was applied"
_UNPLACED = "the source does not say where in the file each was made"
_MISMATCH = "they do not fit together, so something else changed the file between them"
_TOO_LONG = f"the file has more than {MAX_DIFF_LINES:,} lines"


class NetDiff(NamedTuple):
    text: str
    """A unified diff without a file's header. Empty if the edits undid each other."""
    added: int
    removed: int


def net_diff(history: Sequence[Edit | Sight], *, is_created: bool) -> NetDiff:
    """`history` is of one file, in order. Raises NoNetDiffError unless the result is certain."""
    steps = [step for step in history if isinstance(step, Sight) or step.took_effect]
    edits = [step for step in steps if isinstance(step, Edit)]
    if any(edit.status != "ok" and not edit.by_user for edit in edits):
        raise NoNetDiffError(_UNCONFIRMED)
    if any(edit.is_cut or not (edit.chunks or edit.deletes) for edit in edits):
        raise NoNetDiffError(INCOMPLETE)
    # A source that numbers its hunks numbers what it reads too. A read without numbers is then only a note.
    has_numbers = any(chunk.text.startswith("@@ -") for edit in edits for chunk in edit.chunks)
    steps = [step for step in steps if isinstance(step, Edit) or bool(step.first_line) == has_numbers]
    while isinstance(steps[-1], Sight):
        steps.pop()
    file = _File([""] if is_created else None)
    for step in steps:
        if isinstance(step, Edit):
            file.apply(step)
        elif file.is_edited:
            file.see(step)
        elif not is_created:  # Only the last read before the first edit is sure to be current.
            file = _File(None if step.first_line else step.text.split("\n"))
            file.see(step)
    return file.diff()


class _File:
    """The file before the first edit and now, as far as it is known. None is a line that nobody showed."""

    def __init__(self, whole: list[str] | None) -> None:
        self.is_whole, self.is_edited = whole is not None, False
        self._before: list[str | None] = list(whole or [])
        self._now = self._before.copy()
        self._origins = list(range(len(self._now)))
        """For each line now, its place before, or `_ADDED`."""
        self._tabs_as_spaces = False

    def see(self, sight: Sight) -> None:
        lines = sight.text.rstrip("\n").split("\n")
        if sight.first_line:
            self._learn(lines, sight.first_line - 1)
        elif self.is_whole and (self._now[: len(lines)] != lines or any(self._now[len(lines) :])):
            raise NoNetDiffError(_MISMATCH)

    def apply(self, edit: Edit) -> None:
        self.is_edited = True
        if (lines := [""] if edit.deletes else whole_text(edit)) is not None:
            if not self.is_whole:
                raise NoNetDiffError("the page does not have the text that was replaced or deleted")
            if any(self._now) and not edit.deletes:
                raise NoNetDiffError(_MISMATCH)
            self._now, self._origins = list(lines), [_ADDED] * len(lines)
            return
        shift = 0
        for hunks in map(hunks_of, edit.chunks):
            if not all(hunk.starts for hunk in hunks):
                self._apply_by_text(hunks)
                continue
            for hunk in hunks:
                self._apply_by_number(hunk, shift)
                shift += len(hunk.new) - len(hunk.old)

    def _apply_by_number(self, hunk: Hunk, shift: int) -> None:
        assert hunk.starts
        at, old = hunk.starts[0] + shift, hunk.old
        # Tools disagree on the number of a side that has no lines.
        if not old or at < 0 or (hunk.new and at != hunk.starts[1]):
            raise NoNetDiffError(_UNPLACED)
        self._reach(at + len(old))
        if self._may_have_moved(hunk, at):
            raise NoNetDiffError(_MISMATCH)
        self._learn(old, at)
        self._replace(hunk, at)

    def _learn(self, lines: list[str], at: int) -> None:
        self._reach(at + len(lines))
        if not self._fits(lines, at):
            raise NoNetDiffError(_MISMATCH)
        for place, line in enumerate(lines, at):
            if (known := self._now[place]) is None:
                self._now[place] = self._before[self._origins[place]] = line
            elif known != line:
                self._tabs_as_spaces = True

    def _reach(self, length: int) -> None:
        if (missing := length - len(self._now)) <= 0:
            return
        if self.is_whole or length > MAX_DIFF_LINES:
            raise NoNetDiffError(_MISMATCH if self.is_whole else _TOO_LONG)
        self._origins += range(len(self._before), len(self._before) + missing)
        self._before += [None] * missing
        self._now += [None] * missing

    def _fits(self, lines: list[str], at: int) -> bool:
        return at >= 0 and all(
            known is None or known == line or _with_spaces(known) == _with_spaces(line)
            for known, line in zip(self._now[at : at + len(lines)], lines, strict=False)
        )

    def _may_have_moved(self, hunk: Hunk, at: int) -> bool:
        """Whether it removes, by its numbers, a line never seen, and could as well remove one that was added.

        A formatter or a checkout that shifts the lines between two edits leaves no other trace.
        """
        old = hunk.old
        signs = (line[0] for line in hunk.lines if line[0] != "+")
        unseen = {
            old[offset]: offset
            for offset, sign in enumerate(signs)
            if sign == "-" and self._now[at + offset] is None
        }
        added = ((place, self._now[place]) for place in _places(self._origins, [_ADDED]) if unseen)
        return any(line in unseen and self._fits(old, place - unseen[line]) for place, line in added)

    def _apply_by_text(self, hunks: list[Hunk]) -> None:
        # A snippet that was replaced by nothing may or may not have had its line break.
        if not self.is_whole or not all(hunk.old for hunk in hunks) or not any(hunk.new for hunk in hunks):
            raise NoNetDiffError(_UNPLACED)
        readings = [hunks]
        if all(hunk.may_be_padded for hunk in hunks):
            readings.append([hunk.unpadded() for hunk in hunks])
            self._allow_for_a_last_line(readings[-1][-1].old)
        placed = [(reading, places) for reading in readings if (places := self._only_places(reading))]
        if len(placed) != 1:
            raise NoNetDiffError(_UNPLACED if placed else _MISMATCH)
        for hunk, at in reversed(list(zip(*placed[0], strict=True))):
            self._replace(hunk, at)

    def _allow_for_a_last_line(self, old: list[str]) -> None:
        """Cursor ends a file that it writes with an empty line, which only the next diff shows."""
        if any(old) and old[-2:] == ["", ""] and self._now[1 - len(old) :] == old[:-1]:
            self._now.append("")
            self._origins.append(_ADDED)

    def _only_places(self, hunks: list[Hunk]) -> list[int]:
        """Where each begins, or nothing if they do not fit. The earliest fit must also be the latest."""
        olds = [hunk.old for hunk in hunks]
        earliest = _in_order(self._now, olds)
        from_the_end = _in_order(self._now[::-1], [old[::-1] for old in olds[::-1]])[::-1]
        latest = [len(self._now) - at - len(old) for at, old in zip(from_the_end, olds, strict=False)]
        if earliest != latest:
            raise NoNetDiffError(_UNPLACED)
        # A snippet can also be a part of a line, and one call can replace it everywhere.
        if earliest and len(olds) == 1:
            text, snippet = "\n".join(line or "" for line in self._now), "\n".join(olds[0])
            if text.find(snippet) != text.rfind(snippet):
                raise NoNetDiffError(_UNPLACED)
        return earliest

    def _replace(self, hunk: Hunk, at: int) -> None:
        lines: list[str | None] = []
        origins, end = [], at
        for line in hunk.lines:
            if line[0] != "-":
                lines.append(line[1:] if line[0] == "+" else self._now[end])
                origins.append(_ADDED if line[0] == "+" else self._origins[end])
            end += line[0] != "+"
        self._now[at:end], self._origins[at:end] = lines, origins

    def diff(self) -> NetDiff:
        before, now = self._before, self._now
        if self._tabs_as_spaces:
            before, now = ([line and _with_spaces(line) for line in side] for side in (before, now))
        if self.is_whole:
            before, now = (side[:-1] if side[-1:] == [""] else side for side in (before, now))
        lines: list[str] = []
        for gone, come in _stretches(before, now):
            old, new = _keyed(before, gone, range(len(before))), _keyed(now, come, self._origins)
            lines += _unified(old, new, gone, come) if old != new else ()
        signs = [line[0] for line in lines]
        return NetDiff("".join(f"{line}\n" for line in lines), signs.count("+"), signs.count("-"))


def _with_spaces(line: str) -> str:
    """Claude Code's diffs have two spaces for each tab of an indent, and the files that it writes do not."""
    code = line.lstrip("\t")
    return "  " * (len(line) - len(code)) + code


def _places(lines: Sequence[object], wanted: Sequence[object], start: int = 0) -> Iterator[int]:
    while True:
        try:
            start = lines.index(wanted[0], start)
        except ValueError:
            return
        if lines[start : start + len(wanted)] == wanted:
            yield start
        start += 1


def _in_order(lines: list[str | None], runs: list[list[str]]) -> list[int]:
    found, start = [], 0
    for run in runs:
        if (at := next(_places(lines, run, start), None)) is None:
            return []
        found.append(at)
        start = at + len(run)
    return found


def _stretches(before: list[str | None], now: list[str | None]) -> Iterator[tuple[range, range]]:
    """What lies between the unknown lines. No edit touches those, so both sides have as many."""
    gaps = ([at for at, line in enumerate([*side, None]) if line is None] for side in (before, now))
    old = new = 0
    for old_end, new_end in zip(*gaps, strict=True):
        if old < old_end or new < new_end:
            yield range(old, old_end), range(new, new_end)
        old, new = old_end + 1, new_end + 1


def _keyed(lines: list[str | None], stretch: range, origins: Sequence[int]) -> list[_Line]:
    """Two lines that read alike can differ in what was redacted, so such a line equals only itself."""
    return [
        (line or "", origins[at] if line and "[" in line and _MARKER.search(line) else None)
        for at, line in enumerate(lines[stretch.start : stretch.stop], stretch.start)
    ]


def _unified(old: list[_Line], new: list[_Line], in_old: range, in_new: range) -> Iterator[str]:
    """The hunks of one stretch."""
    groups: list[list[tuple[range, range]]] = []
    for gone, come in differing(old, new):
        if not groups or gone.start - groups[-1][-1][0].stop > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append((gone, come))
    for group in groups:
        (first_gone, first_come), (last_gone, last_come) = group[0], group[-1]
        above, below = min(_CONTEXT, first_gone.start), min(_CONTEXT, len(old) - last_gone.stop)
        at = first_gone.start - above
        was = _span(in_old.start + at, in_old.start + last_gone.stop + below)
        now = _span(in_new.start + first_come.start - above, in_new.start + last_come.stop + below)
        yield f"@@ -{was} +{now} @@"
        for gone, come in group:
            yield from (f" {text}" for text, _ in old[at : gone.start])
            yield from (f"-{text}" for text, _ in old[gone.start : gone.stop])
            yield from (f"+{text}" for text, _ in new[come.start : come.stop])
            at = gone.stop
        yield from (f" {text}" for text, _ in old[at : at + below])


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
