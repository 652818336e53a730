"""One session's files: what is on disk, and the change that brings a new export there."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from pathlib import Path

from cursor_archive.archive.decision import Decision, decide
from cursor_archive.archive.disk import Later, write_files
from cursor_archive.archive.frontmatter import FORMAT, Meta, join_page
from cursor_archive.archive.ledger import Ledger
from cursor_archive.archive.names import short_hash, sibling
from cursor_archive.archive.page_file import PageFile, open_page, read_body

BOOKKEEPING_KEYS = ("key", "project_id", "origin", "revision", "named", "title_hash", "body_hash", "entries")
OUR_KEYS = frozenset(BOOKKEEPING_KEYS).union(
    """format id source title project author created updated models mode branch prompts tool_calls
    failed_calls lines_added lines_removed files_changed files_read tokens_in tokens_out cache_reads
    cache_writes cost_usd parent part superseded""".split()
)


def body_hash(body: str | bytes) -> str:
    return sha256(body.encode(errors="replace") if isinstance(body, str) else body).hexdigest()[:16]


def title_hash(meta: Meta) -> str:
    return short_hash(str(meta.get("title")))


@dataclass(frozen=True, slots=True)
class NewPart:
    body: Later
    body_hash: str
    entries: str
    """Its line of the ledger."""

    @classmethod
    def of(cls, body: bytes, entries: str, *, packed: bool) -> "NewPart":
        later = partial(zlib.decompress, zlib.compress(body, 1)) if packed else partial(bytes, body)
        return cls(later, body_hash(body), entries)


@dataclass(slots=True)
class Change:
    decision: Decision
    writes: dict[Path, bytes | Later] = field(default_factory=dict)
    deletions: list[Path] = field(default_factory=list)
    obstacle: str | None = None
    """Why the session is held, and the way out."""

    def apply(self) -> None:
        write_files(self.writes)
        for path in self.deletions:
            path.unlink(missing_ok=True)


@dataclass(slots=True)
class SessionFiles:
    root: Path
    key: str
    pages: list[tuple[PageFile, str]]
    """The current parts in order, each with the hash that its body really has."""

    @classmethod
    def read(cls, root: Path, key: str, paths: Sequence[Path]) -> "SessionFiles":
        found = filter(None, (open_page(root, path) for path in paths))
        pages = [(page, body_hash(body)) for page, body in found if not page.revision]
        return cls(root, key, sorted(pages, key=lambda opened: opened[0].part))

    @property
    def first_path(self) -> Path | None:
        if not self.pages:
            return None
        page = self.pages[0][0]
        return page.path if page.part == 1 else sibling(page.path)

    @property
    def meta(self) -> Meta:
        return self.pages[0][0].meta if self.pages else {}

    def change_to(
        self, first_path: Path, facts: Meta, origin: str, parts: Sequence[NewPart], *, damaged: bool = False
    ) -> Change:
        old = {page.part: page for page, _ in self.pages}
        paths = [old[n].path if n in old else sibling(first_path, part=n) for n in range(1, len(parts) + 1)]
        obstacle = self._obstacle(paths)
        decision = decide(
            Ledger.parse(
                str(self.meta.get("origin", origin)),
                (str(page.meta.get("entries", "")) for page, _ in self.pages),
            ),
            Ledger.parse(origin, (part.entries for part in parts)),
            edited=obstacle is not None,
            damaged=damaged,
        )
        change = Change(decision, obstacle=obstacle)
        if decision in (Decision.HOLD, Decision.KEEP):
            return change
        if decision is Decision.SUPERSEDE:
            change.writes.update(self._as_revision(first_path))
        # Last part first: cut short, that leaves an entry on two pages rather than on none.
        for number in range(len(parts), 0, -1):
            part = parts[number - 1]
            old_meta = old[number].meta if number in old else {}
            # It holds the body's hash.
            meta = self._meta(number, facts, origin, part, old_meta)
            if meta != old_meta:
                change.writes[paths[number - 1]] = partial(_page, meta, part.body)
        change.deletions = [page.path for page, _ in self.pages if page.part > len(parts)]
        return change

    def _meta(self, number: int, facts: Meta, origin: str, part: NewPart, old: Meta) -> Meta:
        if number == 1:
            meta = {**facts, "title_hash": title_hash(facts)}
            if "title" in old and old.get("title_hash", title_hash(old)) != title_hash(old):
                # A title that a person rewrote stays theirs, even when the chat is renamed.
                meta.update(title=old["title"], title_hash=old["title_hash"])
            if any(page.is_draft for page, _ in self.pages[1:]):
                # The part that carries the flag could cease to exist.
                meta["draft"] = True
        else:
            meta = {"format": FORMAT, "id": facts["id"], "source": facts["source"], "part": number}
        meta.update(key=self.key, origin=origin, body_hash=part.body_hash, entries=part.entries)
        meta = {**{name: value for name, value in old.items() if name not in OUR_KEYS}, **meta}
        # The export's facts, then what people added, then the bookkeeping that nobody reads.
        return dict(
            sorted(meta.items(), key=lambda item: (item[0] in BOOKKEEPING_KEYS, item[0] not in OUR_KEYS))
        )

    def _obstacle(self, paths: Sequence[Path]) -> str | None:
        seen: dict[int, PageFile] = {}
        for page, real_hash in self.pages:
            if str(page.meta.get("body_hash")) != real_hash:
                return (
                    f"{page.relative} was edited by hand; to take the new version, delete it and export again"
                )
            if (twin := seen.setdefault(page.part, page)) is not page:
                return f"{twin.relative} and {page.relative} are the same page; delete one and export again"
        for path in set(paths) - {page.path for page, _ in self.pages}:
            # An empty file is what a power cut can leave of a new page.
            if os.path.lexists(path) and not (path.is_file() and path.lstat().st_size == 0):
                name = path.relative_to(self.root).as_posix()
                return f"{name} is in the way and is not a session page; move it and export again"
        return None

    def _as_revision(self, first_path: Path) -> dict[Path, Later]:
        # Named after its content, so that a rerun after a crash writes the same revision, not a second one.
        revision = short_hash(
            "".join(f"{page.meta['body_hash']}{page.meta.get('entries')}" for page, _ in self.pages)
        )
        copies = {
            sibling(first_path, part=page.part, revision=revision): partial(_revision_of, page, revision)
            for page, _ in self.pages
        }
        return {path: content for path, content in copies.items() if not os.path.lexists(path)}


def _page(meta: Meta, body: Later) -> bytes:
    return join_page(meta, "").encode() + body()


def _revision_of(page: PageFile, revision: str) -> bytes:
    return join_page({**page.meta, "superseded": True, "revision": revision}, read_body(page.path)).encode()
