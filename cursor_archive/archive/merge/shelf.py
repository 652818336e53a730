"""Which blocks have left a page for a revision, so that they can return as they were.

The key `shelved` maps a revision to the names of its blocks. Git ignores revisions, so a name also says
what must stay out where the revision is absent: `:2` for two markers, `!` for an edit by hand.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cursor_archive.archive.merge.markers import count_markers
from cursor_archive.pages.blocks import Block

_WORD = re.compile(r"([TZ]?[0-9a-f]*(?:\+\d+)?)(?::(\d{1,9}))?(!?)")


class _Shelved(NamedTuple):
    revision: str
    markers: int
    edited: bool


@dataclass(slots=True)
class Shelf:
    _records: dict[str, _Shelved]
    _blocks_of: Callable[[str], Mapping[str, Block]]

    @classmethod
    def parse(cls, value: object, blocks_of: Callable[[str], Mapping[str, Block]]) -> "Shelf":
        """`blocks_of` gives a revision's blocks by name, and none if it is absent."""
        records = {
            found[1]: _Shelved(str(revision).removeprefix("r"), int(found[2] or 0), bool(found[3]))
            for revision, words in (value.items() if isinstance(value, dict) else ())
            for found in map(_WORD.fullmatch, str(words).split())
            if found
        }
        return cls(records, blocks_of)

    def as_meta(self) -> dict[str, str]:
        words: dict[str, list[str]] = {}
        for name, (revision, markers, edited) in self._records.items():
            words.setdefault(f"r{revision}", []).append(name + f":{markers}" * bool(markers) + "!" * edited)
        return {revision: " ".join(its) for revision, its in words.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._records

    def get(self, name: str) -> Block | None:
        return self._blocks_of(self._records[name].revision).get(name) if name in self else None

    def put(self, block: Block, revision: str) -> None:
        """A block that is narrowed twice returns from the first revision, unless more was taken out."""
        earlier = self._records.get(block.name, _Shelved(revision, 0, edited=False))
        stands_in = block.name in self and not self.get(block.name) and not self.would_give_away(block)
        lacks_more = block.edited or count_markers(block.text) > earlier.markers
        self._records[block.name] = _Shelved(
            revision if lacks_more or stands_in else earlier.revision,
            max(earlier.markers, count_markers(block.text)),
            earlier.edited or block.edited,
        )

    def release(self, name: str) -> None:
        self._records.pop(name, None)

    def would_give_away(self, block: Block) -> bool:
        """For a block whose revision is absent: whether less is taken out of it than was."""
        record = self._records[block.name]
        return record.edited or count_markers(block.text) < record.markers
