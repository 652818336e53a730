"""Finds the sessions behind commits, and the edits behind the lines of a file."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import splitext
from typing import NamedTuple

from cursor_archive.blame import history
from cursor_archive.blame.history import Change, Commit, Origin
from cursor_archive.blame.lines import bare_lines, is_telling
from cursor_archive.blame.makers import Makers
from cursor_archive.blame.matching import ChangedFile, removers, writers
from cursor_archive.blame.repository import Repository, is_outside
from cursor_archive.blame.sessions import CommitCall, Edit, Session, Turn
from cursor_archive.support import git

_COMMITS_AT_ONCE = 200
_FILES_AT_ONCE = 400
_MOST_RIVALS = 5
_FEW_LINES = 2
_SCANS_PER_INDEX = 8
_DAY = 24 * 3600
_LEAST_LINES_OF_A_MOVED_FILE = 3


@dataclass(slots=True)
class Share:
    """A session's part in a commit."""

    session: Session
    lines: Counter[Edit] = field(default_factory=Counter)
    """An edit that only removed lines has 0."""
    call: CommitCall | None = None
    """The call that made the commit."""


class Attributed(NamedTuple):
    commit: Commit
    files: dict[str, dict[int, Edit]]
    """By path and line number."""
    removals: list[Edit]
    calls: list[CommitCall]

    def shares(self) -> list[Share]:
        """Likeliest first."""
        shares = {call.turn.session: Share(call.turn.session, call=call) for call in self.calls}
        counts = Counter(edit for file in self.files.values() for edit in file.values())
        for edit, lines in (dict.fromkeys(self.removals, 0) | counts).items():
            shares.setdefault(edit.turn.session, Share(edit.turn.session)).lines[edit] = lines
        return sorted(shares.values(), key=lambda one: (not one.call, -one.lines.total(), one.session.key))


