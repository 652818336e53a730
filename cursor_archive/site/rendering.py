"""Parses each page once, over all cores, and caches its HTML, facts, passages and downloads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import msgspec

from cursor_archive.archive.page_file import read_text
from cursor_archive.blame.trail import Turn, turns_in
from cursor_archive.pages.frontmatter import body_of
from cursor_archive.reading.changes import Sight, history_in
from cursor_archive.reading.edits import Edit
from cursor_archive.reading.facts import Facts, collect_facts
from cursor_archive.reading.page import ParsedPage
from cursor_archive.reading.passages import Passage, passages_in
from cursor_archive.site.downloads import script_of
from cursor_archive.site.html import body_html
from cursor_archive.site.html.bulk import without_bulk
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import SiteError
from cursor_archive.support.hashing import fingerprint
from cursor_archive.support.parallel import map_in_processes

_PARTS_IN_USE = 100


class _Rendered(msgspec.Struct, array_like=True):
    """They stay packed, since each is needed at another step of the build."""

    facts: msgspec.Raw
    passages: msgspec.Raw
    history: msgspec.Raw
    script: msgspec.Raw
    trail: msgspec.Raw
    html: msgspec.Raw


@dataclass(frozen=True, eq=False)
class RenderedPages:
    cache: Cache
    search_everything: bool
    with_trails: bool = False
    """Whether there is a history to set the edits against."""
    has_scripts: bool = True
    """Without them, a page has to hold its bulk itself."""
    keys: dict[Path, str] = field(default_factory=dict)

    def prepare(self, pages: Sequence[Path]) -> Callable[[Path], Facts]:
        """Gives each page's facts. They are kept packed, in a quarter of the memory."""
        self.keys.update({page: self._key(page) for page in pages})
        self.cache.keep_only(self.keys.values())
        missing = [page for page in pages if not self.cache.has(self.keys[page])]
        made = dict(zip(missing, map_in_processes(self._facts, missing), strict=True))
        packed = {page: made.get(page) or self._facts(page) for page in pages}
        return lru_cache(_PARTS_IN_USE)(lambda page: msgspec.msgpack.decode(packed[page], type=Facts))

    def html(self, page: Path) -> str:
        return msgspec.msgpack.decode(self._rendered(page).html, type=str)

    def passages(self, page: Path) -> list[Passage]:
        return msgspec.msgpack.decode(self._rendered(page).passages, type=list[Passage])

    def history(self, page: Path) -> list[Edit | Sight]:
        return msgspec.msgpack.decode(self._rendered(page).history, type=list[Edit | Sight])

    def script(self, page: Path) -> bytes:
        return msgspec.msgpack.decode(self._rendered(page).script, type=bytes)

    def trail(self, page: Path) -> list[Turn]:
        return msgspec.msgpack.decode(self._rendered(page).trail, type=list[Turn])

    def _facts(self, page: Path) -> bytes:
        return bytes(self._rendered(page).facts)

    def _key(self, page: Path) -> str:
        return fingerprint([self.search_everything, self.with_trails, self.has_scripts, page.read_bytes()])

    def _rendered(self, page: Path) -> _Rendered:
        """A cached entry can vanish or be damaged at any moment, and is then made again."""
        if not (packed := self.cache.get(key := self.keys[page])):
            text = read_text(page)
            parsed = ParsedPage(body_of(text))
            if self._key(page) != key:
                raise SiteError(f"{page} changed during the build; run it again")
            facts, passages = collect_facts(parsed), passages_in(parsed, self.search_everything)
            history, trail = history_in(parsed), turns_in(parsed) if self.with_trails else []
            html, bulk = without_bulk(body_html(parsed)) if self.has_scripts else (body_html(parsed), {})
            script = script_of(text, bulk) if self.has_scripts else b""
            packed = msgspec.msgpack.encode((facts, passages, history, script, trail, html))
            self.cache.set(key, packed)
        return msgspec.msgpack.decode(packed, type=_Rendered)
