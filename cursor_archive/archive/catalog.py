"""Finds the sessions in an archive. There is no index file: the pages are the only state."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cursor_archive.archive.authorship import author_of, continuation_key
from cursor_archive.archive.files import REMOVED_FOLDER, markdown_files, removed_keys
from cursor_archive.archive.names import key_in_name
from cursor_archive.archive.page_file import PageFile, page_at, read_text
from cursor_archive.pages.frontmatter import Meta
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.parallel import map_in_processes

__all__ = [
    "REMOVED_FOLDER",
    "ArchivedSession",
    "PageFile",
    "markdown_files",
    "published_sessions",
    "removed_keys",
]

_READS_PER_EXPORT = 100


@dataclass(frozen=True, slots=True)
class ArchivedSession:
    """The current pages of a session, or one kept revision of them."""

    key: str
    parts: list[PageFile]
    revision: str | None = None

    @property
    def meta(self) -> Meta:
        return self.parts[0].meta


def page_files(root: Path) -> list[PageFile]:
    """Parsing YAML leaves holes in the heap, so thousands of pages take half the memory if workers do it."""
    paths = list(markdown_files(root))
    pages = map_in_processes(partial(page_at, root), paths, items_per_session=_READS_PER_EXPORT)
    return list(filter(None, pages))


def readable_pages(root: Path) -> list[PageFile]:
    """For work that a damaged page or a conflict must not stop."""
    return pages_and_faults(root, markdown_files(root))[0]


def pages_and_faults(root: Path, paths: Iterable[Path]) -> tuple[list[PageFile], dict[str, str]]:
    """The pages that can be read, and by key what is wrong with the others."""
    pages: list[PageFile] = []
    faults = {}
    for path in paths:
        try:
            pages += filter(None, [page_at(root, path)])
        except ArchiveError as error:
            faults[key_in_name(path.name) or str(path)] = str(error)
    return pages, faults


def paths_by_key(root: Path) -> dict[str, list[Path]]:
    """Map each session's key to its files. Only files that someone renamed have to be opened."""
    paths = defaultdict(list)
    for path in markdown_files(root):
        if key := key_in_name(path.name):
            paths[key].append(path)
        elif page := page_at(root, path):
            paths[page.key].append(path)
    return dict(paths)


def ids_of(pages: Sequence[PageFile]) -> dict[str, str]:
    """By key. An id names the first page of a session, so a continuation has only its key."""
    ids = {page.key: str(page.meta["id"]) for page in pages}
    return ids | {page.key: "" for page in pages if page.continues}


def removed_parents(root: Path) -> dict[str, str | None]:
    """Map each removed session's key to its parent's, which a subtask's file in `.removed` holds."""
    marks = filter(Path.is_file, (root / REMOVED_FOLDER).glob("*"))
    return {mark.name: read_text(mark).strip() or None for mark in marks}


def children_of(parents: Mapping[str, str | None]) -> dict[str | None, list[str]]:
    children = defaultdict(list)
    for key, parent in parents.items():
        children[parent].append(key)
    return children


def with_descendants(keys: Iterable[str], parents: Mapping[str, str | None]) -> set[str]:
    children = children_of(parents)
    found = set(keys)
    waiting = list(found)
    while waiting:
        new = set(children[waiting.pop()]) - found
        found |= new
        waiting.extend(new)
    return found


def parents_of(pages: Sequence[PageFile]) -> dict[str, str | None]:
    """By key, what each session stands under. That is its parent, or the page that it continues."""
    return {page.key: page.continues for page in pages if page.continues} | subtask_parents(pages)


def subtask_parents(pages: Sequence[PageFile]) -> dict[str, str | None]:
    """A subtask that was started in someone's continuation has that for its parent."""
    continuations = {page.key for page in pages if page.continues}
    parents: dict[str, str | None] = {}
    for page in pages:
        if (parent := page.parent_key) and not page.continues:
            own = continuation_key(parent, author_of(page.meta))
            parents[page.key] = own if own in continuations else parent
    return parents


def twins_among(pages: Iterable[PageFile]) -> Iterator[tuple[PageFile, PageFile]]:
    """Each page that has the same key and part as another, as the shorter and the longer of the two."""
    seen: dict[tuple[str, int], PageFile] = {}
    for page in (page for page in pages if not page.revision):
        if (twin := seen.setdefault((page.key, page.part), page)) is not page:
            seen[page.key, page.part] = longer = _longer(twin, page)
            yield twin if longer is page else page, longer


def _longer(one: PageFile, other: PageFile) -> PageFile:
    return max(one, other, key=lambda page: page.path.stat().st_size)


def published_sessions(
    pages: list[PageFile], removed: Iterable[str], *, revisions: bool
) -> list[ArchivedSession]:
    """What a site may show: no draft, no removed session, and no descendant of either."""
    drafts = {page.key for page in pages if page.is_draft and not page.revision}
    hidden = with_descendants(drafts.union(removed), parents_of(pages))
    draft_revisions = {(page.key, page.revision) for page in pages if page.is_draft}
    groups: dict[tuple[str, str | None], dict[int, PageFile]] = defaultdict(dict)
    for page in pages:
        if page.key not in hidden and (page.key, page.revision) not in draft_revisions:
            parts = groups[page.key, page.revision]
            parts[page.part] = _longer(parts[page.part], page) if page.part in parts else page
    # Whoever deleted a session's first page did not mean to publish the rest of it.
    return [
        ArchivedSession(key, [parts[number] for number in sorted(parts)], revision)
        for (key, revision), parts in groups.items()
        if 1 in parts and (revision is None or (revisions and 1 in groups.get((key, None), {})))
    ]
