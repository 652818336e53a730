"""Keeps the database in the cache, and sees at little cost whether the archive has changed since."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from cursor_archive.archive.files import markdown_files, removed_keys
from cursor_archive.archive.names import key_in_name
from cursor_archive.config.options import Options
from cursor_archive.redact.custom import CustomRules
from cursor_archive.search.terminal.database import SCHEMA, Database
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import ArchiveError
from cursor_archive.support.hashing import fingerprint


class Indexed(NamedTuple):
    warnings: list[str]
    """About what is left out."""
    telling: set[str | None]
    """The keys whose files can decide what is shown of other sessions, as a draft hides its subtasks."""


class _State(NamedTuple):
    settings: str
    stamps: dict[str | None, str]
    """Of the files that have each key in their name, or none."""
    indexed: Indexed


Answer = TypeVar("Answer")
Files = dict[str | None, list[Path]]
Refresh = Callable[[sqlite3.Connection, Files, bool], Indexed]
"""Brings the database in line with some keys' files. It is told whether those are the whole archive."""

_NAME = "index"
_SECONDS_TO_WAIT = 600
"""For another search that is still indexing."""


def consult(
    options: Options, refresh: Refresh, ask: Callable[[Database], Answer]
) -> tuple[Answer, list[str]]:
    """What `ask` makes of the current index, and the warnings of the last `refresh`."""
    cache = Cache.open("terminal", Path(options.archive), is_redacted=options.redact)
    if not cache.has(_NAME):
        cache.keep_only([])  # The index of an older release.
    try:
        return _consult(cache.file(_NAME), options, refresh, ask)
    except (sqlite3.DatabaseError, msgspec.DecodeError):
        cache.keep_only([])
    try:
        return _consult(cache.file(_NAME), options, refresh, ask)
    except sqlite3.DatabaseError as error:
        raise ArchiveError(f"SQLite cannot keep the search index in {cache.folder}: {error}") from None


def _consult(
    file: Path, options: Options, refresh: Refresh, ask: Callable[[Database], Answer]
) -> tuple[Answer, list[str]]:
    with closing(sqlite3.connect(file, _SECONDS_TO_WAIT, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE")
        for statement in SCHEMA:
            connection.execute(statement)
        indexed = _brought_up_to_date(connection, options, refresh)
        return ask(Database(connection)), indexed.warnings


def _brought_up_to_date(connection: sqlite3.Connection, options: Options, refresh: Refresh) -> Indexed:
    """Only the sessions that changed are read, unless the change can reach others."""
    files, settings = _files(Path(options.archive)), _settings(options)
    stamps = {key: fingerprint(map(_stamp, paths)) for key, paths in files.items()}
    row, indexed = connection.execute("SELECT packed FROM state").fetchone(), None
    if row and (last := msgspec.msgpack.decode(row[0], type=_State)).settings == settings:
        changed, telling = {key for key, _ in last.stamps.items() ^ stamps.items()}, last.indexed.telling
        if not changed:
            return last.indexed
        if changed.isdisjoint(telling):
            indexed = refresh(connection, {key: files.get(key, []) for key in telling | changed}, False)
    if not indexed or indexed.telling != telling:
        indexed = refresh(connection, files, True)
    connection.execute("DELETE FROM state")
    connection.execute("INSERT INTO state VALUES (?)", (msgspec.msgpack.encode((settings, stamps, indexed)),))
    # What was indexed is kept, even if the search is then interrupted.
    connection.execute("COMMIT")
    connection.execute("BEGIN")
    return indexed


def _files(root: Path) -> Files:
    files: Files = {}
    for path in markdown_files(root):
        files.setdefault(key_in_name(path.name), []).append(path)
    return files


def _stamp(path: Path) -> object:
    stat = path.stat()
    return str(path), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _settings(options: Options) -> str:
    rules = CustomRules.of(options).digest if options.redact else ""
    removed = sorted(removed_keys(Path(options.archive)))
    return fingerprint([removed, rules, options.search_everything, options.timezone])
