"""Applies today's rules to pages that are already in the archive."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cursor_archive.archive.catalog import PageFile, page_files
from cursor_archive.archive.disk import exclusive, write_files
from cursor_archive.archive.frontmatter import Meta, join_page
from cursor_archive.archive.names import images_folder, new_page_path, sibling
from cursor_archive.archive.page_file import read_page
from cursor_archive.archive.session_files import BOOKKEEPING_KEYS, body_hash, title_hash
from cursor_archive.model import Project
from cursor_archive.options import Options
from cursor_archive.parallel import map_in_processes
from cursor_archive.redact import Redactor
from cursor_archive.sources.values import moment

_NOT_TEXT = frozenset({*BOOKKEEPING_KEYS, "format", "source"})


@dataclass(slots=True)
class ScrubReport:
    changed: list[Path] = field(default_factory=list)
    redactions: Counter[str] = field(default_factory=Counter)


def scrub_archive(options: Options) -> ScrubReport:
    root = Path(options.archive)
    report = ScrubReport()
    with exclusive(root):
        by_session = defaultdict(list)
        for page in page_files(root):
            by_session[page.key].append(page)
        scrubber = _SessionScrubber(root, Redactor(options))
        for its_report in map_in_processes(scrubber, list(by_session.values())):
            report.changed += its_report.changed
            report.redactions += its_report.redactions
    return report


@dataclass(slots=True)
class _SessionScrubber:
    root: Path
    redactor: Redactor

    def __call__(self, pages: list[PageFile]) -> ScrubReport:
        """All of a session's files go together, since a secret found in one is removed from the others."""
        pages = sorted(pages, key=lambda page: (bool(page.revision), page.part))
        old = [read_page(page.path) for page in pages]
        texts = [({name: meta[name] for name in meta if name not in _NOT_TEXT}, body) for meta, body in old]
        scrubbed, redactions = self.redactor.scrub(texts)
        new = [_restamped(*before, *after) for before, after in zip(old, scrubbed, strict=True)]
        paths = self._paths(pages, new[0][0])
        writes = {
            path: join_page(*after).encode()
            for page, path, before, after in zip(pages, paths, old, new, strict=True)
            if after != before or path != page.path
        }
        write_files(writes)
        for page, path in zip(pages, paths, strict=True):
            if path != page.path:
                _clear_away(page.path, path)
        return ScrubReport(list(writes), redactions)

    def _paths(self, pages: list[PageFile], meta: Meta) -> list[Path]:
        """Pages stay where they are, unless a name on the way to them holds a word that must go."""
        if all(self.redactor.without_words(page.relative) == page.relative for page in pages):
            return [page.path for page in pages]
        project = Project(name=str(meta.get("project", "")), id=str(meta.get("project_id", "")))
        first = new_page_path(self.root, project, moment(str(meta.get("created"))), pages[0].key)
        return [sibling(first, part=page.part, revision=page.revision) for page in pages]


def _restamped(meta: Meta, body: str, facts: Meta, new_body: str) -> tuple[Meta, str]:
    new_meta = {name: value for name, value in meta.items() if name in facts or name in _NOT_TEXT} | facts
    # A hash that did not match must go on not matching, or an export would undo the person's edit.
    if str(meta.get("body_hash")) == body_hash(body):
        new_meta["body_hash"] = body_hash(new_body)
    if meta.get("title_hash") == title_hash(meta):
        new_meta["title_hash"] = title_hash(new_meta)
    return new_meta, new_body


def _clear_away(old: Path, new: Path) -> None:
    old.unlink()
    with suppress(OSError):
        images_folder(old).rename(images_folder(new))
    with suppress(OSError):
        old.parent.rmdir()
