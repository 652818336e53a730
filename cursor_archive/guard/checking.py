"""Looks for all that must not be committed: in the pages on disk, and in those that git has staged."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path

from cursor_archive.archive.catalog import markdown_files, paths_by_key, removed_keys, twins_among
from cursor_archive.archive.conflicts import is_in_conflict
from cursor_archive.archive.names import current, key_in_name
from cursor_archive.archive.page_file import CONFLICT
from cursor_archive.archive.session_files import SessionFiles
from cursor_archive.archive.stored import has_its_hash, meta_without_leftovers
from cursor_archive.config.options import Options
from cursor_archive.guard.gate import check_files
from cursor_archive.guard.privacy import about_to_be_shared
from cursor_archive.redact import Finding
from cursor_archive.support import git

LEFTOVER = "front-matter that repeats what was taken out by hand"
REMOVED = "page of a removed session"
TWIN = "another page has the same key; `cursor-archive export` joins them"
PRIVATE = "page of a private session"
_MENDING = "`cursor-archive export` mends them"
_CURES = {
    CONFLICT: _MENDING,
    TWIN: _MENDING,
    REMOVED: _MENDING,
    PRIVATE: "`cursor-archive remove KEY` takes out a private session",
}
_SCRUBBING = "`cursor-archive scrub` redacts them, and `redact_allow` passes a false alarm"

Found = list[tuple[Path, Finding]]


def check_pages(places: Sequence[Path], options: Options) -> tuple[int, Found, Found]:
    """The number of pages, the findings on disk, and the findings in staged versions that differ."""
    count, on_disk, staged = 0, [], []
    for (root, _), its in _grouped(places, Path(options.archive)).items():
        files = [file for place in its for file in ([place] if place.is_file() else markdown_files(place))]
        count += len(files)
        on_disk += check_files(files, options, root)
        on_disk += _faults(root, its)
        on_disk += _removed_among(files, root)
        private = about_to_be_shared(root, options.author or git.user_name(root))
        on_disk += [(path, Finding(1, PRIVATE)) for path in _within(private, its)]
        staged += _in_the_index(its, root, options)
    return count, on_disk, staged


def _grouped(places: Sequence[Path], archive: Path) -> dict[tuple[Path, Path | None], list[Path]]:
    """By their archive and their repository, which are asked once for all the pages that a hook names."""
    groups = defaultdict(list)
    for place in map(Path.resolve, places):
        root = archive if place.is_relative_to(archive) else _folder(place)
        groups[root, git.repository_root(place)].append(place)
    return groups


def _folder(place: Path) -> Path:
    return place.parent if place.is_file() else place


def _within(paths: Iterable[Path], places: Sequence[Path]) -> list[Path]:
    named = set(places)
    return [path for path in paths if not named.isdisjoint((path, *path.parents))]


def cure_for(finding: Finding) -> str:
    return _CURES.get(finding.kind, _SCRUBBING)


def page_folders_of(repository: Path | None) -> list[Path]:
    """The folders in which git has session pages, committed or staged."""
    files = git.tracked_markdown(repository) if repository else []
    return sorted({file.parent for file in files if key_in_name(file.name)})


def _faults(root: Path, places: Sequence[Path]) -> Iterator[tuple[Path, Finding]]:
    for key, paths in _sessions_in(places):
        changed = list(filterfalse(_is_untouched, paths))
        if conflicted := list(filter(is_in_conflict, changed)):
            yield from ((path, Finding(1, CONFLICT)) for path in conflicted)
            continue
        if len(paths) > 1:
            twins = twins_among(SessionFiles.read(root, key, paths).pages)
            yield from ((shorter.path, Finding(1, TWIN)) for shorter, _ in twins)
        pages = SessionFiles.read(root, key, paths).pages if changed else []
        if pages and meta_without_leftovers(pages) != pages[0].meta:
            yield pages[0].path, Finding(1, LEFTOVER)


def _is_untouched(path: Path) -> bool:
    content = path.read_bytes()
    return has_its_hash(content) and not is_in_conflict(path, content)


def _sessions_in(places: Sequence[Path]) -> Iterator[tuple[str, list[Path]]]:
    """A page that is named brings along the other files of its session."""
    named = set(places)
    for folder in dict.fromkeys(map(_folder, places)):
        for key, paths in paths_by_key(folder).items():
            if folder in named or not named.isdisjoint(paths):
                yield key, paths


def _removed_among(files: Sequence[Path], root: Path) -> Found:
    """Git keeps a page that one branch removed and another changed."""
    removed = removed_keys(root)
    return [(file, Finding(1, REMOVED)) for file in current(files) if key_in_name(file.name) in removed]


def _in_the_index(places: Sequence[Path], root: Path, options: Options) -> Found:
    with tempfile.TemporaryDirectory(prefix="cursor-archive-") as folder:
        copy, files = Path(folder).resolve(), []
        staged = dict(git.staged_but_changed(Path(os.path.commonpath(places)), ".md"))
        for path in _within(staged, places):
            files.append(file := copy / path.relative_to(root))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(staged[path])
        found = [*check_files(files, options, copy), *_faults(copy, [copy]), *_removed_among(files, root)]
        return [(root / path.relative_to(copy), finding) for path, finding in found]
