"""The geometry of the charts. Their templates turn it into SVG."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from cursor_archive.site.views.totals import Total
from cursor_archive.site.wording import MONTHS
from cursor_archive.support.wording import counted

PLOT_WIDTH, PLOT_HEIGHT = 380, 130
_LABELS_ACROSS = 6
_WIDEST_COLUMN = 36
_SHADES = 4
_CALENDAR_WEEKS = 53


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    series: int


class Column(NamedTuple):
    middle: float
    label: str
    tooltip: str
    boxes: list[Box]


class ColumnChart(NamedTuple):
    title: str
    series: list[str]
    ticks: list[tuple[float, str]]
    columns: list[Column]
    table: list[tuple[str, list[str]]]
    coverage: str


class Day(NamedTuple):
    week: int
    weekday: int
    shade: int
    tooltip: str


class Calendar(NamedTuple):
    title: str
    days: list[Day]
    months: list[tuple[int, str]]


def column_chart(
    title: str,
    periods: Sequence[str],
    series: Mapping[str, Sequence[Total]],
    spell: Callable[[float], str],
    spell_tick: Callable[[float], str],
) -> ColumnChart:
    """One column per period, with the series stacked."""
    stacks = list(zip(*series.values(), strict=True))
    top = _round_up(max(sum(total.value for total in stack) for stack in stacks))
    step = PLOT_WIDTH / len(periods)
    every = math.ceil(len(periods) / _LABELS_ACROSS)
    columns = []
    for number, (period, stack) in enumerate(zip(periods, stacks, strict=True)):
        middle = round(step * (number + 0.5), 1)
        figures = ", ".join(
            f"{name} {total.spelled(spell)}" for name, total in zip(series, stack, strict=True)
        )
        boxes = _stacked([total.value for total in stack], middle, min(step * 0.72, _WIDEST_COLUMN), top)
        columns.append(Column(middle, "" if number % every else period, f"{period}: {figures}", boxes))
    ticks = [(PLOT_HEIGHT * (1 - share), spell_tick(top * share)) for share in (0, 0.5, 1)]
    table = [
        (period, [total.spelled(spell) for total in stack])
        for period, stack in zip(periods, stacks, strict=True)
    ]
    sessions = sum(stack[0].sessions for stack in stacks)
    known = min(filter(None, (sum(total.known for total in totals) for totals in series.values())))
    return ColumnChart(title, list(series), ticks, columns, table, Total(0, known, sessions).coverage)


def _stacked(values: Sequence[float], middle: float, width: float, top: float) -> list[Box]:
    boxes = []
    y: float = PLOT_HEIGHT
    for series, value in enumerate(values):
        if value:
            height = max(1, PLOT_HEIGHT * value / top)
            y -= height
            boxes.append(
                Box(round(middle - width / 2, 1), round(y, 1), round(width, 1), round(height, 1), series)
            )
    return boxes


def _round_up(value: float) -> float:
    """A round top for the axis, whose half is round too."""
    if value <= 2:
        return 2
    power: int = 10 ** math.floor(math.log10(value))
    return next(
        top for top in (power, 2 * power, 4 * power, 6 * power, 8 * power, 10 * power) if top >= value
    )


def calendars(sessions_on: Mapping[date, int], most: int) -> list[Calendar]:
    """The year up to the latest session, then the years before it that have any."""
    busiest = max(sessions_on.values(), default=1)
    days = sorted(sessions_on)
    found: list[Calendar] = []
    while days and len(found) < most:
        last = days[-1]
        first = last - timedelta(days=last.weekday(), weeks=_CALENDAR_WEEKS - 1)
        found.append(_calendar(first, last, sessions_on, busiest))
        days = [day for day in days if day < first]
    return found


def _calendar(first: date, last: date, sessions_on: Mapping[date, int], busiest: int) -> Calendar:
    days, months = [], []
    for offset in range((last - first).days + 1):
        day = first + timedelta(days=offset)
        sessions = sessions_on.get(day, 0)
        tooltip = f"{day}: {counted(sessions, 'session')}" if sessions else ""
        days.append(Day(offset // 7, offset % 7, math.ceil(_SHADES * sessions / busiest), tooltip))
        if day.day == 1:
            months.append((offset // 7, MONTHS[day.month - 1][:3]))
    title = f"{MONTHS[first.month - 1]} {first.year} to {MONTHS[last.month - 1]} {last.year}"
    return Calendar(title, days, months)
