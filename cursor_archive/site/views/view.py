"""One page to be written, and the numbered links between the pages of a long list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from cursor_archive.site.sessions import SitePart

Item = TypeVar("Item")
_PAGES_NEARBY = 2


@dataclass(frozen=True, slots=True)
class PageView:
    route: str
    title: str
    template: str
    section: str
    """The route of the nav entry that it belongs under."""
    values: Mapping[str, object]
    part: SitePart | None = None
    """On a session's page, the Markdown that it shows."""
    costly_values: Callable[[], Mapping[str, object]] | None = None
    """More values, made as the page is written.

    With `made_from` among the `values`, these follow from those, and the page is kept for the next build.
    """

    def all_values(self) -> dict[str, object]:
        return {**self.values, **(self.costly_values() if self.costly_values else {})}


@dataclass(frozen=True, slots=True)
class Pager:
    routes: Sequence[str]
    number: int
    """This page's number, counted from 1."""

    def numbers(self) -> list[int | None]:
        """The first, the last and those near this one, with None for each gap."""
        last = len(self.routes)
        near = range(max(1, self.number - _PAGES_NEARBY), min(last, self.number + _PAGES_NEARBY) + 1)
        shown: list[int | None] = []
        for number in sorted({1, *near, last}):
            shown += [number] if number == 1 or shown[-1] == number - 1 else [None, number]
        return shown

    @property
    def route(self) -> str:
        return self.routes[self.number - 1]

    def titled(self, title: str, noun: str = "page") -> str:
        return title if self.number == 1 else f"{title} ({noun} {self.number})"


def paginate(
    items: Sequence[Item], first: str, folder: str, capacity: int, weight: Callable[[Item], int] = lambda _: 1
) -> Iterator[tuple[Pager, list[Item]]]:
    """The first page is at `first`, and the others are numbered in `folder`."""
    pages: list[list[Item]] = [[]]
    filled = 0
    for item in items:
        if filled >= capacity:
            pages.append([])
            filled = 0
        pages[-1].append(item)
        filled += weight(item)
    routes = [first, *(f"{folder}/{number}" for number in range(2, len(pages) + 1))]
    return ((Pager(routes, number), page) for number, page in enumerate(pages, 1))
