"""A CSV dump of `cursorDiskKV`, loaded into a database in memory and then read as any other."""

import csv
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from cursor_archive.errors import SourceError
from cursor_archive.sources.cursor.database import CHATS, Rows, stamp

MAX_DUMP_BYTES = 256 * 2**20

_KEY = r"(?:bubbleId:|composer(?:Data:|ConvHeaders:|\.content\.)|[a-z]+(?:[A-Z][a-z]+)+:(?=[\w-]+:))"
_ROW_NUMBER = r'(?:"?\d{1,12}"?[,;\t|] *)?'
_ROW_START = re.compile(
    rf'(?<![^\r\n])[ \t]*+{_ROW_NUMBER}(?:"(?P<quoted>{_KEY}[^"]{{1,2000}})"'
    rf'|(?P<bare>{_KEY}[^,;\t|"\r\n]{{1,2000}})) *(?P<separator>[,;\t|]) *'
)


@dataclass(frozen=True, slots=True)
class Dump:
    path: Path

    @contextmanager
    def reading(self) -> Iterator[Rows]:
        yield Rows(_loaded(self.path, stamp(self.path)))


@lru_cache(maxsize=1)
def _loaded(path: Path, _state: object) -> sqlite3.Connection:
    import charset_normalizer  # slow to import, and seldom needed

    if path.stat().st_size > MAX_DUMP_BYTES:
        raise SourceError(f"{path} is larger than {MAX_DUMP_BYTES // 2**20} MB; name the database instead")
    dump = str(charset_normalizer.from_path(path).best() or "")
    if not _ROW_START.search(dump):
        raise SourceError(f'{path} has no row of a key and then its value, like bubbleId:SESSION:ID,"{{…}}"')
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    connection.execute(f"CREATE TABLE {CHATS} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
    connection.executemany(f"INSERT INTO {CHATS} VALUES (?, ?)", _rows(dump))
    return connection


def _rows(dump: str) -> Iterator[tuple[str, str | None]]:
    """Rows are told apart by their keys, so that one with an open quote does not swallow the next."""
    csv.field_size_limit(MAX_DUMP_BYTES)
    for start, following in pairwise([*_ROW_START.finditer(dump), None]):
        if start:
            rest = dump[start.end() : following.start() if following else None]
            yield (start["quoted"] or start["bare"]).strip(), _value(rest, start["separator"])


def _value(rest: str, separator: str) -> str | None:
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", rest)
    if rest.startswith('"'):
        value = next(csv.reader(lines, delimiter=separator))[0]
    else:
        value = lines[0].strip().rstrip(separator)
    return None if value.strip() in ("", "NULL") else value
