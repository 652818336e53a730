"""Brings the database in line with the archive's sessions. Only those that changed are read."""

import sqlite3
from collections.abc import Container, Iterable, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import msgspec

from cursor_archive.reading.passages import Field
from cursor_archive.search import words
from cursor_archive.search.documents import Document, PassagesOf
from cursor_archive.search.rows import Row, session_rows
from cursor_archive.search.terminal.database import (
    FIELD_SHIFT,
    NUMBER_SHIFT,
    SESSION_SHIFT,
    TABLES,
    Listing,
    spellings,
)
from cursor_archive.support.hashing import fingerprint
from cursor_archive.support.parallel import map_in_processes

_AT_ONCE = 400
"""Sessions. Workers are quicker than SQLite, and their results would pile up."""


class _Passage(NamedTuple):
    field: Field
    row: Row
    length: int
    spelled: list[str]


def update(
    connection: sqlite3.Connection,
    wanted: Sequence[tuple[Document, Listing]],
    keys: Container[str | None] | None,
    passages_of: PassagesOf,
) -> None:
    """With `keys`, only those sessions can have left."""
    by_content = {
        fingerprint([document.key, document.indexed()]): (document, one) for document, one in wanted
    }
    rows = connection.execute("SELECT number, key, indexed, listing FROM sessions").fetchall()
    stored = {
        indexed: (number, msgspec.msgpack.decode(packed, type=Listing).field_lengths)
        for number, key, indexed, packed in rows
        if keys is None or key in keys or indexed in by_content
    }
    connection.executemany("DELETE FROM sessions WHERE number = ?", (one[:1] for one in stored.values()))
    number = max((row[0] for row in rows), default=0)
    gone = set().union(*(_remove(connection, stored[name][0]) for name in stored.keys() - by_content.keys()))
    new = [name for name in by_content if name not in stored]
    for batch in (new[start : start + _AT_ONCE] for start in range(0, len(new), _AT_ONCE)):
        read = map_in_processes(partial(_read, passages_of), [by_content[name][0] for name in batch])
        for name, passages in zip(batch, read, strict=True):
            number += 1
            stored[name] = number, _add(connection, number, passages)
            gone -= {hash(passage.row.text) for passage in passages}
    for name, (_, listing) in by_content.items():
        number, listing.field_lengths = stored[name]
        row = (number, listing.key, name, msgspec.msgpack.encode(listing))
        connection.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", row)
    if gone:
        # FTS5 only marks what is deleted, and keeps its words until it is merged.
        for table in TABLES:
            connection.execute(f"INSERT INTO {table}({table}) VALUES ('optimize')")


def _read(passages_of: PassagesOf, document: Document) -> list[_Passage]:
    rows = sorted(session_rows(document, passages_of), key=itemgetter(0))
    return [_Passage(field, row, *_spelled(row.text)) for field, row in rows]


def _spelled(text: str) -> tuple[int, list[str]]:
    tokens = list(map(spellings, words.tokens(text)))
    return len(tokens), [" ".join(map(itemgetter(table), tokens)) for table in range(len(TABLES))]


def _add(connection: sqlite3.Connection, session: int, passages: Iterable[_Passage]) -> list[int]:
    """Returns the length of each field."""
    lengths = [0] * len(Field)
    for number, (field, row, length, spelled) in enumerate(passages):
        lengths[field] += length + 1
        rowid = session << SESSION_SHIFT | field << FIELD_SHIFT | number << NUMBER_SHIFT | length.bit_length()
        values = (rowid, row.part, row.anchor, row.label, row.text, row.prompt)
        connection.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", values)
        for table, text in zip(TABLES, spelled, strict=True):
            connection.execute(f"INSERT INTO {table}(rowid, text) VALUES (?, ?)", (rowid, text))
    return lengths


def _remove(connection: sqlite3.Connection, session: int) -> set[int]:
    """Returns the hashes of its texts."""
    ids = (session << SESSION_SHIFT, session + 1 << SESSION_SHIFT)
    passages = connection.execute("SELECT id, text FROM passages WHERE id >= ? AND id < ?", ids).fetchall()
    for rowid, text in passages:
        for table, spelled in zip(TABLES, _spelled(text)[1], strict=True):
            sql = f"INSERT INTO {table}({table}, rowid, text) VALUES ('delete', ?, ?)"
            connection.execute(sql, (rowid, spelled))
    connection.execute("DELETE FROM passages WHERE id >= ? AND id < ?", ids)
    return {hash(text) for _, text in passages}
