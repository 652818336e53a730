"""What commands see to before they use the archive."""

from pathlib import Path
from typing import TYPE_CHECKING

from cursor_archive.cli.terminal import warn
from cursor_archive.errors import ArchiveError

if TYPE_CHECKING:
    from cursor_archive.settings import Settings


def require_archive(settings: "Settings", way_out: str) -> None:
    if not (Path(settings.options.archive).is_dir() or settings.old_archive):
        raise ArchiveError(f"there is no archive at {settings.options.archive}; {way_out}")


def prepare(settings: "Settings", *outputs: Path) -> None:
    """For a command that writes."""
    settings.prepare(*outputs)
    if not (old := settings.old_archive):
        return
    from cursor_archive import git
    from cursor_archive.takeover import take_over

    # Files that came with a clone can be somebody else's.
    if git.has_tracked_files(old):
        warn(f"{_moved(settings)}. Git tracks the old one, so it is left alone; --archive names it.")
    else:
        take_over(old)
        warn(f"{_moved(settings)}. Its sessions are copied there, so you can delete it.")


def mention_old_archive(settings: "Settings") -> None:
    """For a command that writes nothing."""
    if settings.old_archive:
        warn(f"{_moved(settings)}. An export copies its sessions there.")


def _moved(settings: "Settings") -> str:
    return f"{settings.old_archive} is where the archive used to be; it is now {settings.options.archive}"
