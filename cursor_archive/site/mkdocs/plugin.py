"""The MkDocs plugin: thin wiring between MkDocs' events and the publication."""

import logging
import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from jinja2 import Environment, MemcachedBytecodeCache
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext
from msgspec.structs import replace

from cursor_archive.archive.catalog import page_files
from cursor_archive.config.finding import note_config
from cursor_archive.config.options import Options, parse_options
from cursor_archive.demo import write_demo_repositories
from cursor_archive.export import export_demo, export_sessions, for_publishing
from cursor_archive.export.filters import NONE_CHOSEN
from cursor_archive.site import site_dir
from cursor_archive.site.addresses import HOME, Addresses
from cursor_archive.site.audience import Audience
from cursor_archive.site.commits import Histories
from cursor_archive.site.mkdocs import theme
from cursor_archive.site.mkdocs.docs_files import add_files, remove_archive_files
from cursor_archive.site.mkdocs.policy import can_have_policy
from cursor_archive.site.mkdocs.stubs import StubPage, add_to_nav, titles_in
from cursor_archive.site.mkdocs.writing import PageWriter
from cursor_archive.site.publication import Publication, read_archive
from cursor_archive.site.rendering import RenderedPages
from cursor_archive.sources.discovery import reads_this_machine
from cursor_archive.support import git
from cursor_archive.support.cache import Cache, Use
from cursor_archive.support.errors import ConfigError, CursorArchiveError, SourceError

log = get_plugin_logger("cursor-archive")

_FIRST, _LAST = 1000, -1000
_I18N = "i18n"
"""This plugin fails on a file that is not on disk, so it must not see ours. Others need to."""


class CursorArchivePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """MkDocs keeps one instance for the life of the process, through every rebuild."""

    options: Options
    audience: Audience | None = None
    """Set by our own `build`, which knows where the site will end up."""

    def __init__(self) -> None:
        self._command, self._dirty = "build", False
        self._exported: Options | None = None
        self._taken: dict[str, bool] = {}
        self._scratch: TemporaryDirectory[str] | None = None
        self._indexing = ExitStack()
        self._open_builds = 0
        self._names_an_archive = False

    @property
    def _is_translation(self) -> bool:
        """Whether an i18n plugin is building a further language, inside the first build."""
        return self._open_builds > 1

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            self.options = parse_options(options, Path(config_file_path).parent if config_file_path else None)
            site_dir.our_folder(self.options)
        except ConfigError as error:
            raise ValidationError(f"Plugin 'cursor-archive': {error}") from error
        self._names_an_archive = bool(options.get("archive"))
        return [], []

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._command, self._dirty, self._open_builds = command, dirty, 0

    def on_shutdown(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self._command, self._dirty, self._exported, self._scratch = "build", False, None, None
        self.audience, self._taken = None, {}

    def on_config(self, config: MkDocsConfig) -> None:
        with _as_plugin_errors():
            self._folder = site_dir.our_folder(self.options)
            theme.install(config, is_whole_site=not self._folder)
            site_dir.check_apart(Path(config.site_dir), self.options)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """All that can fail is done here, before MkDocs empties the site's folder."""
        self._open_builds += 1
        if self._is_translation:
            return
        with _as_plugin_errors():
            options = self.options
            if options.demo:
                options = replace(options, archive=str(self._scratch_folder("demo")))
                write_demo_repositories(code := self._scratch_folder("demo-code"), Path(options.archive))
                options = replace(options, repositories=(str(code),))
            elif config.config_file_path and not self.audience:
                note_config(Path(config.config_file_path).resolve(), Path(options.archive))
            self._export(options)
            self._archive = Path(options.archive).resolve()
            audience = self.audience or self._audience_of(config)
            histories = Histories.find(options, audience.archive or self._archive, self._cache("commits"))
            pages = RenderedPages(self._cache("html"), options.search_everything, bool(histories.roots))
            sessions = read_archive(options, audience, pages, histories, self._scratch_folder("pages"))
            audience.note = histories.note() if any(session.files_changed for session in sessions) else None
            if audience.note and not self.audience:
                log.info(audience.note)  # A warning would fail `--strict` in a shallow checkout.
            for warning in () if self.audience else audience.warnings:
                log.warning(warning)
            if self._names_an_archive and not (sessions or self.audience or _is_an_archive(self._archive)):
                log.warning(
                    f"there is no archive at {self._archive}; correct the option 'archive', "
                    "or start one with `cursor-archive init` or `cursor-archive export`"
                )
            self._publication = Publication(sessions, options, pages, Addresses(config.use_directory_urls))

    def _cache(self, use: Use) -> Cache:
        # The demo is exported to a new folder each time, and shares one cache all the same.
        return Cache.open(
            use, "demo" if self.options.demo else self._archive, is_redacted=self.options.redact
        )

    def _scratch_folder(self, name: str) -> Path:
        self._scratch = self._scratch or TemporaryDirectory(prefix="cursor-archive-")
        folder = Path(self._scratch.name, name).resolve()
        folder.mkdir(exist_ok=True)
        return folder

    def _export(self, options: Options) -> None:
        # `mkdocs serve` watches the archive, so exporting on every rebuild would start the next one.
        if not (options.demo or options.sources) or (self._command == "serve" and self._exported == options):
            return
        report = export_demo(options) if options.demo else export_sessions(for_publishing(options))
        for line in report.summary():
            log.info(line)
        unread = report.problems.warning_lines()
        for line in report.alerts():
            log.log(logging.INFO if line in unread or NONE_CHOSEN in line else logging.WARNING, line)
        if report.failed:
            raise SourceError("the export failed, as its summary above says")
        self._exported, self._taken = options, report.taken()

    def _audience_of(self, config: MkDocsConfig) -> Audience:
        """A site that MkDocs builds in a repository is published from it, even if git ignores the site."""
        if self.options.demo:
            return Audience()
        named = not reads_this_machine(self.options.sources)
        return Audience(git.repository_root(Path(config.docs_dir).resolve()), self._taken, named)

    @event_priority(_FIRST)
    def _files_first(self, files: Files, *, config: MkDocsConfig) -> Files:
        with _as_plugin_errors():
            remove_archive_files(files, Path(config.docs_dir), self._archive)
        if not self._folder:
            theme.remove_unused_files(files, config)
        return files if _I18N in config.plugins else self._with_our_files(files, config)

    @event_priority(_LAST)
    def _files_last(self, files: Files, *, config: MkDocsConfig) -> Files:
        return self._with_our_files(files, config) if _I18N in config.plugins else files

    on_files = CombinedEvent(_files_first, _files_last)

    def _with_our_files(self, files: Files, config: MkDocsConfig) -> Files:
        with _as_plugin_errors():
            folder = Path(config.site_dir, self._folder)
            if not self._is_translation:
                if self._dirty:
                    site_dir.clear_our_pages(folder)
                self._indexing.enter_context(self._publication.indexing(folder, self._cache("search")))
            nav = self._publication.nav()
            pages = {
                view.route: StubPage(view, nav.get(view.route), self._uri(f"{view.route}.md"), config)
                for view in self._publication.views
            }
            self._sections = {route: pages[route] for route in nav}
            assets = [
                File.generated(config, self._uri(uri), content=data) for uri, data in theme.assets().items()
            ]
            add_files(files, [page.file for page in pages.values()] + assets, self._archive)
        return files

    def _uri(self, path: str) -> str:
        return posixpath.join(self._folder, path)

    @event_priority(_LAST)
    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> Navigation:
        titles = titles_in(config.nav)
        # In a larger site, the entry for our home stands for the whole section.
        title = titles.pop(self._uri(f"{HOME}.md"), self.options.nav_title) if self._folder else None
        for page in nav.pages:
            if isinstance(page, StubPage) and page.file.src_uri in titles:
                page.title = titles[page.file.src_uri]
        add_to_nav(nav, list(self._sections.values()), title)
        # `mkdocs serve` adds a script of its own to each page as it sends it.
        has_policy = self._command != "serve" and can_have_policy(config)
        self._writer = PageWriter(
            self._publication, self._sections, config, self._cache("frames"), has_policy=has_policy
        )
        return nav

    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> Environment:
        if self._is_translation:
            # Links to our pages are resolved by now, and the first language has written them.
            for file in [file for file in files if isinstance(file.page, StubPage)]:
                files.remove(file)
        if theme.is_unaltered(config):
            # Escaping is compiled in, so this must share nothing with our own environment.
            env.bytecode_cache = MemcachedBytecodeCache(Cache.open("templates"), prefix="theme")
        return env

    @event_priority(_LAST)
    def on_page_context(
        self, context: TemplateContext, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> TemplateContext:
        if not isinstance(page, StubPage):
            return context
        return {**context, **self._writer.context(page, nav)}  # type: ignore[typeddict-item]

    @event_priority(_LAST)
    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        if not isinstance(page, StubPage):
            return output
        with _as_plugin_errors():
            return self._writer.html(page, output)

    def _write_the_rest(self, *, config: MkDocsConfig) -> None:
        if self._is_translation:
            return
        with _as_plugin_errors():
            self._publication.write_files(Path(config.site_dir, self._folder))
            self._indexing.close()
            self._writer.forget_unused_frames()
            if not self._dirty:
                site_dir.mark_as_ours(Path(config.site_dir))

    @event_priority(_LAST)
    def _close_build(self, *, config: MkDocsConfig) -> None:
        self._open_builds -= 1
        if not self._open_builds:
            del self._publication, self._sections, self._writer
            self._mention_size(Path(config.site_dir))

    def _mention_size(self, site: Path) -> None:
        if self._command != "serve" and not self.audience and (too_large := site_dir.why_too_large(site)):
            # A warning would fail `--strict` for a site that is hosted elsewhere.
            log.log(logging.WARNING if self._command == "gh-deploy" else logging.INFO, too_large)

    on_post_build = CombinedEvent(_write_the_rest, _close_build)

    def on_build_error(self, *, error: Exception) -> None:
        self._open_builds = 0
        with suppress(Exception):
            self._indexing.__exit__(type(error), error, None)

    def on_serve(
        self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> LiveReloadServer:
        if self._archive.is_dir() and not self._archive.is_relative_to(Path(config.docs_dir).resolve()):
            server.watch(str(self._archive))
        return server


def _is_an_archive(folder: Path) -> bool:
    """One can be without pages: `init` has just made it, or its sessions were removed."""
    return any((folder / name).exists() for name in (".gitattributes", ".removed")) or bool(
        page_files(folder)
    )


@contextmanager
def _as_plugin_errors() -> Iterator[None]:
    """MkDocs shows only its own errors without a traceback."""
    try:
        yield
    except (CursorArchiveError, OSError) as error:
        raise PluginError(f"cursor-archive: {error}") from error
