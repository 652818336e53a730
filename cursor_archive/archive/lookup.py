"""Finds a session and its relatives among thousands, and parses no other session's front-matter."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cursor_archive.archive.authorship import author_of, continuation_key
from cursor_archive.archive.catalog import ids_of, pages_and_faults, paths_by_key
from cursor_archive.archive.ids import possible_keys
from cursor_archive.archive.names import is_revision, part_in_name
from cursor_archive.archive.page_file import PageFile, page_at
from cursor_archive.archive.session_files import SessionFiles

_PIECE = 4096
_END_OF_FRONT_MATTER = re.compile(rb"\n---[ \t]*\r?\n")
_STANDS_UNDER = re.compile(rb"(?:parent|continues)['\"\s]*:")
_WORD = re.compile(r"[A-Za-z0-9-]*")


@dataclass(frozen=True, slots=True)
class Lookup:
    root: Path
    paths: dict[str, list[Path]]

    @classmethod
    def of(cls, root: Path) -> "Lookup":
        return cls(root, paths_by_key(root))

    def files(self, key: str) -> SessionFiles:
        return SessionFiles.read(self.root, key, self.paths.get(key, []))

    def ids_like(self, name: str) -> dict[str, str]:
        """Every key, with its session's id where `name` could be the start of that."""
        ids = dict.fromkeys(self.paths, "")
        return ids if possible_keys(name) & ids.keys() else ids | ids_of(self._saying("id", name))

    def children(self, page: PageFile) -> list[PageFile]:
        return [one for one in self._saying("parent", str(page.meta["id"])) if not one.revision]

    def around(self, keys: Collection[str], *, strict: bool = False) -> list[PageFile]:
        """All files of those sessions, of their parents, and of every session that stands under another.

        With `strict`, a damaged one among them raises ArchiveError.
        """
        # A file can also hold another key than its name, when git has taken one page for another.
        found = self._whose(lambda key, text: _STANDS_UNDER.search(text) or key.encode() not in text)
        found.update(keys)
        pages = self._pages(found, strict=strict)
        above = {page.above for page in pages if page.key in keys}
        return pages + self._pages(above - found, strict=strict)

    def without_first_part(self) -> set[str]:
        """Whoever deleted a session's first page did not mean to show the rest of it."""
        return {
            key
            for key, paths in self.paths.items()
            if all(is_revision(path) or part_in_name(path) > 1 for path in paths)
        }

    def ancestors(self, pages: Collection[PageFile]) -> list[PageFile]:
        """The current parts of all that the pages stand under."""
        found: dict[str, list[PageFile]] = {}
        waiting = list(pages)
        while waiting:
            page = waiting.pop()
            keys = {page.above, continuation_key(page.above, author_of(page.meta))} if page.above else set()
            for key in keys - found.keys():
                found[key] = self.files(key).pages
                waiting += found[key]
        return [page for its in found.values() for page in its]

    def _saying(self, name: str, start: str) -> list[PageFile]:
        """The files of each session in which the value of that key may begin so."""
        # YAML can spell any other character in more than one way.
        plain = _WORD.findall(start)[0]
        line = re.compile(rf"""\n{name}:\s+["']?(?i:{plain})""".encode())
        return self._pages(self._whose(lambda _, text: line.search(text)))

    def _whose(self, fits: Callable[[str, bytes], object]) -> set[str]:
        """The keys for which the front-matter of a file fits."""
        return {key for key, its in self.paths.items() if any(fits(key, _front_matter(path)) for path in its)}

    def _pages(self, keys: Collection[str | None], *, strict: bool = False) -> list[PageFile]:
        paths = [path for key, its in self.paths.items() if key in keys for path in its]
        if strict:
            return [page for path in paths if (page := page_at(self.root, path))]
        return pages_and_faults(self.root, paths)[0]


def _front_matter(path: Path) -> bytes:
    """Empty if the file cannot be read."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        text = file.read(_PIECE)
        while not (end := _END_OF_FRONT_MATTER.search(text)) and (more := file.read(len(text))):
            text += more
        return text[: end.start()] if end else text
    return b""