class Attribution:
    def __init__(self, repository: Repository) -> None:
        self.repository, self._root = repository, repository.root
        self._makers = Makers(repository.sessions)
        self.shallow_ends = git.shallow_ends(self._root)
        """Each seems to add every line that it has, so it gets none."""
        self._kept: dict[tuple[Commit, str], Counter[Turn]] = {}
        """How many lines of each turn a rival commit has in a file."""
        self._scans = 0

    def of_commits(self, commits: Sequence[Commit]) -> Iterator[Attributed]:
        """A merge brings no lines of its own."""
        return self._attributed(commits, None)

    def of_lines(self, path: str, text: bytes, origins: Sequence[Origin], part: slice) -> dict[int, Edit]:
        """By line number, for a part of a file on disk."""
        paths: dict[str, set[str]] = defaultdict(set)
        for origin in origins[part]:
            if origin.commit:
                paths[origin.commit].add(origin.path)
        commits = history.commits_named(self._root, paths)
        files: dict[str | None, dict[str, dict[int, Edit]]] = {
            one.commit.hash: one.files for one in self._attributed(commits, paths)
        }
        if fresh := [origin for origin in origins if not origin.commit]:
            uncommitted = self._uncommitted(path, text, fresh)
            files[None] = {origin.path: uncommitted for origin in fresh}
        edits = {
            origin.number: files[origin.commit].get(origin.path, {}).get(origin.number_there)
            for origin in origins[part]
        }
        return {number: edit for number, edit in edits.items() if edit}

    def _uncommitted(self, path: str, text: bytes, fresh: Sequence[Origin]) -> dict[int, Edit]:
        old_path, added = fresh[0].path, {origin.number_there for origin in fresh}
        olds = history.contents(self._root, [f"HEAD:{old_path}"])
        edits = self._edits_to([path, old_path])
        if not olds:
            edits += self._edits_to(self._former_names(path, text, None))
        return writers(ChangedFile(b"".join(olds.values()), text, added), edits, math.inf)

    def _attributed(
        self, commits: Sequence[Commit], only: Mapping[str, set[str]] | None, *, weighs_rivals: bool = True
    ) -> Iterator[Attributed]:
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            batch = [
                Attributed(commit, {}, [], self._makers.of(commit))
                for commit in commits[start : start + _COMMITS_AT_ONCE]
            ]
            with_lines = [
                one
                for one in batch
                if (only or len(one.commit.parents) < 2) and one.commit.hash not in self.shallow_ends
                if one.calls or one.commit.committed >= self.repository.began
            ]
            changes = history.changes_of(self._root, [one.commit for one in with_lines]) if with_lines else {}
            work = [
                (one, change, edits)
                for one in with_lines
                for change in changes.get(one.commit.hash, ())
                if not only or change.path in only[one.commit.hash]
                if (edits := _before(one, self._edits_to([change.path, change.old_path])))
                or (change.is_new and self._could_be_moved(one.commit, change.path))
            ]
            if work:
                self._match(work, weighs_rivals)
            yield from batch

    def _match(self, work: list[tuple[Attributed, Change, list[Edit]]], weighs_rivals: bool) -> None:
        commits = dict.fromkeys(one.commit for one, _, _ in work)
        added = history.added_lines(self._root, commits, (change for _, change, _ in work))
        for start in range(0, len(work), _FILES_AT_ONCE):
            batch = work[start : start + _FILES_AT_ONCE]
            names = dict.fromkeys(blob for _, change, _ in batch for blob in (change.blob, change.old_blob))
            blobs = history.contents(self._root, names)
            for one, change, edits in batch:
                old, new = blobs.get(change.old_blob, b""), blobs.get(change.blob, b"")
                if change.is_new and (former := self._former_names(change.path, new, one.commit.hash)):
                    edits = edits + _before(one, self._edits_to(former))
                if edits and new:
                    file = ChangedFile(old, new, added.get((change.old_blob, change.blob), ()))
                    one.removals.extend(
                        edit for edit in removers(file, edits) if not _is_far(edit.turn, one.commit)
                    )
                    lines = writers(file, edits, one.commit.authored)
                    if weighs_rivals and (doubtful := self._doubtful(one.commit, change.path, lines)):
                        lines = {number: edit for number, edit in lines.items() if edit.turn not in doubtful}
                    one.files.update({change.path: lines} if lines else {})

    def _doubtful(self, commit: Commit, path: str, lines: Mapping[int, Edit]) -> set[Turn]:
        counts = Counter(edit.turn for edit in lines.values())
        return {
            turn
            for turn, count in counts.items()
            if (count <= _FEW_LINES and _is_far(turn, commit)) or self._is_spent(turn, count, commit, path)
        }

    def _is_spent(self, turn: Turn, count: int, commit: Commit, path: str) -> bool:
        """Whether the turn was not just before the commit, and another commit kept more of it.

        A turn that puts a line back would otherwise seem to be in the rebased commit that first had it.
        And an old turn would claim the lines that someone else brings back.
        """
        if math.inf > turn.start > commit.authored:
            others, since, until, least = f"{commit.hash}..HEAD", None, commit.committed, count
        elif turn.end < commit.authored - _DAY:
            # Git stops at the first older commit, so there is a margin for clocks that were wrong.
            since = max(0, min(turn.start, turn.end) - _DAY)
            others, until, least = commit.hash, commit.authored - _DAY, count + 1
        else:
            return False
        on_file = history.commits_to(self._root, others, path, since)
        rivals = [one for one in on_file if turn.start <= one.committed and one.authored <= until]
        rivals = sorted(rivals, key=lambda one: abs(one.authored - turn.start))[:_MOST_RIVALS]
        new = [one for one in rivals if (one, path) not in self._kept]
        for rival in self._attributed(new, {one.hash: {path} for one in new}, weighs_rivals=False):
            self._kept[rival.commit, path] = Counter(edit.turn for edit in rival.files.get(path, {}).values())
        return any(self._kept[one, path][turn] >= least for one in rivals)

    def _could_be_moved(self, commit: Commit, path: str) -> bool:
        """Pictures and data that no agent writes are not even read."""
        return self._first_edits.get(splitext(path)[1], math.inf) <= commit.committed

    def _edits_to(self, paths: Iterable[str]) -> list[Edit]:
        return [edit for path in dict.fromkeys(paths) for edit in self.repository.edits_to(path)]

    def _former_names(self, path: str, text: bytes, commit: str | None) -> list[str]:
        """The files that became this one before git saw it: it has their lines, and they are gone."""
        lines = set(filter(is_telling, bare_lines(text)))
        least = max(_LEAST_LINES_OF_A_MOVED_FILE, len(lines) / 2)
        own = (edit for edit in self.repository.edits_to(path) if self.repository.has(edit.turn.session))
        if len(lines) < least or _holders(lines, own)[path] >= least:
            return []
        others = [other for other, count in self._all_holders(lines).items() if count >= least]
        if not (commit and others):
            return [other for other in others if not os.path.lexists(self._root / other)]
        still_there = history.sizes(self._root, [f"{commit}:{other}" for other in others])
        return [other for other in others if f"{commit}:{other}" not in still_there]

    def _all_holders(self, lines: set[bytes]) -> Counter[str]:
        """An index of every line that was ever written pays only for a long run of commits."""
        self._scans += 1
        if self._scans <= _SCANS_PER_INDEX:
            return _holders(lines, self._own_edits)
        return Counter(other for line in lines for other in self._paths_by_line.get(line, ()))

    @cached_property
    def _own_edits(self) -> list[Edit]:
        edits = (edit for session in self.repository.sessions for edit in session.edits)
        return [edit for edit in edits if not is_outside(edit.file.path)]

    @cached_property
    def _first_edits(self) -> dict[str, float]:
        """Their times, by the ending of the file's name."""
        latest_first = sorted(self._own_edits, key=lambda edit: -edit.turn.start)
        return {splitext(edit.file.path)[1]: edit.turn.start for edit in latest_first}

    @cached_property
    def _paths_by_line(self) -> dict[bytes, set[str]]:
        paths = defaultdict(set)
        for edit in self._own_edits:
            for hunk in edit.file.hunks:
                for line in hunk.lines.split(b"\n"):
                    paths[line].add(edit.file.path)
        return paths


def _holders(lines: set[bytes], edits: Iterable[Edit]) -> Counter[str]:
    """How many of the lines the edits to each path hold."""
    found: dict[str, set[bytes]] = defaultdict(set)
    for edit in edits:
        for hunk in edit.file.hunks:
            if held := lines.intersection(hunk.lines.split(b"\n")):
                found[edit.file.path] |= held
    return Counter({path: len(held) for path, held in found.items()})


def _is_far(turn: Turn, commit: Commit) -> bool:
    return turn.end < commit.authored - 7 * _DAY or math.inf > turn.start > commit.authored + _DAY


def _before(commit: Attributed, edits: list[Edit]) -> list[Edit]:
    """Those that can have come before the commit. Where a session printed its hash, their order tells."""
    printed = {
        call.turn.session: call.place
        for call in commit.calls
        if any(commit.commit.hash.startswith(short) for short, _ in call.call.printed)
    }
    return [
        edit
        for edit in edits
        if (
            edit.place < printed[edit.turn.session]
            if edit.turn.session in printed
            else edit.turn.start <= commit.commit.committed
        )
    ]
