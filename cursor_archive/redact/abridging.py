"""Shortens a page for its scan, by the long texts that the scan of its session has read already.

Rendering puts such a text in a code block as it is. Only its first and last lines get new neighbours.
"""

import re
from collections.abc import Container, Iterator

from cursor_archive.redact.judging.file_names import COMMAND_REACH
from cursor_archive.support.hashing import short_hash

_EDGE = 500
"""No rule reads further into a code block from outside it, except those for secret files."""
_SHORTEST = COMMAND_REACH
"""A shorter block may be read whole, as the command of an output below it."""
_PROBE = f'\n\n\n\n\nZONE="mars"\n{short_hash("probe", 32)}\n\n\n\n\n'
"""Stands in for what is left out. The rules for secret files take it, and no other does."""
_HEADINGS = ("**File:**", "<summary>", "```bash", "```output")
"""On a page, what these head can end outside the text that holds them."""
_OPENING = re.compile(r"\n(```+)[^\n`]*\n")


def is_worth_abridging(text: str) -> bool:
    return len(text) >= _SHORTEST and not any(heading in text for heading in _HEADINGS)


def abridged(page: str, clean_texts: Container[str]) -> str:
    """A scan finds something in the result if it would in the page."""
    pieces, position = [], 0
    for start, end in _code_blocks(page):
        if end - start >= _SHORTEST and (
            page[start:end] in clean_texts or page[start : end + 1] in clean_texts
        ):
            # Half a line can look like a setting, which would cost a scan of the whole page.
            gap_start = page.find("\n", start + _EDGE, end)
            gap_end = page.rfind("\n", start, end - _EDGE)
            if start < gap_start < gap_end:
                pieces.append(page[position:gap_start])
                position = gap_end
    return _PROBE.join([*pieces, page[position:]])


def _code_blocks(page: str) -> Iterator[tuple[int, int]]:
    position = 0
    while opening := _OPENING.search(page, position):
        end = page.find(f"\n{opening[1]}\n", opening.end() - 1)
        if end < 0:
            return
        yield opening.end(), end
        position = end + 1
