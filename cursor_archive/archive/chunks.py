"""Cuts a page's Markdown into its top-level pieces, also after a formatter or a careless edit."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_TAG = re.compile(r"<(/?)(details|div)\b")
_ANCHOR = re.compile(r"""<(?:details|div)\b[^<>]*\bid=["'][tc]-([0-9a-f]{6})""")


class Chunk(NamedTuple):
    """A paragraph, a fence, or an element with all that it holds."""

    start: int
    end: int
    anchor: str
    """The first six digits of its anchor, if it has one. Its block's name begins with them too."""
    unclosed: tuple[str, ...]
    """The lines that would close what it leaves open, outermost first."""


def chunks(lines: Sequence[str]) -> Iterator[Chunk]:
    position = 0
    while position < len(lines):
        if lines[position].strip():
            yield (chunk := _chunk_at(lines, position))
            position = chunk.end
        else:
            position += 1


def closed(text: str) -> str:
    """Close any fence or element that the text leaves open, so that it cannot swallow what follows."""
    last = [*chunks(text.split("\n"))][-1:]
    closers = (line for chunk in last for line in reversed(chunk.unclosed))
    return text + "".join(("\n\n" if line.startswith("<") else "\n") + line for line in closers)


def _chunk_at(lines: Sequence[str], start: int) -> Chunk:
    anchor = found[1] if (found := _ANCHOR.match(lines[start])) else ""
    closers: list[str] = []
    position = start
    while position < len(lines):
        line = lines[position]
        if closers and not line.startswith(("<", "`", "~")):
            position += 1
            continue
        fence, tag = _FENCE.match(line), _TAG.match(line)
        # No anchored block stands inside another, so one also ends an element whose closing tag is gone.
        if position > start and (_ANCHOR.match(line) or (not closers and (fence or tag or not line.strip()))):
            break
        if fence and (position := _fence_end(lines, position, fence[0])) == len(lines):
            return Chunk(start, position, anchor, (*closers, fence[0]))
        if tag and not tag[1]:
            closers.append(f"</{tag[2]}>")
        elif tag:
            del closers[-1:]
        position += 1
        if (fence or tag) and not closers:
            break
    return Chunk(start, position, anchor, tuple(closers))


def _fence_end(lines: Sequence[str], start: int, marks: str) -> int:
    closes = re.compile(rf" {{0,3}}{marks}{marks[0]}*\s*").fullmatch
    for number in range(start + 1, len(lines)):
        if marks in lines[number] and closes(lines[number]):
            return number
    return len(lines)
