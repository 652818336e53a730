"""The user's own data folder: their personal archive, and notes of where configs are."""

import os
import shutil
from pathlib import Path

import platformdirs

from cursor_archive.archive.catalog import REMOVED_FOLDER, paths_by_key, removed_keys
from cursor_archive.archive.disk import exclusive, write_files
from cursor_archive.archive.names import images_folder, short_hash


def personal_archive() -> Path:
    return (_data_folder() / "archive").resolve()


def make_private(folder: Path) -> None:
    """Make a folder inside the data folder, for this user alone and unseen by a repository of dotfiles."""
    for one in (_data_folder(), folder):
        one.mkdir(mode=0o700, parents=True, exist_ok=True)
        one.chmod(0o700)
    if not (ignore := _data_folder() / ".gitignore").exists():
        ignore.write_text("*\n", encoding="utf-8")


def config_note(archive: Path) -> Path:
    """A file that holds the path of a config which cannot be found from the archive that it names."""
    return _data_folder() / "configs" / short_hash(str(archive), 16)


def take_over(old: Path) -> list[str]:
    """Copy the sessions and removals that the personal archive lacks. Returns the keys that differ."""
    new = personal_archive()
    with exclusive(new):
        ours, theirs = paths_by_key(new), paths_by_key(old)
        for key in removed_keys(old) - ours.keys() - removed_keys(new):
            write_files({new / REMOVED_FOLDER / key: (old / REMOVED_FOLDER / key).read_bytes()})
        for key in theirs.keys() - ours.keys() - removed_keys(new):
            if (images := images_folder(theirs[key][0])).is_dir():
                shutil.copytree(images, new / os.path.relpath(images, old), dirs_exist_ok=True)
            write_files({new / path.relative_to(old): path.read_bytes for path in theirs[key]})
    differing = (key for key in ours.keys() & theirs.keys() if _contents(ours[key]) != _contents(theirs[key]))
    return sorted({*differing, *ours.keys() & removed_keys(old)})


def _contents(paths: list[Path]) -> list[bytes]:
    return [path.read_bytes() for path in paths]


def _data_folder() -> Path:
    return platformdirs.user_data_path("cursor-archive", appauthor=False)
