"""The archive's sessions as evidence: each edit and commit in its turn, with the time in which it fell."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import count
from pathlib import Path

import msgspec

from cursor_archive.archive import catalog
from cursor_archive.archive.authorship import author_of, handovers
from cursor_archive.archive.catalog import ArchivedSession, PageFile
from cursor_archive.archive.page_file import read_body
from cursor_archive.blame import trail
from cursor_archive.reading.page import ParsedPage, Role, one_line
from cursor_archive.support.cache import Cache
from cursor_archive.support.hashing import fingerprint
from cursor_archive.support.parallel import map_in_processes

TrailOf = Callable[[Path], list[trail.Turn]]

_PAGES_PER_EXPORT = 4
_UNPACK = msgspec.msgpack.Decoder(list[trail.Turn]).decode


@dataclass(slots=True, eq=False)
class Turn:
    session: "Session"
    page: PageFile
    anchor: str
    prompt: str
    is_typed: bool
    author: str
    start: float
    """A page has times only for whole turns. Infinite if nothing says when this one began."""
    end: float
    children: list[str]

    def typed(self) -> "Turn":
        """The turn of the prompt that a person typed, which for a subagent is on its parent's page."""
        turn, passed = self, set()
        while not turn.is_typed and turn.session not in passed:
            passed.add(session := turn.session)
            earlier = session.turns[: session.turns.index(turn)]
            turn = next((one for one in reversed(earlier) if one.is_typed), None) or turn._caller() or turn
        return turn

    def _caller(self) -> "Turn | None":
        turns = self.session.parent.turns if self.session.parent else []
        calling = [turn for turn in turns if self.session.id in turn.children]
        begun = [turn for turn in calling or turns if turn.start <= self.start < math.inf]
        return begun[-1] if begun else calling[0] if calling else None


@dataclass(eq=False)
class Edit:
    turn: Turn
    page: PageFile
    place: int
    """Its order among the session's edits and commit calls."""
    file: trail.FileEdit

    @cached_property
    def written(self) -> set[bytes]:
        """Its telling lines. They are set against every later commit of the file."""
        return self.file.telling_lines()

    @cached_property
    def pieces(self) -> list[trail.Hunk]:
        """The hunks that may have replaced only a piece of a line."""
        return [hunk for hunk in self.file.hunks if hunk.replaced]


@dataclass(slots=True, eq=False)
class CommitCall:
    turn: Turn
    page: PageFile
    place: int
    call: trail.CommitCall


@dataclass(eq=False, repr=False)
class Session:
    archived: ArchivedSession
    parent: "Session | None" = None
    turns: list[Turn] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    commit_calls: list[CommitCall] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.archived.key

    @property
    def id(self) -> str:
        return str(self.archived.meta["id"])

    @cached_property
    def title(self) -> str:
        """It says nothing that a person took out of the page."""
        from cursor_archive.archive.stored import is_as_exported, meta_without_leftovers  # Slow to load.

        parts = self.archived.parts
        meta = parts[0].meta if is_as_exported(parts[0].path) else meta_without_leftovers(parts)
        return one_line(str(meta.get("title") or "Untitled session"))

    @property
    def project(self) -> tuple[str, str]:
        """Its name and id. A name from `project_names` has no id."""
        meta = self.archived.meta
        return str(meta.get("project") or ""), str(meta.get("project_id") or "")

    def lineage(self) -> list["Session"]:
        """Itself, its parent, and so on. Edited pages can make a loop."""
        found = [self]
        while (parent := found[-1].parent) and parent not in found:
            found.append(parent)
        return found


def shown_sessions(archive: Path) -> tuple[list[ArchivedSession], list[str]]:
    """No draft, removed session or revision; and what is wrong with each page that cannot be read."""
    pages, faults = catalog.pages_and_faults(archive, catalog.markdown_files(archive))
    # Such a page may be a draft, which would hide its subtasks too.
    hidden = {*catalog.removed_keys(archive), *faults}
    return catalog.published_sessions(pages, hidden, revisions=False), list(faults.values())


def read_sessions(archived: Sequence[ArchivedSession], cache: Cache) -> list[Session]:
    return link_turns(
        archived, _trails([page.path for one in archived for page in one.parts], cache).__getitem__
    )


def link_turns(archived: Sequence[ArchivedSession], trail_of: TrailOf) -> list[Session]:
    sessions = {one.key: _session(one, trail_of) for one in archived}
    parents = catalog.subtask_parents([one.parts[0] for one in archived])
    for key, session in sessions.items():
        session.parent = sessions.get(parents.get(key) or "")
        if first := sessions.get(session.archived.parts[0].continues or ""):
            _drop_shared_start(session, first)
    return list(sessions.values())


def _trails(pages: list[Path], cache: Cache) -> dict[Path, list[trail.Turn]]:
    keys = {page: fingerprint([page.read_bytes()]) for page in pages}
    cache.keep_only(keys.values())
    trails = {page: _UNPACK(packed) for page in pages if (packed := cache.get(keys[page]))}
    missing = [page for page in pages if page not in trails]
    made = map_in_processes(_packed_trail, missing, items_per_session=_PAGES_PER_EXPORT)
    for page, packed in zip(missing, made, strict=True):
        cache.set(keys[page], packed)
        trails[page] = _UNPACK(packed)
    return trails


def _packed_trail(page: Path) -> bytes:
    return msgspec.msgpack.encode(trail.turns_in(ParsedPage(read_body(page))))


def _session(archived: ArchivedSession, trail_of: TrailOf) -> Session:
    session, places = Session(archived), count()
    author, taken_over = author_of(archived.meta), handovers(archived.meta)
    clock = _seconds(archived.meta.get("created"))
    for page, read in ((part, turn) for part in archived.parts for turn in trail_of(part.path)):
        # A later part can begin in the middle of a turn.
        if read.role or not session.turns:
            author = taken_over.get(len(session.turns) + 1, author)
            clock = read.started or clock
            is_typed = read.role is Role.PROMPT
            session.turns.append(
                Turn(session, page, read.anchor, read.prompt, is_typed, author, clock, math.inf, [])
            )
        turn = session.turns[-1]
        turn.children += read.children
        if read.ended:
            turn.end = clock = read.ended
        for step in read.steps:
            if isinstance(step, trail.FileEdit):
                session.edits.append(Edit(turn, page, next(places), step))
            else:
                session.commit_calls.append(CommitCall(turn, page, next(places), step))
    updated = _seconds(archived.meta.get("updated"))
    for turn in session.turns:
        turn.end = updated if turn.end == math.inf else turn.end
    return session


def _seconds(value: object) -> float:
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return math.inf
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _drop_shared_start(continuation: Session, first: Session) -> None:
    edits = {(one.turn.anchor, one.turn.start, one.file.anchor) for one in first.edits}
    calls = {(one.turn.anchor, one.turn.start, one.call.anchor) for one in first.commit_calls}
    continuation.edits = [
        one for one in continuation.edits if (one.turn.anchor, one.turn.start, one.file.anchor) not in edits
    ]
    continuation.commit_calls = [
        one
        for one in continuation.commit_calls
        if (one.turn.anchor, one.turn.start, one.call.anchor) not in calls
    ]
