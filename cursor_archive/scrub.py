"""Applies today's rules to pages that are already in the archive."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from cursor_archive.archive.catalog import page_files
from cursor_archive.archive.disk import exclusive, write_files
from cursor_archive.archive.frontmatter import join_page
from cursor_archive.archive.page_file import read_page
from cursor_archive.archive.session_files import BOOKKEEPING_KEYS, body_hash, title_hash
from cursor_archive.options import Options
from cursor_archive.parallel import map_in_processes
from cursor_archive.redact import Redactor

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
            by_session[page.key].append(page.path)
        for its_report in map_in_processes(_SessionScrubber(Redactor(options)), list(by_session.values())):
            report.changed += its_report.changed
            report.redactions += its_report.redactions
    return report


@dataclass(slots=True)
class _SessionScrubber:
    redactor: Redactor

    def __call__(self, paths: list[Path]) -> ScrubReport:
        """All of a session's files go together, since a secret found in one is removed from the others."""
        pages = [read_page(path) for path in paths]
        texts = [({k: v for k, v in meta.items() if k not in _NOT_TEXT}, body) for meta, body in pages]
        scrubbed, redactions = self.redactor.scrub(texts)
        writes = {}
        for path, (meta, body), (facts, new_body) in zip(paths, pages, scrubbed, strict=True):
            new_meta = {
                name: value for name, value in meta.items() if name in facts or name in _NOT_TEXT
            } | facts
            # A hash that did not match must go on not matching, or an export would undo the person's edit.
            if str(meta.get("body_hash")) == body_hash(body):
                new_meta["body_hash"] = body_hash(new_body)
            if meta.get("title_hash") == title_hash(meta):
                new_meta["title_hash"] = title_hash(new_meta)
            if (new_meta, new_body) != (meta, body):
                writes[path] = join_page(new_meta, new_body).encode()
        write_files(writes)
        return ScrubReport(list(writes), redactions)
