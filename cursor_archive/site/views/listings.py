"""The home page, and the lists of sessions by project, author, month and tag."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cursor_archive.site.addresses import BROWSE, HOME
from cursor_archive.site.records import Record
from cursor_archive.site.views.groups import GROUPINGS, Group, Grouping
from cursor_archive.site.views.view import View, paginate

SESSIONS_PER_PAGE = 50
_GROUPS_PER_PAGE = 200
_DESCENDANTS_SHOWN = 12


class Descendant(NamedTuple):
    record: Record
    depth: int


class Family(NamedTuple):
    root: Record
    descendants: list[Descendant]
    more: int


def descendants_of(
    root: Record, among: set[Record] | None = None, depth: float = math.inf
) -> Iterator[Descendant]:
    pending = [Descendant(root, 0)]
    while pending:
        found = pending.pop()
        if found.depth:
            yield found
        if found.depth < depth:
            children = [child for child in found.record.children if among is None or child in among]
            pending += [Descendant(child, found.depth + 1) for child in reversed(children)]


def families(records: Sequence[Record]) -> list[Family]:
    """Subagents go under their parent, if it is in this list too."""
    members = set(records)
    found = []
    for root in records:
        if root.parent not in members:
            rest = descendants_of(root, members)
            found.append(Family(root, list(islice(rest, _DESCENDANTS_SHOWN)), sum(1 for _ in rest)))
    return found


def home_views(records: Sequence[Record]) -> Iterator[View]:
    totals = _totals(records)
    for pager, page in paginate(families(records), HOME, f"{BROWSE}/recent", SESSIONS_PER_PAGE):
        values = {"families": page, "pager": pager, "totals": totals}
        yield View(pager.route, pager.titled("Recent sessions"), "listing.html", HOME, values)


def group_views(records: Sequence[Record]) -> Iterator[View]:
    for grouping in GROUPINGS:
        if not (groups := grouping.groups(records)):
            continue
        for pager, page in paginate(groups, grouping.route, grouping.route, _GROUPS_PER_PAGE):
            values = {"groups": page, "pager": pager, "noun": grouping.noun}
            yield View(pager.route, pager.titled(f"{grouping.noun}s"), "groups.html", grouping.route, values)
        for group in groups:
            yield from _views_of_group(group, grouping)


def _views_of_group(group: Group, grouping: Grouping) -> Iterator[View]:
    name, route = group.label
    totals = _totals(group.records)
    for pager, page in paginate(families(group.records), route, route, SESSIONS_PER_PAGE):
        values = {"families": page, "pager": pager, "totals": totals, "grouping": grouping}
        yield View(pager.route, pager.titled(name), "listing.html", grouping.route, values)


def _totals(records: Sequence[Record]) -> dict[str, int]:
    return {
        "sessions": len(records),
        "projects": len({record.project_identity for record in records}),
        "authors": len({record.author for record in records if record.author}),
        "prompts": sum(record.prompts or 0 for record in records),
        "added": sum(record.lines_added or 0 for record in records),
        "removed": sum(record.lines_removed or 0 for record in records),
    }
