"""One session's files: what is on disk, and the change that brings a merged page there."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cursor_archive.archive.disk import Later, write_files
from cursor_archive.archive.ledger import Slot, blocks_line, entries_line
from cursor_archive.archive.leftovers import title_hash
from cursor_archive.archive.letters import Checksum, letters
from cursor_archive.archive.names import sibling, under_key
from cursor_archive.archive.page_file import PageFile, page_at, read_body, read_page
from cursor_archive.archive.stored import EDITED, StoredPage, StoredPart, body_hash
from cursor_archive.pages.blocks import Block
from cursor_archive.pages.frontmatter import BOOKKEEPING_KEYS, FORMAT, OUR_KEYS, Meta, join_page
from cursor_archive.support.compression import zstd
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.hashing import fingerprint, short_hash

Scrub = Callable[[Meta, str], tuple[Meta, str]]
"""Redacts a page's front-matter and body, and leaves the body's lines where they are."""


@dataclass(frozen=True, slots=True)
class NewPart:
    body: Later
    bookkeeping: Meta
    letters_fingerprint: str

    @classmethod
    def of(
        cls, blocks: Sequence[Block], body: bytes, *, packed: bool, before: StoredPart | None = None
    ) -> "NewPart":
        """`before` is the part on disk in its place. Most parts of a long session stay as they are."""
        bookkeeping = {
            "body_hash": EDITED if any(block.edited for block in blocks) else body_hash(body),
            "entries": entries_line(blocks),
        }
        if before and before.is_exact and before.is_recorded:
            old, path = before.page.meta, before.page.path
            if bookkeeping.items() <= old.items():
                return cls(lambda: read_body(path).encode(), bookkeeping | {"blocks": old["blocks"]}, "")
        slots, all_letters = [], []
        for block in blocks:
            all_letters.append(its_letters := letters(text := block.text))
            slots.append(Slot(block, text.count("\n") + bool(text), Checksum.of(its_letters)))
        later = partial(zstd.decompress, zstd.compress(body, 1)) if packed else partial(bytes, body)
        return cls(later, bookkeeping | {"blocks": blocks_line(slots)}, fingerprint([b"".join(all_letters)]))


@dataclass(slots=True)
class Change:
    writes: dict[Path, bytes | Later] = field(default_factory=dict)
    deletions: list[Path] = field(default_factory=list)
    revision: dict[Path, bytes | Later] | None = None
    """The files that keep the old page. It is None if no revision is needed, and empty if they exist."""

    @property
    def paths(self) -> set[Path]:
        return {*self.writes, *(self.revision or ())}


@dataclass(slots=True)
class SessionFiles:
    root: Path
    key: str
    pages: list[PageFile]
    """The current parts, in order."""
    revisions: dict[str, list[PageFile]]
    _times: dict[Path, int]

    @classmethod
    def read(cls, root: Path, key: str, paths: Sequence[Path]) -> "SessionFiles":
        times = _times_of(paths)
        found = sorted(filter(None, (page_at(root, path) for path in paths)), key=lambda page: page.part)
        revisions = defaultdict(list)
        for page in found:
            revisions[page.revision or ""].append(page)
        return cls(root, key, revisions.pop("", []), dict(revisions), times)

    @property
    def first_path(self) -> Path | None:
        if not self.pages:
            return None
        page = self.pages[0]
        return page.path if page.part == 1 else sibling(page.path)

    @property
    def meta(self) -> Meta:
        return self.pages[0].meta if self.pages else {}

    def fault(self) -> str | None:
        """Say why the pages cannot be merged and how to mend them, or return None if they can."""
        seen: dict[int, PageFile] = {}
        for page in self.pages:
            if (twin := seen.setdefault(page.part, page)) is not page:
                return f"{twin.relative} and {page.relative} are the same page; delete one and export again"
            if "entries" not in page.meta:
                return f"{page.relative} has lost the key `entries` of its front-matter; restore it from git"
        return None

    def file_in_the_way(self, change: Change) -> str | None:
        ours = {page.path for pages in (self.pages, *self.revisions.values()) for page in pages}
        for path in (path for path in change.paths - ours if path.suffix == ".md"):
            # An empty file is what a power cut can leave of a new page.
            if os.path.lexists(path) and not (path.is_file() and path.lstat().st_size == 0):
                name = path.relative_to(self.root).as_posix()
                return f"{name} is in the way and is not a session page; move it and export again"
        return None

    def change_to(
        self, first_path: Path, facts: Meta, parts: Sequence[NewPart], stored: StoredPage | None
    ) -> Change:
        """`stored` is the page that it is built on, which can be another session's."""
        old = stored.by_number() if stored else {}
        change = Change(deletions=[page.path for page in self.pages if page.part > len(parts)])
        for number, part in enumerate(parts, 1):
            before = old.get(number)
            meta = self._meta(number, facts, part, before.page.meta if before else {})
            before = before if before and before.page in self.pages else None
            if not (before and _says_the_same(before, meta, part)):
                path = before.page.path if before else sibling(first_path, part=number)
                change.writes[path] = partial(_page, meta, part.body)
        return change

    def as_revision(self, first_path: Path, stored: StoredPage, scrub: Scrub) -> dict[Path, bytes | Later]:
        revision = revision_name(stored)
        there = {page.part for page in self.revisions.get(revision, ())}
        marks = {"superseded": True, "revision": revision}
        return {
            sibling(first_path, part=part.page.part, revision=revision): partial(_copy, part, marks, scrub)
            for part in stored.parts
            if part.page.part not in there
        }

    def copied(self, first: Meta) -> dict[Path, bytes | Later]:
        """The files of a copy of the page, with `first` as its front-matter and the key in that."""
        path = under_key(self.pages[0].path, key := str(first["key"]))
        return {
            sibling(path, part=page.part): join_page(
                _in_order(first) if page.part == 1 else page.meta | {"key": key}, read_body(page.path)
            ).encode()
            for page in self.pages
        }

    def apply(self, change: Change) -> None:
        if (change.writes or change.deletions) and _times_of(list(self._times)) != self._times:
            raise ArchiveError(f"{self.first_path} changed during the export; run it again")
        if change.revision is None:
            # The last part goes first, so that a crash leaves an entry in two parts rather than in none.
            write_files(dict(reversed(change.writes.items())))
        else:
            # Here entries move to earlier parts, and the first part says which have left the page.
            write_files(change.revision | change.writes)
        for path in change.deletions:
            path.unlink(missing_ok=True)

    def _meta(self, number: int, facts: Meta, part: NewPart, old: Meta) -> Meta:
        if number == 1:
            meta = {**facts, "title_hash": title_hash(facts)}
            if "title" in old and old.get("title_hash", title_hash(old)) != title_hash(old):
                # A title that a person rewrote stays theirs, even when the chat is renamed.
                meta.update(title=old["title"], title_hash=old["title_hash"])
            if any(page.is_draft for page in self.pages[1:]):
                # The part that carries the flag could cease to exist.
                meta["draft"] = True
        else:
            meta = {"format": FORMAT, "id": facts["id"], "source": facts["source"], "part": number}
        meta = meta | {"key": self.key, "origin": facts["origin"]} | part.bookkeeping
        meta = {name: value for name, value in old.items() if name not in OUR_KEYS} | meta
        return _in_order(meta)


