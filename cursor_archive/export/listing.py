"""The sessions of an archive for `list`, read with no store."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import msgspec

from cursor_archive.archive import catalog
from cursor_archive.archive.catalog import ArchivedSession, PageFile
from cursor_archive.archive.session_files import SessionFiles
from cursor_archive.archive.withholding import meta_to_publish
from cursor_archive.config.choices import private_sessions
from cursor_archive.config.options import Options
from cursor_archive.export.filters import Filters
from cursor_archive.export.projects import placement_of_page
from cursor_archive.export.selection import Selection
from cursor_archive.guard.privacy import has_private_mark
from cursor_archive.model.problems import Problems
from cursor_archive.pages.frontmatter import BOOKKEEPING_KEYS, OUR_KEYS, Meta
from cursor_archive.redact import Redactor
from cursor_archive.sources.common.values import moment
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.parallel import map_in_processes

_READS_PER_EXPORT = 40


def list_archive(
    options: Options, problems: Problems, typed: Collection[str], only: Collection[str] = ()
) -> tuple[list[Meta], list[str]]:
    """Answers as `list_sessions` does, for the sessions that a site of the whole archive would show.

    With `only`, a row has just those keys, which spares redacting its lists of files.
    """
    root, selection, redactor = Path(options.archive), Selection.of(options), Redactor(options)
    redactor.expect_work()
    jobs, pages, warnings = list(catalog.paths_by_key(root).items()), list[PageFile](), list[str]()
    for its, fault in map_in_processes(partial(_pages, root), jobs, items_per_session=_READS_PER_EXPORT):
        pages += its
        problems.warn(fault, bool(fault))
    marks, private = catalog.removed_parents(root), private_sessions()
    parents = marks | dict.fromkeys(page.key for page in pages) | catalog.parents_of(pages)
    filters = Filters(selection, {}, typed, warnings, pages)
    ruled_out = filters.check(parents)
    marked = (page.key for page in pages if has_private_mark(page.meta.get("title")))
    private_keys = catalog.with_descendants([*private, *marked], private | parents)
    rows = [
        {"key": one.key, "state": "private" if one.key in private_keys else "shared", **facts_of(one.meta)}
        for one in catalog.published_sessions(pages, marks, revisions=False)
        if one.key not in ruled_out and _fits(one.parts[0], selection)
    ]
    rows = [{name: row[name] for name in only if name in row} for row in rows] if only else rows
    return newest_first(redactor.scrub(rows)[0]), warnings


def newest_first(rows: list[Meta]) -> list[Meta]:
    return sorted(rows, key=lambda facts: str(facts.get("created", "")), reverse=True)


def facts_of(meta: Meta) -> Meta:
    """The keys that tell of the session, in the types of JSON."""
    names = (name for name in OUR_KEYS if name in meta and name not in BOOKKEEPING_KEYS)
    facts: Meta = msgspec.to_builtins({name: meta[name] for name in names})
    return facts


def _pages(root: Path, job: tuple[str, list[Path]]) -> tuple[list[PageFile], str]:
    """A session's current parts, or why they cannot be read."""
    try:
        pages = SessionFiles.read(root, *job).pages
        if pages:
            meta, _ = meta_to_publish(ArchivedSession(job[0], pages))
            pages[0] = PageFile(pages[0].path, pages[0].relative, meta)
    except ArchiveError as error:
        return [], str(error)
    return pages, ""


def _fits(page: PageFile, selection: Selection) -> bool:
    agents = selection.options.agents
    times = [moment(str(page.meta.get(name))) for name in ("created", "updated")]
    return (not agents or page.family in agents) and not (
        selection.why_not_project(placement_of_page(page.meta)) or selection.why_not_dates(times)
    )
