"""Shortens a page for its second scan, most of which would go over code that the first found clean."""

import re

SHORTEST = 1000
_KEPT = 250
"""At each end of a block: further than any rule reaches from outside it."""

_OPENING = re.compile(r"\n(`{3,})[\w+#-]*\n")
# If what stands around the block marks it as a secret file, this line is a finding.
_IN_PLACE_OF_THE_MIDDLE = '\nAB="c"'


def abridged(page: str, clean: set[str]) -> str:
    """A text that has a finding if the page has one. `clean` holds stripped texts that have none."""
    pieces, kept, position = [], 0, 0
    while (opening := _OPENING.search(page, position)) and (
        end := page.find(f"\n{opening[1]}\n", opening.end() - 1)
    ) >= 0:
        start, position = opening.end(), end + len(opening[1]) + 1
        if end - start >= SHORTEST and page[start:end].strip() in clean:
            first, last = page.find("\n", start + _KEPT, end), page.rfind("\n", start, end - _KEPT)
            if 0 <= first < last:
                pieces += [page[kept:first], _IN_PLACE_OF_THE_MIDDLE]
                kept = last
    return "".join([*pieces, page[kept:]])