def revision_name(stored: StoredPage) -> str:
    """The name is a hash of the content, so that a rerun after a crash writes no second revision."""
    records = ((part.page.meta["entries"], part.page.meta.get("shelved")) for part in stored.parts)
    return short_hash(repr([*(part.body_hash for part in stored.parts), *records]))


def _in_order(meta: Meta) -> Meta:
    return dict(sorted(meta.items(), key=lambda item: _place_of(item[0])))


def _place_of(key: object) -> float:
    """Sort the export's facts first, then keys that people added, then the bookkeeping."""
    return OUR_KEYS.index(key) if key in OUR_KEYS else len(OUR_KEYS) - len(BOOKKEEPING_KEYS) - 0.5


def _says_the_same(before: StoredPart, meta: Meta, part: NewPart) -> bool:
    """A page is not written only to undo a formatter's work, or to give it a record of its blocks."""
    if before.newly_edited or (before.is_exact and before.body_hash != meta["body_hash"]):
        return False
    keys = (meta.keys() | before.page.meta.keys()) - {"body_hash", "blocks"}
    return before.letters_fingerprint in (None, part.letters_fingerprint) and all(
        meta.get(k) == before.page.meta.get(k) for k in keys
    )


def _times_of(paths: Sequence[Path]) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in paths}


def _page(meta: Meta, body: Later) -> bytes:
    return join_page(meta, "").encode() + body()


def _copy(part: StoredPart, marks: Meta, scrub: Scrub) -> bytes:
    meta, body = scrub(*read_page(part.page.path))
    return join_page(part.restamped(meta, body, accepts_edits=True) | marks, body).encode()
