"""Turns the ways in which sources describe a change into diff chunks."""

import re
from collections.abc import Iterator

from cursor_archive.actions import DiffChunk, FileEdit
from cursor_archive.limits import MAX_DIFF_LINES, OverLimitError

_CONTEXT = 3
_LARGEST_MATRIX = 4 * 10**8
"""Indel gives the shortest diff but keeps a bit per pair of lines; Levenshtein needs linear memory."""

_PATCH_SECTION = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: *(.*)$", re.MULTILINE)
_PATCH_MOVE = re.compile(r"^\*\*\* Move to: *(.*)$", re.MULTILINE)


def split_lines(content: str) -> list[str]:
    return content.replace("\r\n", "\n").removesuffix("\n").split("\n") if content else []


def chunk_of(lines: list[str]) -> DiffChunk:
    """A chunk from lines that already carry their prefix."""
    marks = [line[:1] for line in lines]
    return DiffChunk(text="\n".join(lines), added=marks.count("+"), removed=marks.count("-"))


def chunks_between(old: str, new: str, *, whole: bool = False) -> list[DiffChunk]:
    """Diff two texts. With `whole`, for a snippet and its replacement, all of it is one chunk."""
    lines = list(_marked_lines(split_lines(old), split_lines(new)))
    if whole:
        return [chunk_of(lines)] if lines else []
    spans: list[list[int]] = []
    for index, line in enumerate(lines):
        if line[0] == " ":
            continue
        if spans and index - _CONTEXT <= spans[-1][1]:
            spans[-1][1] = index + _CONTEXT + 1
        else:
            spans.append([max(0, index - _CONTEXT), index + _CONTEXT + 1])
    return [chunk_of(lines[start:end]) for start, end in spans]


def chunks_of_unified(diff: str) -> list[DiffChunk]:
    """One chunk per hunk of one file's unified diff, without the file's header lines."""
    hunks: list[list[str]] = []
    for line in split_lines(diff):
        if line.startswith("@@"):
            hunks.append([line])
        elif hunks and not line.startswith("\\"):
            hunks[-1].append(line)
    return [chunk_of(hunk) for hunk in hunks]


def edits_of_patch(patch: str) -> list[FileEdit]:
    """The files of a `*** Begin Patch` text."""
    sections = _PATCH_SECTION.split(patch)
    edits = []
    for path, body in zip(sections[1::2], sections[2::2], strict=True):
        moved = _PATCH_MOVE.search(body)
        lines = [line for line in split_lines(body.strip("\r\n")) if not line.startswith("*** ")]
        edits.append(
            FileEdit(path=(moved[1] if moved else path).strip(), chunks=[chunk_of(lines)] if lines else [])
        )
    return edits


def _marked_lines(old: list[str], new: list[str]) -> Iterator[str]:
    from rapidfuzz.distance import Indel, Levenshtein  # Loaded late, as most stores have their diffs.

    if max(len(old), len(new)) > MAX_DIFF_LINES:
        raise OverLimitError(f"a diff of more than {MAX_DIFF_LINES:,} lines")
    # Numbers in place of lines: Python's string hashes differ between runs, and could collide.
    numbers: dict[str, int] = {}
    before, after = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new))
    opcodes = Indel.opcodes if len(old) * len(new) <= _LARGEST_MATRIX else Levenshtein.opcodes
    added: list[str] = []
    for step in opcodes(before, after):
        if step.tag == "equal":
            yield from added
            added.clear()
            yield from (" " + line for line in old[step.src_start : step.src_end])
        else:
            yield from ("-" + line for line in old[step.src_start : step.src_end])
            added.extend("+" + line for line in new[step.dest_start : step.dest_end])
    yield from added
