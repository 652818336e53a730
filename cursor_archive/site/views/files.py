"""The file index: every file by project, with the sessions that changed it and those that read it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

import msgspec
import xxhash

from cursor_archive.search.packing import packed_script
from cursor_archive.site.addresses import BROWSE, FILES, Addresses
from cursor_archive.site.changes import Size
from cursor_archive.site.sessions import SiteSession
from cursor_archive.site.views.changes import places_of_changes
from cursor_archive.site.views.groups import BY_PROJECT, Group, Label
from cursor_archive.site.views.view import Pager, PageView, paginate

LINKS_PER_PAGE = 1000
PATHS_SCRIPT = f"{BROWSE}/files/paths.js"
"""Lets the filter find paths on other pages."""


class Outcome(NamedTuple):
    """All that the index shows of a change."""

    size: Size
    is_created: bool
    is_deleted: bool


class Visit(NamedTuple):
    session: int
    """Its place in the index's list."""
    route: str
    anchor: str
    change: Outcome | None = None


@dataclass(slots=True)
class _Visits:
    changed: list[Visit] = field(default_factory=list)
    read: list[Visit] = field(default_factory=list)


class Row(NamedTuple):
    project: Label
    path: str
    changed: tuple[Visit, ...]
    read: tuple[Visit, ...]
    times_changed: int
    times_read: int
    continued: bool
    """A file with more sessions than fit on a page takes several rows."""

    @property
    def anchor(self) -> str:
        return "f-" + xxhash.xxh3_64_hexdigest(f"{self.project.route}/{self.path}".encode())[:10]

    def links(self) -> int:
        return len(self.changed) + len(self.read)


class FileIndex:
    """Its pages are kept packed until each is written, as they hold every file of every session."""

    def __init__(self, sessions: Sequence[SiteSession]) -> None:
        self._sessions = sessions
        numbers = {session: number for number, session in enumerate(sessions)}
        rows = [row for group in BY_PROJECT.groups(sessions) for row in _rows(group, numbers)]
        self._pages: list[tuple[Pager, bytes]] = []
        self._starts: dict[Label, str] = {}
        self._total = 0
        for pager, on_page in paginate(rows, FILES, f"{BROWSE}/files", LINKS_PER_PAGE, Row.links):
            self._pages.append((pager, msgspec.msgpack.encode(on_page)))
            self._total += sum(not row.continued for row in on_page)
            for row in on_page:
                self._starts.setdefault(row.project, pager.route)

    def views(self) -> Iterator[PageView]:
        shared = {"sessions": self._sessions, "starts": self._starts, "total": self._total}
        for pager, packed in self._pages:
            values = {**shared, "pager": pager, "paths_script": PATHS_SCRIPT}
            title, rows = pager.titled("Files"), partial(_values, packed)
            yield PageView(pager.route, title, "files.html", FILES, values, costly_values=rows)

    def paths_script(self, addresses: Addresses) -> bytes:
        pages = [
            (addresses.url(pager.route), label.name, _paths(rows))
            for pager, packed in self._pages
            for label, rows in _by_project(packed)
        ]
        return packed_script(msgspec.json.encode(pages))


def _by_project(packed: bytes) -> list[tuple[Label, list[Row]]]:
    rows = msgspec.msgpack.decode(packed, type=list[Row])
    return [(label, list(same)) for label, same in groupby(rows, lambda row: row.project)]


def _values(packed: bytes) -> dict[str, object]:
    return {"projects": _by_project(packed)}


def _paths(rows: Iterable[Row]) -> msgspec.Raw:
    """Encoded at once, as those of all pages would take much memory."""
    paths = [(row.path, row.anchor, row.times_changed, row.times_read) for row in rows if not row.continued]
    return msgspec.Raw(msgspec.json.encode(paths))


def _rows(project: Group, numbers: dict[SiteSession, int]) -> Iterator[Row]:
    files: dict[str, _Visits] = defaultdict(_Visits)
    for session in project.sessions:
        changes = {
            path: place for path, place in places_of_changes(session).items() if place.change.is_changed
        }
        for path, (route, change) in changes.items():
            outcome = Outcome(change.size, change.is_created, change.is_deleted)
            files[path].changed.append(Visit(numbers[session], route, change.anchor, outcome))
        for path, place in session.readings().items():
            if path not in changes:
                files[path].read.append(Visit(numbers[session], *place))
    for path in sorted(files, key=lambda path: (path.casefold(), path)):
        changed, read = tuple(files[path].changed), tuple(files[path].read)
        for start in range(0, len(changed) + len(read), LINKS_PER_PAGE):
            end = start + LINKS_PER_PAGE
            read_here = read[max(0, start - len(changed)) : max(0, end - len(changed))]
            yield Row(project.label, path, changed[start:end], read_here, len(changed), len(read), start > 0)
