"""A session's pages: one for each part, under the same header."""

from collections.abc import Iterator

from cursor_archive.site.addresses import HOME
from cursor_archive.site.html.facts import shorten
from cursor_archive.site.records import Record
from cursor_archive.site.views.listings import descendants_of
from cursor_archive.site.views.view import Heading, Pager, View

_OUTLINE_LENGTH = 70
_LEVELS_SHOWN = 6
_LONG_PAGE = 100
"""Prompts and calls."""


def session_views(record: Record) -> Iterator[View]:
    routes = [part.route for part in record.parts]
    for number, part in enumerate(record.parts, 1):
        pager = Pager(routes, number)
        outline = [
            Heading(prompt.anchor, shorten(prompt.text, _OUTLINE_LENGTH) or "(no text)")
            for prompt in part.facts.prompts
            if prompt.anchor
        ]
        blocks = len(part.facts.prompts) + sum(part.facts.calls.values())
        values = {**_header(record, pager), "is_long": blocks > _LONG_PAGE}
        yield View(
            part.route, pager.titled(record.title, "part"), "session.html", HOME, values, outline, part
        )


def _header(record: Record, pager: Pager) -> dict[str, object]:
    values: dict[str, object] = {"record": record, "pager": pager, "ancestors": _ancestors(record)}
    # Repeating these on every part would make a long session's site grow with its square.
    if pager.number == 1:
        todo_lists = [part.facts.tasks for part in record.parts if part.facts.tasks]
        failures = [
            (part.route, part.facts.first_failure) for part in record.parts if part.facts.first_failure
        ]
        values |= {
            "changes": record.changes(),
            "tasks": todo_lists[-1] if todo_lists else [],
            "descendants": list(descendants_of(record, depth=_LEVELS_SHOWN)),
            "first_failure": failures[0] if failures else None,
        }
    return values


def _ancestors(record: Record) -> list[Record]:
    ancestors: list[Record] = []
    while record.parent and len(ancestors) < _LEVELS_SHOWN:
        record = record.parent
        ancestors.insert(0, record)
    return ancestors
