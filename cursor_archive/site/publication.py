"""All that is published of an archive, as pages and files. The plugin hands it to MkDocs."""

import shutil
from contextlib import AbstractContextManager
from functools import cache, partial
from pathlib import Path

import jinja2
from markupsafe import Markup

from cursor_archive import search
from cursor_archive.archive import catalog
from cursor_archive.archive.conflicts import is_in_conflict
from cursor_archive.archive.page_file import CONFLICT
from cursor_archive.archive.withholding import fit_to_publish
from cursor_archive.config.options import Options
from cursor_archive.guard.gate import enforce
from cursor_archive.search.index import write_index
from cursor_archive.site import downloads, wording
from cursor_archive.site.addresses import FILES, HOME, SEARCH, STATS, Addresses
from cursor_archive.site.audience import Audience
from cursor_archive.site.changes import changes_route
from cursor_archive.site.commits import Histories
from cursor_archive.site.references import References
from cursor_archive.site.rendering import RenderedPages
from cursor_archive.site.searchable import document_of
from cursor_archive.site.sessions import SiteSession, link_sessions
from cursor_archive.site.site_dir import our_folder
from cursor_archive.site.views import charts, groups
from cursor_archive.site.views.changes import changes_views
from cursor_archive.site.views.files import PATHS_SCRIPT, FileIndex
from cursor_archive.site.views.listings import group_views, home_views
from cursor_archive.site.views.session import session_views
from cursor_archive.site.views.stats import stats_views
from cursor_archive.site.views.view import PageView
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.hashing import fingerprint
from cursor_archive.support.parallel import alongside
from cursor_archive.support.wording import counted

BODY = "<ca-body>"
"""Stands for a session's body until the page is written. No escaped text can spell it."""
_TYPICAL_SESSION_BYTES = 100_000
_NAV = {
    HOME: "Recent",
    **{grouping.route: f"{grouping.noun}s" for grouping in groups.GROUPINGS},
    FILES: "Files",
    STATS: "Stats",
    SEARCH: "Search",
}


def read_archive(
    options: Options, audience: Audience, pages: RenderedPages, histories: Histories, scratch: Path
) -> list[SiteSession]:
    """Raises GateError before anything of a page that holds a secret is rendered or cached."""
    root = Path(options.archive)
    files, parents = catalog.page_files(root), catalog.removed_parents(root)
    sessions = audience.among(
        catalog.published_sessions(files, parents, revisions=options.show_revisions), options
    )
    paths = [page.path for session in sessions for page in session.parts]
    if conflicted := next(filter(is_in_conflict, paths), None):
        raise ArchiveError(f"{conflicted}: {CONFLICT}")
    enforce(paths, options)
    audience.warnings += [
        f"{shorter.relative} and {longer.relative} are the same page, so the site shows only the longer; "
        "`cursor-archive export` joins them"
        for shorter, longer in catalog.twins_among(files)
        if longer.path in paths
    ]
    unshared = {one.key: audience.unshared(one) for one in sessions if not one.revision}
    hidden = {*parents, *(page.key for page in files)} - {session.key for session in sessions}
    sessions = fit_to_publish(
        sessions, hidden, catalog.children_of(parents | catalog.parents_of(files)), scratch
    )
    paths = [page.path for session in sessions for page in session.parts]
    linked = link_sessions(sessions, pages.prepare(paths), options.timezone)
    for session in linked:
        session.unshared = unshared[session.key]
    histories.add_commits(linked, sessions, pages, options)
    return linked


class Publication:
    def __init__(
        self, sessions: list[SiteSession], options: Options, pages: RenderedPages, addresses: Addresses
    ) -> None:
        self._sessions, self._options, self._pages, self.addresses = sessions, options, pages, addresses
        self.is_whole_site = not our_folder(options)
        self._references = References(sessions, Path(options.archive).resolve(), addresses)
        current = [session for session in sessions if not session.revision]
        self._file_index = FileIndex(current)
        made_from = {
            one: fingerprint((part.route, pages.keys[part.path]) for part in one.parts) for one in sessions
        }
        self.views = [
            *home_views(current),
            *group_views(current),
            *self._file_index.views(),
            *stats_views(current),
            PageView(SEARCH, "Search", "search.html", SEARCH, {"source_names": wording.source_names()}),
            *(view for one in sessions for view in session_views(one, made_from[one])),
            *(view for one in sessions for view in changes_views(one, made_from[one], pages)),
        ]

    def nav(self) -> dict[str, str]:
        """Titles by route. Sessions stay out of it, since every page repeats the whole nav."""
        routes = {view.route for view in self.views}
        return {route: title for route, title in _NAV.items() if route in routes}

    def search_values(self, route: str) -> dict[str, str]:
        return {
            "search_root": self.addresses.root(route),
            "search_page": self.addresses.between(route, SEARCH),
        }

    def html(self, view: PageView) -> str:
        """A page's content. A session's body comes later, as each level of template would copy it."""
        root = self.addresses.root(view.route)
        values = {
            **view.all_values(),
            **self.search_values(view.route),
            "title": view.title,
            "root": root,
            "link": partial(self._link, view.route, root),
        }
        if view.part:
            values["body"] = Markup(BODY)
        return templates().get_template(view.template).render(values)

    def with_body(self, frame: str, view: PageView) -> str:
        if not view.part:
            return frame
        return frame.replace(BODY, self._references.resolve(self._pages.html(view.part.path), view.part), 1)

    def _link(self, start: str, root: str, route: str, anchor: str = "") -> str:
        if anchor and route == start:
            # With the file's name, a page that was opened with a query would be loaded again.
            return f"#{anchor}"
        return root + self.addresses.url(route) + (f"#{anchor}" if anchor else "")

    def write_files(self, folder: Path) -> None:
        """Call it after the pages are written, as they decide which pictures are shown."""
        for part in (part for session in self._sessions for part in session.parts):
            script = self._pages.script(part.path)
            _with_folder(folder / f"{part.route}{downloads.SUFFIX}").write_bytes(script)
        for picture in self._references.pictures:
            shutil.copyfile(Path(self._options.archive, picture), _with_folder(folder / picture))
        _with_folder(folder / PATHS_SCRIPT).write_bytes(self._file_index.paths_script(self.addresses))

    def indexing(self, folder: Path, cache: Cache) -> AbstractContextManager[None]:
        """Write the search index while the block runs."""
        write = partial(write_index, folder=folder, passages_of=self._pages.passages, cache=cache)
        documents = [document_of(one, self.addresses, self._pages.keys) for one in self._sessions]
        size = sum(page.stat().st_size for page in self._pages.keys)
        return alongside(write, documents, max(len(documents), size // _TYPICAL_SESSION_BYTES))


def _with_folder(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


@cache
def templates() -> jinja2.Environment:
    """Our own environment, since the theme's escapes nothing."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).parent / "templates", search.TEMPLATES]),
        autoescape=True,
        auto_reload=False,
        bytecode_cache=jinja2.MemcachedBytecodeCache(Cache.open("templates"), prefix="ours"),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    spellings = (wording.exact, wording.compact, wording.dollars, wording.source_name)
    labels = (groups.project_of, groups.author_of, groups.month_of, groups.tags_of, changes_route)
    environment.filters.update({function.__name__: function for function in (*spellings, *labels)})
    environment.globals.update(count=counted, plot_width=charts.PLOT_WIDTH, plot_height=charts.PLOT_HEIGHT)
    return environment
