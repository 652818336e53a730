"""Our pages as MkDocs sees them: empty until each is written.

So no session text reaches Python-Markdown or another plugin's hooks, and MkDocs holds none in memory.
"""

import posixpath

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from cursor_archive.site.mkdocs import theme
from cursor_archive.site.views.view import PageView

CONTENT = "<h1>cursor-archive-content</h1>"
"""Stands where a page's HTML goes. The theme adds a title to content that has no `h1`."""


class StubPage(Page):
    def __init__(self, view: PageView, nav_title: str | None, src_uri: str, config: MkDocsConfig) -> None:
        file = File.generated(config, src_uri, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        super().__init__(nav_title or "Session", file, config)
        self.view = view
        if theme.has_feature(config, "navigation.instant"):
            # Keeps it out of the sitemap, so the theme loads it whole, with our styles and scripts.
            self.canonical_url = self.abs_url = None

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""
        self.meta = {"template": theme.TEMPLATE, "search": {"exclude": True}}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content = ""

    def fill(self, title: str, hide_navigation: bool) -> None:
        """`title` is HTML, as the theme escapes nothing. Any earlier, other plugins would read it."""
        hidden = {"navigation": hide_navigation, "toc": True, "feedback": True}
        self.meta["hide"] = [name for name, hide in hidden.items() if hide]
        self.meta["title"] = title
        # The theme's "Skip to content" leads to the first entry. page.html has the anchor.
        self.toc = TableOfContents([AnchorLink("Content", "ca-content", 2)])
        self.content = CONTENT


def titles_in(nav: object) -> dict[str, str]:
    """The titles that the config's `nav` gives, by file. MkDocs drops those of pages that a plugin made."""
    if isinstance(nav, list):
        return {file: title for item in nav for file, title in titles_in(item).items()}
    if not isinstance(nav, dict):
        return {}
    own = {posixpath.normpath(to).lstrip("/"): str(title) for title, to in nav.items() if isinstance(to, str)}
    return titles_in(list(nav.values())) | own


def add_to_nav(nav: Navigation, pages: list[StubPage], title: str | None) -> None:
    """Add our pages as a section, or with no title at the top level, in place of any entry for our home."""
    home = pages[0]
    is_placed = any(page is home for page in nav.pages)
    parent = home.parent if is_placed else None
    siblings = parent.children if parent else nav.items
    assert siblings is not None
    at = next((at for at, item in enumerate(siblings) if item is home), len(siblings) if title else 0)
    section = Section(title, list(pages)) if title else None
    siblings[at : at + is_placed] = [section] if section else pages
    for page in pages:
        page.parent = section or parent
    if section:
        section.parent = parent
    nav.homepage = nav.homepage or home
