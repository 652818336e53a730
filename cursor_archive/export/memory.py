"""Remembers what the last export did, so that the next can pass over what has not changed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain
from pathlib import Path

import msgspec

from cursor_archive.export.report import Outcome
from cursor_archive.support.cache import Cache
from cursor_archive.support.hashing import fingerprint


@dataclass(frozen=True, slots=True)
class Memo:
    stamp: str
    """A hash of all that the outcome depended on, apart from settings: source rows and the files on disk."""
    outcome: Outcome
    children: list[str]
    """Keys of the sessions that its page links to."""
    receipt: bytes
    """What else the load depended on. Only the session's source can read it."""
    has_passwords: bool
    """It gives away a credential of which no hash is kept."""
    times: list[datetime | None]
    """When it began and ended, for the filters of dates."""


def without_text(outcome: Outcome) -> Outcome:
    """Its page and title are then read from the archive when it is recalled."""
    return replace(outcome, page=None, title=None, project="")


def stamp(inputs: object, files: Iterable[Path]) -> str:
    paths = sorted(files)
    return fingerprint(chain([inputs], map(bytes, paths), map(Path.read_bytes, paths)))


def recall(archive: Path, settings: str) -> dict[str, Memo]:
    packed = Cache.open("exports", archive).get(settings)
    return msgspec.msgpack.decode(packed, type=dict[str, Memo], dec_hook=_as_counter) if packed else {}


def remember(archive: Path, settings: str, memos: dict[str, Memo]) -> None:
    cache = Cache.open("exports", archive)
    cache.keep_only([settings])
    cache.set(settings, msgspec.msgpack.encode(memos))


def _as_counter(_type: object, counts: dict[str, int]) -> Counter[str]:
    return Counter(counts)
