"""Unpublishes a session for good."""

import re
from contextlib import suppress
from pathlib import Path

from cursor_archive.archive.catalog import (
    REMOVED_FOLDER,
    page_files,
    parents_of,
    removed_keys,
    with_descendants,
)
from cursor_archive.archive.disk import exclusive, write_files
from cursor_archive.archive.names import images_folder
from cursor_archive.errors import ArchiveError
from cursor_archive.model import session_key

_OUR_IMAGE = re.compile(r"[0-9a-f]{12}\.\w+")


def remove_session(root: Path, wanted: str) -> list[Path]:
    """Delete the pages of the session with that id or key and of its descendants, and return them."""
    with exclusive(root):
        pages = page_files(root)
        keys = {page.key for page in pages if wanted in (page.key, str(page.meta["id"]))}
        keys |= removed_keys(root) & {wanted, session_key("cursor", wanted), session_key("roo", wanted)}
        if not keys:
            raise ArchiveError(
                f"no session in {root} has the id or key '{wanted}'; "
                "to keep one out before it is exported, list it under exclude_ids"
            )
        keys = with_descendants(keys, parents_of(pages))
        # The marks come first: from then on no export or build shows the session, even if we are cut short.
        write_files({root / REMOVED_FOLDER / key: b"" for key in sorted(keys)})
        doomed = [page.path for page in pages if page.key in keys]
        for path in doomed:
            _delete_images(images_folder(path))
            path.unlink()
        for folder in {path.parent for path in doomed}:
            _delete_if_empty(folder)
        return doomed


def _delete_images(folder: Path) -> None:
    for image in folder.glob("*"):
        if _OUR_IMAGE.fullmatch(image.name):
            image.unlink()
    _delete_if_empty(folder)


def _delete_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
