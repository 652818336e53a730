"""A session's changes by file, over all its parts. The Changes view and the file index count by these."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import xxhash

from cursor_archive.reading.changes import EditFacts, Effect
from cursor_archive.site.addresses import BROWSE
from cursor_archive.site.sessions import SitePart, SiteSession

LINES_PER_PAGE = 20_000
_LINES_OF_A_ROW = 10
"""What an edit weighs on a page apart from its diff."""


class Turn(NamedTuple):
    number: int
    """0 for what comes before the first prompt."""
    text: str
    route: str
    anchor: str


class Step(NamedTuple):
    edit: EditFacts
    turn: Turn
    part: SitePart
    position: int
    """Among the edits of its part."""


class Size(NamedTuple):
    added: int
    removed: int
    is_partial: bool
    """Some change is of unknown size."""


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    steps: list[Step]
    """In order, and with those that were not applied."""
    is_created: bool = False

    @property
    def anchor(self) -> str:
        return "f-" + xxhash.xxh3_64_hexdigest(self.path.encode())[:10]

    @property
    def applied(self) -> list[EditFacts]:
        return [step.edit for step in self.steps if step.edit.took_effect]

    @property
    def is_changed(self) -> bool:
        """An archive that was exported without its calls names files, and has no edits."""
        return bool(self.applied) or not self.steps

    @property
    def is_deleted(self) -> bool:
        return bool(applied := self.applied) and applied[-1].effect is Effect.DELETES

    @property
    def size(self) -> Size:
        """The sums of the agent's edits, as in the front-matter."""
        edits = [edit for edit in self.applied if not edit.by_user]
        sizes = [edit.size for edit in edits if edit.size and edit.status == "ok"]
        is_partial = not sizes or len(sizes) < len(edits) or any(edit.is_cut for edit in edits)
        return Size(sum(added for added, _ in sizes), sum(removed for _, removed in sizes), is_partial)

    def weight(self) -> int:
        return sum(_LINES_OF_A_ROW + sum(edit.size or ()) for edit in self.applied)


def changes_route(session: SiteSession) -> str:
    return f"{BROWSE}/changes/{session.route}"


def file_changes(session: SiteSession) -> list[FileChange]:
    """By folder and name. Files that no edit succeeded in changing come last."""
    steps: dict[str, list[Step]] = defaultdict(list, {path: [] for path in session.files_changed})
    for step in _steps(session):
        steps[step.edit.path].append(step)
    first_read = {path: part for part in reversed(session.parts) for path in part.facts.read}
    files = [
        FileChange(path, found, _is_created(session, found, first_read.get(path)))
        for path, found in steps.items()
    ]
    return sorted(
        files, key=lambda file: (not file.is_changed, file.path.casefold().rpartition("/"), file.path)
    )


def _steps(session: SiteSession) -> Iterator[Step]:
    last = Turn(0, "", session.route, "")
    for part in session.parts:
        turns = {"": last}
        for prompt in part.facts.prompts:
            last = Turn(last.number + 1, prompt.text, part.route, prompt.anchor)
            turns.setdefault(prompt.anchor, last)
        for position, edit in enumerate(part.facts.edits):
            yield Step(edit, turns[edit.turn], part, position)


def _is_created(session: SiteSession, steps: list[Step], first_read: SitePart | None) -> bool:
    first = next((step for step in steps if step.edit.took_effect), None)
    if not first or first.edit.effect is not Effect.CREATES:
        return False
    return not first_read or session.parts.index(first_read) >= session.parts.index(first.part)
