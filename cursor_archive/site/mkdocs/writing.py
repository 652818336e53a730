"""Has the theme write our pages, and keeps each session's page without its body: its frame.

A rebuild then runs no template for a session that has not changed.
"""

import re
from dataclasses import fields

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation

from cursor_archive.site.addresses import SEARCH
from cursor_archive.site.mkdocs import theme
from cursor_archive.site.mkdocs.policy import SCRIPT_HASHES, with_script_hashes
from cursor_archive.site.mkdocs.stubs import CONTENT, StubPage
from cursor_archive.site.publication import Publication
from cursor_archive.site.sessions import SiteSession
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import SiteError
from cursor_archive.support.hashing import fingerprint

_LINKS_TO_OTHERS = ("parts", "parent", "children", "revisions", "current", "continuations")
_OWN_FIELDS = [one.name for one in fields(SiteSession) if one.name not in _LINKS_TO_OTHERS]
_INDENT = re.compile(r"\n\s+")
"""A third of the stock theme's page. An override could hold text in which it matters."""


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
        self._can_keep_frames = theme.is_unaltered(config)
        self._surroundings = self._key = self._frame = ""
        self._keys: set[str] = set()

    def context(self, page: StubPage, nav: Navigation) -> dict[str, object]:
        view, self._key, self._frame = page.view, "", ""
        # A page in the nav also shows its neighbours, which the key does not cover.
        if self._surroundings and view.costly_values and not any(one is page for one in nav.pages):
            values = _described(list(view.values.items()))
            self._key = fingerprint([self._surroundings, view.route, view.title, values])
            self._keys.add(self._key)
            self._frame = self._frames.get(self._key).decode()
        if self._frame:
            return {"frame_is_kept": True}
        page.fill(self._hides_nav)
        self._sections[view.section].active = True
        return self._values | self._publication.search_values(view.route)

    def html(self, page: StubPage, shell: str) -> str:
        return self._publication.with_body(self._frame or self._new_frame(page, shell), page.view)

    def forget_unused_frames(self) -> None:
        self._frames.keep_only(self._keys)

    def _new_frame(self, page: StubPage, shell: str) -> str:
        self._sections[page.view.section].active = False
        if self._can_keep_frames:
            shell = _INDENT.sub("\n", shell)
        if self._values["script_hashes"]:
            shell = with_script_hashes(shell)
        if CONTENT not in shell:
            raise SiteError(f"the theme's overrides leave out the content of {page.file.src_uri}")
        frame = shell.replace(CONTENT, self._publication.html(page.view), 1)
        if page.view.route == SEARCH and self._can_keep_frames:
            # It shows no session, so it changes just when the nav, the theme or the config does.
            self._surroundings = fingerprint([frame])
        if self._key:
            self._frames.set(self._key, frame.encode(errors="xmlcharrefreplace"))
        return frame


def _described(value: object) -> object:
    if isinstance(value, SiteSession):
        sessions = [value, *filter(None, [value.current]), *value.revisions, *value.continuations]
        return [(session.route, [getattr(session, name) for name in _OWN_FIELDS]) for session in sessions]
    return list(map(_described, value)) if isinstance(value, list | tuple) else value
