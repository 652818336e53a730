"""Unpublishes a session for good."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cursor_archive.archive import catalog
from cursor_archive.archive.authorship import author_of, is_same_person
from cursor_archive.archive.disk import exclusive, write_files
from cursor_archive.archive.ids import required_keys
from cursor_archive.archive.lookup import Lookup
from cursor_archive.archive.names import images_folder
from cursor_archive.archive.rewriting import rewritten
from cursor_archive.archive.subtasks import HiddenSubtasks
from cursor_archive.config.choices import mark_private
from cursor_archive.support.cache import forget_archive

_OUR_IMAGE = re.compile(r"[0-9a-f]{12}\.\w+")


def remove_session(root: Path, wanted: str, me: str | None) -> list[Path]:
    """Delete the pages of the session with that ID and of its descendants, and return them."""
    with exclusive(root):
        lookup, parents = Lookup.of(root), catalog.removed_parents(root)
        ids = dict.fromkeys(parents, "") | lookup.ids_like(wanted)
        keys = required_keys(wanted, ids, "`cursor-archive private` keeps one out before it is exported")
        pages = lookup.around({*keys, *filter(None, map(parents.get, keys))}, strict=True)
        parents |= catalog.parents_of(pages)
        keys = catalog.with_descendants(keys, parents)
        # The marks come first: from then on no export or build shows the session, even if we are cut short.
        write_files(
            {root / catalog.REMOVED_FOLDER / key: (parents.get(key) or "").encode() for key in sorted(keys)}
        )
        # Another branch lacks those marks, and knows one's own continuation by the key of the first page.
        own = (one.continues for one in pages if one.key in keys and is_same_person(me, author_of(one.meta)))
        mark_private({key: parents.get(key) for key in (*keys, *filter(None, own))})
        return clear_away(root, pages, keys, parents)


def clear_away(
    root: Path, pages: list[catalog.PageFile], keys: set[str], parents: Mapping[str, str | None]
) -> list[Path]:
    """Delete the files of sessions that are marked as removed, and what other pages hold of them."""
    children = catalog.children_of(parents)
    for parent in {parents.get(key) for key in keys} - keys:
        if its_pages := [page for page in pages if page.key == parent]:
            _take_from(its_pages, HiddenSubtasks.in_pages(its_pages, keys, children[parent]))
    doomed = [page.path for page in pages if page.key in keys]
    for path in doomed:
        _delete_images(images_folder(path))
        path.unlink()
    for folder in {path.parent for path in doomed} - {root}:
        _delete_if_empty(folder)
    forget_archive(root)
    return doomed


def _take_from(pages: list[catalog.PageFile], subtasks: HiddenSubtasks) -> None:
    for page in pages:
        if text := rewritten(page, lambda meta, body: (meta, subtasks.taken_from(body))):
            write_files({page.path: text})


def _delete_images(folder: Path) -> None:
    for image in folder.glob("*"):
        if _OUR_IMAGE.fullmatch(image.name) or image.name == ".gitignore":
            image.unlink()
    _delete_if_empty(folder)


def _delete_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
