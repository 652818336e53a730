"""Applies today's rules to pages that are already in the archive."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cursor_archive.archive.catalog import PageFile, page_files
from cursor_archive.archive.disk import exclusive, write_files
from cursor_archive.archive.names import images_folder, new_page_path, sibling
from cursor_archive.archive.page_file import read_page
from cursor_archive.archive.rewriting import redacted_pages, stamped
from cursor_archive.archive.stored import meta_without_leftovers
from cursor_archive.config.options import Options
from cursor_archive.model.session import Project
from cursor_archive.pages.frontmatter import Meta
from cursor_archive.redact import Redactor
from cursor_archive.sources.common.values import moment
from cursor_archive.support.cache import forget_archive
from cursor_archive.support.parallel import map_in_processes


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
        if report.changed:
            forget_archive(root)
    return report


@dataclass(slots=True)
class _SessionScrubber:
    root: Path
    redactor: Redactor

    def __call__(self, pages: list[PageFile]) -> ScrubReport:
        """All of a session's files go together, since a secret found in one is removed from the others."""
        pages = sorted(pages, key=lambda page: (bool(page.revision), page.part))
        old = [read_page(page.path) for page in pages]
        current = [page for page in pages if not page.revision]
        first = (meta_without_leftovers(current), old[0][1]) if current else old[0]
        new, redactions = redacted_pages([first, *old[1:]], self.redactor.scrub)
        paths = self._paths(pages, new[0][0])
        writes = {
            path: stamped(page, before, after)
            for page, path, before, after in zip(pages, paths, old, new, strict=True)
            if after != before or path != page.path
        }
        write_files(writes)
        for page, path in zip(pages, paths, strict=True):
            if path != page.path:
                _clear_away(page.path, path)
        return ScrubReport(list(writes), redactions)

    def _paths(self, pages: list[PageFile], meta: Meta) -> list[Path]:
        """Where the pages belong: where they are, unless their path holds a word that must go."""
        if all(self.redactor.without_words(page.relative) == page.relative for page in pages):
            return [page.path for page in pages]
        project = Project(name=str(meta.get("project", "")), id=str(meta.get("project_id", "")))
        first = new_page_path(self.root, project, moment(str(meta.get("created"))), pages[0].key)
        return [sibling(first, part=page.part, revision=page.revision) for page in pages]


def _clear_away(old: Path, new: Path) -> None:
    old.unlink()
    with suppress(OSError):
        images_folder(old).rename(images_folder(new))
    with suppress(OSError):
        old.parent.rmdir()
