"""The Changes view: a session by file, with the prompt behind each edit.

A file's diff stands here once: the net diff or, where there is none, each edit's own.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from cursor_archive.pages.languages import language_of
from cursor_archive.reading.changes import Sight
from cursor_archive.reading.edits import Edit
from cursor_archive.reading.hunks import NoNetDiffError
from cursor_archive.reading.net_diff import NetDiff, net_diff
from cursor_archive.site.addresses import HOME
from cursor_archive.site.changes import (
    LINES_PER_PAGE,
    FileChange,
    Size,
    Step,
    Turn,
    changes_route,
    file_changes,
)
from cursor_archive.site.html.code import diff_block, plain_block
from cursor_archive.site.rendering import RenderedPages
from cursor_archive.site.sessions import SiteSession
from cursor_archive.site.views.view import Pager, PageView, paginate

MOST_LISTED = 1000
"""With more files, a page lists only its own, or the site would grow with the session's square."""


class ShownEdit(NamedTuple):
    step: Step
    number: int | None
    """Only those that took effect are counted."""
    html: Markup


class ShownFile(NamedTuple):
    change: FileChange
    turns: list[tuple[Turn, list[ShownEdit]]]
    net: NetDiff | None
    net_html: Markup
    why_no_net: str


class Place(NamedTuple):
    """Where a file's changes are shown."""

    route: str
    change: FileChange


def places_of_changes(session: SiteSession) -> dict[str, Place]:
    return {file.path: Place(pager.route, file) for pager, files in _pages(session) for file in files}


def links_to_changes(session: SiteSession) -> dict[str, tuple[str, str, int, Size]]:
    """For the session's header: each file's route and anchor, its number of edits and their size."""
    places = places_of_changes(session).items()
    return {path: (route, file.anchor, len(file.applied), file.size) for path, (route, file) in places}


def changes_views(session: SiteSession, made_from: str, pages: RenderedPages) -> Iterator[PageView]:
    for pager, _ in _pages(session):
        yield PageView(
            pager.route,
            pager.titled(f"Changes: {session.title}"),
            "changes.html",
            HOME,
            {"session": session, "pager": pager, "made_from": made_from},
            costly_values=partial(_values, session, pager.number, pages),
        )


def _pages(session: SiteSession) -> list[tuple[Pager, list[FileChange]]]:
    if not session.files_changed:
        return []
    route = changes_route(session)
    return list(paginate(file_changes(session), route, route, LINES_PER_PAGE, FileChange.weight))


def _values(session: SiteSession, number: int, pages: RenderedPages) -> dict[str, object]:
    listed, histories, totals = _of_all_pages(session, pages)
    on_this = listed[number - 1]
    is_short = sum(len(files) for _, files in listed) <= MOST_LISTED
    in_list = [
        Place(pager.route, file) for pager, files in (listed if is_short else [on_this]) for file in files
    ]
    return {
        "files": [_shown(file, histories[file.path]) for file in on_this[1]],
        "folders": [(folder, list(same)) for folder, same in groupby(in_list, _folder)],
        **totals,
    }


def _totals(changed: list[FileChange]) -> dict[str, object]:
    sizes = [file.size for file in changed]
    return {
        "changed": changed,
        "edits": sum(len(file.applied) for file in changed),
        "total": Size(
            sum(size.added for size in sizes),
            sum(size.removed for size in sizes),
            any(size.is_partial for size in sizes),
        ),
    }


def _folder(visit: Place) -> str | None:
    return visit.change.path.rpartition("/")[0] if visit.change.is_changed else None


@lru_cache(maxsize=1)  # A session's pages are written one after the other, and each needs all its parts.
def _of_all_pages(
    session: SiteSession, pages: RenderedPages
) -> tuple[list[tuple[Pager, list[FileChange]]], dict[str, list[Edit | Sight]], dict[str, object]]:
    """The files on each page, each file's history, and the totals."""
    listed, histories = _pages(session), defaultdict(list)
    paths = {file.path for _, files in listed for file in files}
    for step in (step for part in session.parts for step in pages.history(part.path)):
        if step.path in paths:
            histories[step.path].append(step)
    return listed, histories, _totals([file for _, files in listed for file in files if file.is_changed])


def _shown(file: FileChange, history: Sequence[Edit | Sight]) -> ShownFile:
    net, why_not = None, ""
    try:
        net = net_diff(history, is_created=file.is_created) if file.applied else None
    except NoNetDiffError as error:
        why_not = str(error)
    language, shown, number = language_of(file.path), [], 0
    for step, edit in zip(file.steps, (one for one in history if isinstance(one, Edit)), strict=True):
        number += edit.took_effect
        html = _own_diff(edit, language) if edit.took_effect and not net else ""
        shown.append(ShownEdit(step, number if edit.took_effect else None, Markup(html)))
    turns = [(turn, list(same)) for turn, same in groupby(shown, lambda one: one.step.turn)]
    return ShownFile(
        file, turns, net, Markup(diff_block(net.text, language) if net and net.text else ""), why_not
    )


def _own_diff(edit: Edit, language: str) -> str:
    if edit.code:
        return plain_block(edit.code, language)
    gaps = ("" if not at or chunk.text.startswith("@@") else "...\n" for at, chunk in enumerate(edit.chunks))
    text = "".join(gap + chunk.text for gap, chunk in zip(gaps, edit.chunks, strict=True))
    return text and diff_block(text, language)
