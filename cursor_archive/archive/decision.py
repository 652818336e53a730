"""Decides what an export may do to a session's pages."""

from enum import Enum, auto

from cursor_archive.archive.ledger import Ledger

_FULLNESS = {"store": 3, "blobs": 2, "api": 2, "jsonl": 1}


class Decision(Enum):
    WRITE = auto()
    KEEP = auto()
    """The pages hold more than the store, which has nothing new."""
    SUPERSEDE = auto()
    """Each holds something that the other lacks, so the old pages stay as a revision."""
    HOLD = auto()
    """Someone edited the pages, perhaps to take something out."""


def decide(on_disk: Ledger, in_store: Ledger, *, edited: bool, damaged: bool = False) -> Decision:
    """`damaged` says that a file of the source could not be read, so it is no judge of what was there."""
    if edited:
        return Decision.HOLD
    if not on_disk.marks:
        return Decision.WRITE
    if damaged:
        return Decision.KEEP
    if on_disk.origin == in_store.origin:
        lost, new = on_disk.has_more_than(in_store), in_store.has_more_than(on_disk)
    else:
        # A transcript with as many messages still lacks the times, the title and the models.
        is_poorer = _FULLNESS.get(in_store.origin, 0) < _FULLNESS.get(on_disk.origin, 0)
        lost = is_poorer or on_disk.outnumbers(in_store)
        new = in_store.outnumbers(on_disk)
    if not lost:
        return Decision.WRITE
    return Decision.SUPERSEDE if new else Decision.KEEP
