"""Has the theme write our pages, and spares it the work that would give the same again.

The theme's page around our content is the shell. Pages in one folder share one, which differs only in its
title. Our content without a session's body is the frame, which is kept for the next build.
"""

import posixpath
import re
from dataclasses import fields
from functools import lru_cache
from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation

from cursor_archive.site.mkdocs import theme
from cursor_archive.site.mkdocs.policy import SCRIPT_HASHES, with_script_hashes
from cursor_archive.site.mkdocs.stubs import CONTENT, StubPage
from cursor_archive.site.publication import Publication
from cursor_archive.site.sessions import SiteSession
from cursor_archive.site.views.view import PageView
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import SiteError
from cursor_archive.support.hashing import fingerprint

_LINKS_TO_OTHERS = ("parts", "parent", "children", "revisions", "current", "continuations")
_OWN_FIELDS = [one.name for one in fields(SiteSession) if one.name not in _LINKS_TO_OTHERS]
_INDENT = re.compile(r"\n\s+")
"""A third of the stock theme's page. An override could hold text in which it matters."""
_TITLE, _ADDRESS = "<ca-title>", "<ca-address>"
_Place = tuple[str, str]
"""A page's folder, and its section of the nav."""


class PageWriter:
    """MkDocs writes one page at a time: it asks for `context`, runs the theme, and asks for `html`."""

    def __init__(
        self,
        publication: Publication,
        sections: dict[str, StubPage],
        config: MkDocsConfig,
        frames: Cache,
        *,
        has_policy: bool,
    ) -> None:
        self._publication, self._sections, self._frames = publication, sections, frames
        self._values: dict[str, object] = {
            "config": theme.config_for_our_pages(config),
            "script_hashes": SCRIPT_HASHES * has_policy,
        }
        self._hides_nav = publication.is_whole_site and theme.has_feature(config, "navigation.tabs")
        self._is_stock = theme.is_unaltered(config)
        self._shells: dict[_Place | None, str] = {}
        self._place: _Place | None = None
        self._keys: set[str] = set()

    def context(self, page: StubPage, nav: Navigation) -> dict[str, object]:
        # A page in the nav also shows its neighbours, and an override could show anything.
        is_alike = self._is_stock and not any(one is page for one in (*nav.pages, *self._sections.values()))
        self._place = (posixpath.dirname(page.url.rstrip("/")), page.view.section) if is_alike else None
        if self._place in self._shells:
            return {"shell_is_kept": True}
        page.fill(_TITLE if is_alike else escape(page.view.title), self._hides_nav)
        self._sections[page.view.section].active = True
        return self._values | self._publication.search_values(page.view.route)

    def html(self, page: StubPage, output: str) -> str:
        shell = self._shells.get(self._place) or self._new_shell(page, output)
        shell = shell.replace(_ADDRESS, page.canonical_url or "").replace(_TITLE, escape(page.view.title))
        return self._publication.with_body(shell.replace(CONTENT, self._frame(page.view), 1), page.view)

    def forget_unused_frames(self) -> None:
        self._frames.keep_only(self._keys)

    def _new_shell(self, page: StubPage, shell: str) -> str:
        self._sections[page.view.section].active = False
        if self._is_stock:
            shell = _INDENT.sub("\n", shell)
        if self._values["script_hashes"]:
            shell = with_script_hashes(shell)
        if CONTENT not in shell:
            raise SiteError(f"the theme's overrides leave out the content of {page.file.src_uri}")
        if self._place:
            shell = self._shells[self._place] = shell.replace(f'"{page.canonical_url}"', f'"{_ADDRESS}"')
        return shell

    def _frame(self, view: PageView) -> str:
        if "made_from" not in view.values:
            return self._publication.html(view)
        values = _described(list(view.values.items()))
        self._keys.add(key := fingerprint([self._publication.addresses, view.route, view.title, values]))
        if not (frame := self._frames.get(key).decode()):
            frame = self._publication.html(view)
            self._frames.set(key, frame.encode(errors="xmlcharrefreplace"))
        return frame


def _described(value: object) -> object:
    if isinstance(value, SiteSession):
        return _fingerprint_of(value)
    return list(map(_described, value)) if isinstance(value, list | tuple) else value


@lru_cache(maxsize=1)  # Each page of a long session asks for it.
def _fingerprint_of(session: SiteSession) -> str:
    shown = [session, *filter(None, [session.current]), *session.revisions, *session.continuations]
    return fingerprint((one.route, [getattr(one, name) for name in _OWN_FIELDS]) for one in shown)
