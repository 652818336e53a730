"""Sums over sessions, which know how many of them they leave out."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cursor_archive.site.sessions import SiteSession
from cursor_archive.support.wording import counted

_FIGURES = (
    "tool_calls",
    "failed_calls",
    "lines_added",
    "lines_removed",
    "tokens_in",
    "tokens_out",
    "cost",
)


class Total(NamedTuple):
    value: float
    known: int
    """How many sessions report the figure."""
    sessions: int

    @classmethod
    def of(cls, figures: Iterable[float | None]) -> "Total":
        figures = list(figures)
        return cls(sum(filter(None, figures)), len(figures) - figures.count(None), len(figures))

    @property
    def is_unknown(self) -> bool:
        return self.sessions > 0 and not self.known

    @property
    def coverage(self) -> str:
        """Empty unless the total is partial."""
        return (
            f"{self.known:,} of {counted(self.sessions, 'session')}" if 0 < self.known < self.sessions else ""
        )

    def spelled(self, spell: Callable[[float], str]) -> str:
        if self.is_unknown:
            return "unknown"
        return f"{spell(self.value)} ({self.coverage})" if self.coverage else spell(self.value)


def totals_of(sessions: Sequence[SiteSession]) -> dict[str, Total]:
    totals = {name: Total.of(getattr(session, name) for session in sessions) for name in _FIGURES}
    prompts = Total.of(session.own_prompts for session in sessions)
    return {"sessions": Total.of(1 for _ in sessions), "prompts": prompts, **totals}
