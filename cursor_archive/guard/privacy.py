"""Keeps private sessions out of every archive that git would track."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cursor_archive.archive import catalog
from cursor_archive.archive.authorship import has_turns_by
from cursor_archive.archive.copying import copy_session
from cursor_archive.archive.disk import exclusive
from cursor_archive.archive.lookup import Lookup
from cursor_archive.archive.session_files import SessionFiles
from cursor_archive.config.choices import private_sessions
from cursor_archive.config.personal import make_private, personal_archive
from cursor_archive.guard.removal import clear_away
from cursor_archive.model.session import Session
from cursor_archive.pages.facts import title_from
from cursor_archive.support import git
from cursor_archive.support.errors import ArchiveError


def has_private_mark(title: object) -> bool:
    return "[private]" in str(title).casefold()


def is_marked_private(session: Session) -> bool:
    """The title that its first prompt would give counts too, since an editor names a chat only later."""
    return has_private_mark(session.title) or has_private_mark(
        title_from(turn.prompt for turn in session.turns if turn.prompt)
    )


def is_for_others(archive: Path) -> bool:
    return archive != personal_archive() and git.would_track(archive)


@dataclass(slots=True)
class Withdrawal:
    archive: Path
    moved: list[str]
    """The keys whose pages git had not been given, and which are now in the personal archive."""
    shared: list[catalog.PageFile]
    """The first parts of those that git has."""
    on_other_branches: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        moved = f"is private, so its page went from {self.archive} to your personal archive"
        return [f"{key} {moved}" for key in self.moved]

    def warnings(self) -> list[str]:
        places = {page.key: f"as {page.path}" for page in self.shared}
        places |= dict.fromkeys(self.on_other_branches, f"in the history of {self.archive}")
        return [
            f"{key} is private, but already shared {place}; "
            f"`cursor-archive remove {key}` takes it back, in that repository and on a branch that has it"
            for key, place in places.items()
        ]


def about_to_be_shared(root: Path, me: str | None) -> list[Path]:
    """The pages of private sessions that a commit would add or change. A teammate's are theirs to share."""
    private = private_sessions()
    archived = catalog.paths_by_key(root) if private else {}
    if not (keys := sorted(private.keys() & archived.keys())) or not is_for_others(root):
        return []
    committed = git.committed_as_they_are(root)
    found = []
    for key in keys:
        with suppress(ArchiveError):
            files = SessionFiles.read(root, key, archived[key])
            found += [page.path for page in files.pages if has_turns_by(files.meta, me)]
    return [path for path in found if path not in committed]


def withdraw(root: Path, keys: Collection[str], me: str | None, *, dry_run: bool = False) -> Withdrawal:
    """Take those sessions out of a locked archive, as far as that needs no commit."""
    archived = catalog.paths_by_key(root)
    found = [SessionFiles.read(root, key, archived[key]) for key in sorted(archived) if key in keys]
    tracked = set(git.tracked_markdown(root)) if found else set()
    shared = {one.key: one.pages[0] for one in found if any(page.path in tracked for page in one.pages)}
    loose = [one for one in found if one.pages and one.key not in shared]
    if loose and not dry_run:
        make_private(personal := personal_archive())
        with exclusive(personal):
            own = catalog.paths_by_key(personal)
            for files in loose:
                copy_session(files, SessionFiles.read(personal, files.key, own.get(files.key, [])))
        pages = Lookup(root, archived).around(going := {files.key for files in loose})
        clear_away(root, pages, going, catalog.parents_of(pages))
    # A teammate's page of the same chat is theirs to share, and a child is taken back with its parent.
    mine = {key: page for key, page in shared.items() if has_turns_by(page.meta, me)}
    heads = [page for page in mine.values() if page.above not in mine]
    return Withdrawal(root, [one.key for one in loose], heads)
