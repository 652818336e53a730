"""What `blame` and `commits` start from: a repository, its archive, and the addresses of the pages."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from urllib.parse import quote

from cursor_archive.archive.catalog import PageFile
from cursor_archive.blame.attribution import Attribution
from cursor_archive.blame.forge import Forge
from cursor_archive.blame.locating import setup_for
from cursor_archive.blame.repository import Repository
from cursor_archive.blame.sessions import Turn, read_sessions, shown_sessions
from cursor_archive.cli.terminal import warn
from cursor_archive.config.mkdocs_yml import site_address
from cursor_archive.guard.gate import Gate, check_files
from cursor_archive.redact import Redactor
from cursor_archive.site.addresses import Addresses, session_route
from cursor_archive.support import git
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import ConfigError, GitError

_MOST_BYTES_SCANNED = 4 * 2**20


class Inquiry:
    def __init__(
        self,
        folder: Path,
        archive: str | None,
        config: Path | None,
        projects: Collection[str],
        *,
        is_for_others: bool = False,
    ) -> None:
        """What is for others leaves out private sessions."""
        if not (root := git.repository_root(folder)):
            raise GitError(f"{folder} is not in a git repository")
        setup = setup_for(root, archive, config)
        self.root, self.options, self.archive = root, setup.options, Path(setup.options.archive)
        self.redactor = Redactor(self.options)
        self._config, self._projects, self._is_for_others = setup.config, projects, is_for_others

    def attribution(self) -> Attribution:
        archived, faults = shown_sessions(self.archive)
        for fault in faults:
            warn(f"left out: {self.redactor.without_words(fault)}")
        if self._is_for_others:
            from cursor_archive.site.audience import without_private

            archived = without_private(archived)
        sessions = read_sessions(archived, Cache.open("edits", self.archive, is_redacted=self.options.redact))
        known = {session.project[0].casefold() or "no-project" for session in sessions}
        if unknown := next((name for name in self._projects if name.casefold() not in known), None):
            raise ConfigError(f"the archive has no project '{unknown}'; it has: {', '.join(sorted(known))}")
        return Attribution(Repository(self.root, sessions, self.options, self._projects))

    def is_known_clean(self, turns: Iterable[Turn]) -> bool:
        """The gate's verdicts are cached, but a first scan of many pages is slower than to `redact`."""
        sessions = {one.session for one in _with_typed(turns)}
        pages = [page.path for session in sessions for page in session.archived.parts]
        unknown = filterfalse(Gate(self.archive, self.redactor).knows_body_of, pages)
        is_little = sum(page.stat().st_size for page in unknown) <= _MOST_BYTES_SCANNED
        return is_little and not check_files(pages, self.options, self.archive)

    def redact(self, turns: Iterable[Turn]) -> bool:
        """A page can be older than the rules, or edited by hand. Says whether anything was taken out."""
        every = _with_typed(turns)
        texts, found = self.redactor.scrub([[turn.prompt, turn.author, turn.session.title] for turn in every])
        for turn, its in zip(every, texts, strict=True):
            turn.prompt, turn.author, turn.session.title = its
        return bool(found)

    def on_site(self, page: PageFile, anchor: str) -> str | None:
        site_url, directory_urls = self._site
        route = session_route(page.relative, page.key)
        url = Addresses(directory_urls).hosted(site_url, self.options.site_folder, route)
        return _with_anchor(url, anchor) if site_url else None

    def on_the_web(self, page: PageFile, anchor: str) -> str | None:
        """On the site, else among the files of the archive's repository. An address cannot be redacted."""
        if self.redactor.without_words(page.relative) != page.relative:
            return None
        if (url := self.on_site(page, anchor)) or not self._forge:
            return url
        root, forge, revision = self._forge
        return _with_anchor(forge.file(revision, page.path.relative_to(root).as_posix()), anchor)

    @cached_property
    def _site(self) -> tuple[str, bool]:
        return site_address(self._config) if self._config else ("", False)

    @cached_property
    def _forge(self) -> tuple[Path, Forge, str] | None:
        root = git.repository_root(self.archive)
        forge = Forge.of(root) if root and git.has_tracked_files(self.archive) else None
        if not (root and forge):
            return None
        # Pages that are in the pull request itself are not on the default branch yet.
        return root, forge, (root == self.root and git.head(root)) or "HEAD"


def _with_typed(turns: Iterable[Turn]) -> list[Turn]:
    return list(dict.fromkeys(one for turn in dict.fromkeys(turns) for one in (turn, turn.typed())))


def _with_anchor(url: str, anchor: str) -> str:
    return f"{url}#{quote(anchor)}" if anchor else url
