"""The index as a query sees it. indexing.py fills it.

FTS5 has one token at each position, so each passage is in three tables: `words` has its words, `signs` has
the joiners too, as tokens of their own, and `tails` has its camelCase parts.
A passage's id spells its session, its field, its number and its size, so ranking reads no other table.
"""

import re
import sqlite3
from collections.abc import Iterable
from functools import lru_cache

import msgspec

from cursor_archive.reading.projects import name_projects
from cursor_archive.search import rules, words
from cursor_archive.search.terminal.query import HASH, Slots

TABLES = ("words", "signs", "tails")
SESSION_SHIFT, FIELD_SHIFT, NUMBER_SHIFT = 32, 29, 5

_FTS = "fts5(text, content='', columnsize=0, tokenize=\"ascii tokenchars '+#'\")"
SCHEMA = (
    "CREATE TABLE IF NOT EXISTS state(packed BLOB)",
    "CREATE TABLE IF NOT EXISTS sessions(number INTEGER PRIMARY KEY, key, indexed, listing)",
    "CREATE TABLE IF NOT EXISTS passages(id INTEGER PRIMARY KEY, part, anchor, label, text, prompt)",
    *(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING {_FTS}" for table in TABLES),
    *(f"CREATE VIRTUAL TABLE IF NOT EXISTS all_{table} USING fts5vocab({table}, row)" for table in TABLES),
)

# No word holds this sign, and the tokenizer takes it for a letter.
_MARK = "¤"
_START_OF_A_HASH = re.compile(rf"[0-9a-f]{{{rules.SHORT_HASH},39}}")


class Listing(msgspec.Struct, array_like=True):
    """What filters and results need to know of a session."""

    key: str
    id: str
    title: str
    project: str
    project_identity: str
    author: str
    source: str
    models: tuple[str, ...]
    date: str
    updated: str
    pages: list[str]
    """Each part's path in the archive."""
    routes: list[str]
    field_lengths: list[int] = []


class StoredPassage(msgspec.Struct):
    part: int
    anchor: str
    label: str
    text: str
    prompt: str


@lru_cache(maxsize=100_000)
def spellings(token: str) -> tuple[str, str, str]:
    """What each of `TABLES` holds for a token."""
    first, *tails = words.keys(token)
    word = _spelled(first[:-2])
    return word, _signed(word, first[-1]), " ".join(tail[:-2] for tail in tails)


def _spelled(word: str) -> str:
    """A hash is marked, so that the start of a short word does not find it."""
    return _MARK + word if not word or HASH.fullmatch(word) else word


def _signed(word: str, before: str) -> str:
    return word if before == words.NO_JOINER else f"{_MARK}{ord(before)} {word}"


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._matches: dict[tuple[str, str], list[int]] = {}
        rows = connection.execute("SELECT number, listing FROM sessions")
        self.sessions = {number: msgspec.msgpack.decode(packed, type=Listing) for number, packed in rows}
        name_projects(self.sessions.values())

    def find(self, slots: Slots) -> list[int]:
        """The sorted ids of the passages in which the slots fit."""
        if not slots:
            return []
        found = [self._phrase(slots)]
        first, *rest = slots
        if first.may_be_tail and first.before == words.NO_JOINER:
            tails = self._match("tails", first.word, is_start=first.may_be_start)
            found.append(
                sorted(set(tails).intersection(self._phrase(tuple(rest)))) if rest and tails else tails
            )
        if slots[-1].may_be_start and _START_OF_A_HASH.fullmatch(slots[-1].word):
            found.append(self._phrase((*slots[:-1], slots[-1]._replace(word=_MARK + slots[-1].word))))
        return sorted(set().union(*found)) if any(found[1:]) else found[0]

    def words_from(self, start: str) -> set[str]:
        return self._words("term >= ? AND term < ?", start, start + "\U0010ffff")

    def known(self, candidates: Iterable[str]) -> set[str]:
        return self._words("term IN (SELECT value FROM json_each(?))", _as_json(candidates))

    def passage(self, passage_id: int) -> StoredPassage:
        sql = "SELECT part, anchor, label, text, prompt FROM passages WHERE id = ?"
        return StoredPassage(*self._connection.execute(sql, (passage_id,)).fetchone())

    def opening(self, session: int, field: int) -> StoredPassage:
        """The session's first passage from that field on, or else its title."""
        start = session << SESSION_SHIFT
        sql = "SELECT min(id) FROM passages WHERE id >= ? AND id < ?"
        firsts = (
            self._connection.execute(
                sql, (start | one << FIELD_SHIFT, start + (1 << SESSION_SHIFT))
            ).fetchone()[0]
            for one in (field, 0)
        )
        return self.passage(next(filter(None, firsts)))

    def _words(self, condition: str, *values: str) -> set[str]:
        queries = (f"SELECT term FROM all_{table} WHERE {condition}" for table in ("words", "tails"))
        return {word for sql in queries for (word,) in self._connection.execute(sql, values)}

    def _phrase(self, slots: Slots) -> list[int]:
        table = "words" if all(slot.before == words.NO_JOINER for slot in slots) else "signs"
        phrase = " ".join(_signed(_spelled(slot.word), slot.before) for slot in slots)
        return self._match(table, phrase, is_start=slots[-1].may_be_start)

    def _match(self, table: str, phrase: str, *, is_start: bool) -> list[int]:
        expression = '"' + phrase.replace('"', '""') + '"' + "*" * is_start
        if (table, expression) not in self._matches:
            # One array crosses into Python far more quickly than as many rows.
            sql = f"SELECT json_group_array(rowid) FROM {table} WHERE {table} MATCH ?"
            (ids,) = self._connection.execute(sql, (expression,)).fetchone()
            self._matches[table, expression] = sorted(msgspec.json.decode(ids))
        return self._matches[table, expression]


def _as_json(texts: Iterable[str]) -> str:
    return msgspec.json.encode(list(texts)).decode()
