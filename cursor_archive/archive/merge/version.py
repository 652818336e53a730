"""A session as one side of a merge has it."""

from dataclasses import dataclass, field

from cursor_archive.pages.blocks import Block


@dataclass(slots=True)
class Version:
    origin: str
    entries: list[Block]
    frames: dict[str, Block]
    hollow: set[str] = field(default_factory=set)
    """Names of entries that are still part of the session, though this version lacks them."""
    damaged: bool = False
    """A file of the source could not be read, so it is no judge of what was there."""
    counts_turns: bool = False
    """As in `Session`."""

    def by_name(self) -> dict[str, Block]:
        return {block.name: block for block in self.entries} | self.frames
