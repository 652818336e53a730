"""Which of the archive's projects are a given repository, and which edits are to a given file of it."""

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from cursor_archive.blame import history
from cursor_archive.blame.lines import bare_lines
from cursor_archive.blame.makers import Makers
from cursor_archive.blame.sessions import Edit, Session
from cursor_archive.blame.trail import FileEdit
from cursor_archive.config.options import Options
from cursor_archive.support import git
from cursor_archive.support.hashing import short_hash

_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/|\.\./")
_WORKTREE = re.compile(r"(?:.+/)?\.?worktrees/[^/]+")
_PROOFS_TRIED = 10
_MANY_LINES = 40
_SEVERAL_FILES = 3


class Repository:
    def __init__(
        self, root: Path, sessions: Sequence[Session], options: Options, told: Collection[str] = ()
    ) -> None:
        """`told` has the names of further projects that the user says are this repository."""
        self.root = root
        self._places = places_of(root)
        self._names = {posixpath.basename(place) for place in self._places}
        projects: dict[tuple[str, str], list[Session]] = defaultdict(list)
        for session in sessions:
            projects[session.project].append(session)
        self._ours = self._own_projects(projects, options, {name.casefold() for name in told})
        self._names |= {name.casefold() for name, _ in self._ours if name}
        self.sessions = [session for session in sessions if self.has(session)]
        self.other_projects = {name or "no-project" for name, _ in projects.keys() - self._ours}
        self._by_path: dict[str, list[Edit]] = {}
        self._by_name: dict[str, list[Edit]] = defaultdict(list)
        for edit in (edit for session in sessions for edit in session.edits):
            self._by_name[posixpath.basename(edit.file.path)].append(edit)
        self.began = min((turn.start for one in sessions for turn in one.turns), default=math.inf)
        """When the archive's first turn did, in any project."""

    def has(self, session: Session) -> bool:
        return session.project in self._ours

    def edits_to(self, path: str) -> list[Edit]:
        if path not in self._by_path:
            namesakes = self._by_name.get(posixpath.basename(path), ())
            self._by_path[path] = [edit for edit in namesakes if self._fits(edit, path)]
        return self._by_path[path]

    def strangers(self, path: str) -> set[str]:
        """The other projects that changed a file of that path."""
        edits = self._by_name.get(posixpath.basename(path), ())
        sessions = {edit.turn.session for edit in edits if edit.file.path == path}
        return {session.project[0] or "no-project" for session in sessions if not self.has(session)}

    def _fits(self, edit: Edit, path: str) -> bool:
        own, full, is_ours = edit.file.path, edit.file.full_path, self.has(edit.turn.session)
        if own.endswith(f"/{path}"):
            # The workspace was above the repository, had several roots, or was another checkout.
            above = own.removesuffix(f"/{path}")
            is_elsewhere = not is_ours or is_outside(own)
            is_named = posixpath.basename(above).casefold() in self._names
            return (is_named and is_elsewhere) or (is_ours and bool(_WORKTREE.fullmatch(above)))
        # A workspace can also be a folder in the repository, which the full path then shows.
        is_below = path.endswith(f"/{own}") and (full.endswith(f"/{path}") or not is_outside(full))
        return is_ours and (own == path or is_below)

    def _own_projects(
        self, projects: dict[tuple[str, str], list[Session]], options: Options, told: set[str]
    ) -> set[tuple[str, str]]:
        """A page has a name, and a hash of a remote or folder. A fork or a container has another hash."""
        given = {place_of(place): name.casefold() for place, name in options.project_names.items()}
        named = {name for place, name in given.items() if place in self._places | self._names}
        listed = options.projects if isinstance(options.projects, tuple) else ()
        own_ids = {short_hash(place, 6) for place in self._places}
        other_ids = {short_hash(place_of(place), 6) for place in listed} - own_ids
        others = {(name, its_id) for name, its_id in projects if its_id in other_ids or not name}
        certain = {
            (name, its_id)
            for name, its_id in projects
            if its_id in own_ids or (not its_id and name.casefold() in named)
        }
        ours = certain | {project for project in projects if (project[0].casefold() or "no-project") in told}
        ours |= self._committed_here({one: projects[one] for one in projects.keys() - ours - others})
        # Beside a project that is certainly this one, a namesake may well be another `api`.
        names = set() if certain else self._names | {name.casefold() for name, _ in ours}
        unknown = projects.keys() - ours - others
        return ours | {
            one for one in unknown if one[0].casefold() in names or self._is_kept_here(projects[one])
        }

    def _committed_here(self, projects: dict[tuple[str, str], list[Session]]) -> set[tuple[str, str]]:
        """Those whose sessions made commits of this repository, of files in their own workspaces."""
        sessions = [session for its in projects.values() for session in its if session.edits]
        began = min((call.turn.start for one in sessions for call in one.commit_calls), default=math.inf)
        if began == math.inf or not git.head(self.root):
            return set()
        makers, proofs = Makers(sessions), defaultdict(list)
        for commit in history.commits_since(self.root, began, "HEAD", "--branches", "--remotes"):
            for call in makers.of(commit):
                proofs[call.turn.session.project].append((commit, call.turn.session))
        tried = [proof for its in proofs.values() for proof in its[:_PROOFS_TRIED]]
        changes = history.changes_of(self.root, (commit for commit, _ in tried))
        return {
            session.project
            for commit, session in tried
            for change in changes.get(commit.hash, ())
            if any(edit.file.path == change.path for edit in session.edits)
        }

    def _is_kept_here(self, sessions: list[Session]) -> bool:
        """Whether most of all that a project's sessions wrote, and a lot, is in this repository's files."""
        files = [edit.file for one in sessions for edit in one.edits if not is_outside(edit.file.path)]
        if len({file.path for file in files}) < _SEVERAL_FILES:
            return False
        here = _lines_by_path(file for file in files if file.path in self._files)
        if sum(map(len, here.values())) < _MANY_LINES:
            return False
        texts = history.contents(self.root, here)
        kept = sum(len(here[name].intersection(bare_lines(text))) for name, text in texts.items())
        return kept >= _MANY_LINES and kept >= sum(map(len, _lines_by_path(files).values())) / 2

    @cached_property
    def _files(self) -> set[str]:
        return history.files_at_head(self.root)


def _lines_by_path(files: Iterable[FileEdit]) -> dict[str, set[bytes]]:
    """The paths are spelled as git wants them."""
    lines: dict[str, set[bytes]] = defaultdict(set)
    for file in files:
        lines[f"HEAD:{file.path}"] |= file.telling_lines()
    return lines


def is_outside(path: str) -> bool:
    """Whether it does not start from the project's folder."""
    return bool(_ABSOLUTE.match(path))


def places_of(root: Path) -> set[str]:
    """The remotes and folders by which a project can stand for the repository."""
    folders = (tree.as_posix() for tree in [root, *git.worktrees(root)])
    return {place.casefold() for place in (*git.remotes(root), *folders)}


def place_of(given: str) -> str:
    """A remote, folder or name from an option, in the same form."""
    return posixpath.normpath(git.normalise_remote(posixpath.expanduser(given))).casefold()
