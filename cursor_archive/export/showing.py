"""One session's page for `show`: as the archive has it, or as an export would leave it."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cursor_archive.archive import catalog
from cursor_archive.archive.authorship import continuation_key
from cursor_archive.archive.catalog import ArchivedSession, PageFile
from cursor_archive.archive.conflicts import is_in_conflict
from cursor_archive.archive.disk import write_files
from cursor_archive.archive.ids import keys_named, required_keys
from cursor_archive.archive.lookup import Lookup
from cursor_archive.archive.names import images_folder
from cursor_archive.archive.page_file import CONFLICT, read_body
from cursor_archive.archive.session_files import Change, SessionFiles
from cursor_archive.archive.subtasks import SUBTASK
from cursor_archive.archive.withholding import fit_to_publish
from cursor_archive.config.choices import private_sessions
from cursor_archive.config.options import Options
from cursor_archive.export.choice import Choice, choose
from cursor_archive.export.listing import facts_of
from cursor_archive.export.memory import recall
from cursor_archive.export.preparation import Preparation, SkipError
from cursor_archive.export.relatives import Relatives
from cursor_archive.export.report import Outcome, State
from cursor_archive.export.selection import without_filters
from cursor_archive.export.worker import Job, SessionExporter
from cursor_archive.guard.gate import check_files
from cursor_archive.guard.privacy import has_private_mark
from cursor_archive.model.problems import Problems
from cursor_archive.pages.frontmatter import Meta, join_page
from cursor_archive.pages.text import clean
from cursor_archive.reading.prose import prose_of, title_in
from cursor_archive.redact import Redactor
from cursor_archive.support.errors import ArchiveError, ConfigError, SourceError

DRAFT, PRIVATE = "a draft", "private"
_HAS_MORE = "this has changes that are not in the archive yet; `show ID --archive DIR` leaves them out"


@dataclass(slots=True)
class Shown:
    session: ArchivedSession
    root: Path
    """The folder that has its pictures: the archive, or a copy of this session."""
    archived: list[Path]
    """Its files in the archive, which anybody may have edited."""
    kept_back: str = ""
    """Why it is not for others, if it is not."""


@dataclass(slots=True)
class Showing:
    """Nothing is written but into `scratch`."""

    options: Options
    scratch: Path
    problems: Problems = field(default_factory=Problems)
    notes: list[str] = field(default_factory=list)

    def from_archive(self, wanted: str) -> Shown:
        lookup = Lookup.of(root := Path(self.options.archive))
        ids = dict.fromkeys(catalog.removed_keys(root), "") | lookup.ids_like(wanted)
        key = _one_key(wanted, ids, f"`cursor-archive list --archive {root}` shows them")
        return self._shown(lookup, key, lookup)

    def from_anywhere(self, wanted: str, *, only_stores: bool) -> Shown:
        preparation = Preparation.of(without_filters(self.options))
        preparation.redactor.expect_work()
        lookup = Lookup.of(root := Path(self.options.archive))
        choice = choose(preparation, root, lookup.paths, self.problems, ())
        # A continuation has only its key, and the id names the first page.
        own = {continuation_key(key, preparation.author or ""): key for key in choice.found.refs}
        own = {first: key for key, first in own.items() if key in choice.refs}
        ids = {key: ref.id for key, ref in choice.refs.items()}
        ids |= {first: ids[key] for first, key in own.items()} | dict.fromkeys(own.values(), "")
        if not only_stores:
            ids = dict.fromkeys(choice.removed, "") | lookup.ids_like(wanted) | ids
        key = _one_key(wanted, ids, "`cursor-archive list` shows them")
        key = key if key.startswith(wanted.lower()) else own.get(key, key)
        if key in choice.removed:
            raise _removed(key)
        if key not in choice.refs:
            return self._shown(lookup, key, lookup)
        return self._merged(preparation, choice, lookup, key)

    def markdown(self, shown: Shown) -> Iterator[str]:
        meta, bodies = self._redacted(shown)
        yield join_page(meta, "")
        yield from (("\n" if number else "") + body for number, body in enumerate(bodies))

    def prose(self, shown: Shown) -> Iterator[str]:
        meta, bodies = self._redacted(shown)
        yield prose_of(title_in(meta), bodies)

    def _redacted(self, shown: Shown) -> tuple[Meta, Iterator[str]]:
        """A teammate's page knows nothing of this person's `redact_words`, and can hold control codes."""
        meta = facts_of(shown.session.meta) | {"key": shown.session.key}
        bodies = (clean(read_body(part.path)) for part in shown.session.parts)
        if not (findings := check_files(shown.archived, self.options, Path(self.options.archive))):
            return meta, bodies
        self.notes.append(
            f"{findings[0][0]} holds what must not be published, and is printed without it; "
            "`cursor-archive scrub` redacts the file"
        )
        scrub = Redactor(self.options).scrub
        return scrub(meta)[0], (scrub(body)[0] for body in bodies)

    def _merged(self, preparation: Preparation, choice: Choice, lookup: Lookup, key: str) -> Shown:
        """The export's own plan, so that what was taken out of the page stays out."""
        pages = _readable(lookup, key)
        children = catalog.children_of(choice.parents)
        relatives = Relatives(choice.archived, children, choice.removed, choice.hidden() - {key})
        exporter = SessionExporter(lookup.root, self.options, preparation, relatives, True, False)
        job, is_private = Job(choice.refs[key], key, False), key in choice.private
        if outcome := self._remembered(exporter, job):
            self.problems.merge(outcome.problems)
            return self._noted(self._shown(lookup, key, lookup), outcome, is_private)
        try:
            plan, files = exporter.planned(job, self.problems, {})
        except (SkipError, SourceError) as error:
            if not pages:
                raise SourceError(f"session {key} cannot be shown: {error}") from None
            self.notes.append(f"this is the archive's page; the store's session was not used: {error}")
            return self._shown(lookup, key, lookup)
        if plan.outcome.has_written:
            shown = self._shown(self._copied(files, plan.change, pages), files.key, lookup)
            shown.archived = [page.path for page in pages]
            self.notes += [_HAS_MORE] if pages else []
        else:
            shown = self._shown(lookup, key, lookup)
        return self._noted(shown, plan.outcome, is_private)

    def _noted(self, shown: Shown, outcome: Outcome, is_private: bool) -> Shown:
        if outcome.state is State.HELD:
            self.notes.append(f"any newer turns in the store are not shown: {outcome.reason}")
        if outcome.is_private or is_private:
            shown.kept_back = PRIVATE
        return shown

    def _remembered(self, exporter: SessionExporter, job: Job) -> Outcome | None:
        """What the last export found, if neither the session nor its page has changed since."""
        with suppress(ConfigError):  # A filter that an export refuses does not concern `show`.
            memo = recall(exporter.root, Preparation.of(self.options).digest()).get(job.key)
            return exporter.recalled((job, memo)) if memo else None
        return None

    def _copied(self, files: SessionFiles, change: Change, begun_on: list[PageFile]) -> Lookup:
        """A copy of the session's files, with the change made."""
        copy = self.scratch / "archive"
        if begun_on and (images := images_folder(begun_on[0].path)).is_dir() and not images.is_symlink():
            shutil.copytree(images, copy / images.relative_to(files.root), symlinks=True)
        kept = {page.path: page.path.read_bytes for page in files.pages if page.path not in change.deletions}
        write_files({copy / path.relative_to(files.root): it for path, it in (kept | change.writes).items()})
        return Lookup.of(copy)

    def _shown(self, source: Lookup, key: str, archive: Lookup) -> Shown:
        """`source` has the session's files, and `archive` those of its relatives."""
        pages, marks = _readable(source, key), catalog.removed_parents(archive.root)
        above, private = archive.ancestors(pages), private_sessions()
        has_subtasks = any(SUBTASK.encode() in page.path.read_bytes() for page in pages)
        family = [*pages, *above, *(archive.children(pages[0]) if has_subtasks else ())]
        parents = private | marks | catalog.parents_of(family)
        if key in catalog.with_descendants(marks, parents):
            raise _removed(key)
        twins = {shorter.path for shorter, _ in catalog.twins_among(pages)}
        if not (parts := [page for page in pages if page.path not in twins]) or parts[0].part != 1:
            raise ArchiveError(f"the first page of session {key} is gone; restore it from git")
        kinds = {
            DRAFT: {page.key for page in family if page.is_draft},
            PRIVATE: {*private, *(page.key for page in family if has_private_mark(page.meta.get("title")))},
        }
        its = [kind for kind, keys in kinds.items() if key in catalog.with_descendants(keys, parents)]
        # Whoever reads a hidden session reads its subtasks too.
        hidden = set(marks).union(*(keys for kind, keys in kinds.items() if kind not in its))
        if has_subtasks:
            hidden |= archive.without_first_part() | self._excluded(family)
        children = catalog.children_of(parents)
        (session,) = fit_to_publish([ArchivedSession(key, parts)], hidden, children, self.scratch / "fit")
        return Shown(session, source.root, [page.path for page in parts], its[-1] if its else "")

    def _excluded(self, pages: list[PageFile]) -> set[str]:
        ids = catalog.ids_of(pages)
        return {key for name in self.options.exclude_ids for key in keys_named(name, ids)}


def _one_key(wanted: str, ids: dict[str, str], way_out: str) -> str:
    key, *others = required_keys(wanted, ids, way_out)
    if others:
        raise ConfigError(f"sessions of two sources have the id '{wanted}'; give the key of one")
    return key


def _readable(lookup: Lookup, key: str) -> list[PageFile]:
    pages = lookup.files(key).pages
    if conflicted := next((page for page in pages if is_in_conflict(page.path)), None):
        raise ArchiveError(f"{conflicted.path}: {CONFLICT}")
    return pages


def _removed(key: str) -> ConfigError:
    return ConfigError(f"session {key} was removed from this archive for good")
