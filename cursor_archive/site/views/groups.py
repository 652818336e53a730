"""The ways to group sessions: by project, author, month and tag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cursor_archive.site.addresses import BROWSE, slug
from cursor_archive.site.records import Record
from cursor_archive.site.wording import MONTHS


class Label(NamedTuple):
    name: str
    route: str


@dataclass(slots=True)
class Group:
    label: Label
    records: list[Record] = field(default_factory=list)

    def total(self, figure: str) -> int:
        return sum(getattr(record, figure) or 0 for record in self.records)


def project_of(record: Record) -> Label:
    return Label(record.project, f"{BROWSE}/projects/{slug(record.project, record.project_identity)}")


def author_of(record: Record) -> Label:
    name = record.author or "Unknown author"
    return Label(name, f"{BROWSE}/authors/{slug(name, record.author)}")


def month_of(record: Record) -> Label:
    if not (day := record.created):
        return Label("Undated", f"{BROWSE}/months/undated")
    return Label(f"{MONTHS[day.month - 1]} {day.year}", f"{BROWSE}/months/{day:%Y-%m}")


def tags_of(record: Record) -> list[Label]:
    """`Auth` and `auth` are one tag."""
    tags = {tag.casefold(): tag for tag in record.tags}
    return [Label(tag, f"{BROWSE}/tags/{slug(folded, folded)}") for folded, tag in tags.items()]


def _by_name(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (group.label.name.casefold(), group.label.route))


def _latest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (bool(group.records[0].created), group.label.route), reverse=True)


@dataclass(frozen=True, slots=True)
class Grouping:
    noun: str
    labels: Callable[[Record], list[Label]]
    order: Callable[[list[Group]], list[Group]] = _by_name

    @property
    def route(self) -> str:
        return f"{BROWSE}/{self.noun.lower()}s"

    def groups(self, records: Sequence[Record]) -> list[Group]:
        groups: dict[str, Group] = {}
        for record in records:
            for label in self.labels(record):
                groups.setdefault(label.route, Group(label)).records.append(record)
        return self.order(list(groups.values()))


BY_PROJECT = Grouping("Project", lambda record: [project_of(record)])
GROUPINGS = (
    BY_PROJECT,
    Grouping("Author", lambda record: [author_of(record)]),
    Grouping("Month", lambda record: [month_of(record)], _latest_first),
    Grouping("Tag", tags_of),
)
