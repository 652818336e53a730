"""Indexes a few sessions at a time, so that a change to one costs little and memory stays flat."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter, sub

import msgspec

from cursor_archive.reading.passages import Field
from cursor_archive.search import words
from cursor_archive.search.documents import Document, PassagesOf
from cursor_archive.search.packing import packed_script
from cursor_archive.search.rows import Row, session_rows
from cursor_archive.support.cache import Cache
from cursor_archive.support.compression import zstd
from cursor_archive.support.hashing import fingerprint
from cursor_archive.support.parallel import map_in_processes

_SHARD_BYTES = 5 * 2**20
"""The most Markdown in one shard. Smaller shards are quicker to rebuild and slower to join."""
_SHARDS_PER_EXPORT = 1 / 3
_SHEET_CHARACTERS = 56_000
_PIECES = re.compile(r".{1,8000}\S*", re.DOTALL)


class Layout(msgspec.Struct, array_like=True):
    """How one session's tokens are numbered: field after field, in the order of `Field`."""

    field_lengths: list[int]
    sheets: list[tuple[int, bytes]]
    """Its text for excerpts, as files. Each comes with its first position within the session."""


class Shard(msgspec.Struct, array_like=True):
    layouts: list[Layout]
    postings: dict[int, bytes]
    """By the keys' first letter, and compressed, since the index is joined from all shards at once."""


def postings_in(packed: bytes) -> dict[str, bytes]:
    """For each key, JSON numbers with commas between: from the shard's start to each position in turn."""
    return msgspec.msgpack.decode(zstd.decompress(packed), type=dict[str, bytes])


def in_browser_order(key: str) -> bytes:
    """JavaScript compares strings by UTF-16 code units."""
    return key.encode("utf-16-be")


def group_into_shards(documents: Sequence[Document]) -> list[list[Document]]:
    """Split by the bits of each key's hash, so that adding a session changes only its own shard."""
    hashes = {document.key: int(fingerprint([document.key]), 16) for document in documents}
    sizes = {document.key: sum(part.path.stat().st_size for part in document.parts) for document in documents}

    def halve(group: list[Document], bit: int) -> Iterator[list[Document]]:
        if len(group) > 1 and bit < 64 and sum(sizes[document.key] for document in group) > _SHARD_BYTES:
            for side in (0, 1):
                yield from halve([each for each in group if hashes[each.key] >> bit & 1 == side], bit + 1)
        elif group:
            yield group

    return list(halve(sorted(documents, key=lambda document: document.key), 0))


def shards_of(groups: Sequence[Sequence[Document]], passages_of: PassagesOf, cache: Cache) -> Iterator[Shard]:
    """Each group's shard in turn. Only those whose content is new are built."""
    cache.keep_only(map(_key, groups))
    missing = [group for group in groups if not cache.has(_key(group))]
    # Returning the shards from the workers would pile all of them up in this process.
    build = partial(_build_ahead, passages_of, cache)
    list(map_in_processes(build, missing, items_per_session=_SHARDS_PER_EXPORT, joins_in=True))
    for group in groups:
        yield msgspec.msgpack.decode(cache.get(_key(group)) or _built(group, passages_of, cache), type=Shard)


def _key(group: Sequence[Document]) -> str:
    return fingerprint(one.indexed() for one in group)


def _build_ahead(passages_of: PassagesOf, cache: Cache, group: Sequence[Document]) -> None:
    _built(group, passages_of, cache)


def _built(group: Sequence[Document], passages_of: PassagesOf, cache: Cache) -> bytes:
    builder = _ShardBuilder()
    for document in group:
        builder.add(session_rows(document, passages_of))
    cache.set(_key(group), packed := msgspec.msgpack.encode(builder.finish()))
    return packed


class _ShardBuilder:
    def __init__(self) -> None:
        self._layouts: list[Layout] = []
        self._by_token: defaultdict[str, list[int]] = defaultdict(list)
        self._by_file_name: defaultdict[str, list[int]] = defaultdict(list)
        self._position = 0

    def add(self, session: Iterable[tuple[Field, Row]]) -> None:
        start = self._position
        lengths = [0] * len(Field)
        pieces: list[Row] = []
        for field, row in sorted(session, key=itemgetter(0)):
            before = self._position
            if field is Field.CHANGED:
                self._by_file_name[words.file_name_key(row.text)].append(before)
            pieces += self._add_row(row, start)
            lengths[field] += self._position - before
        self._layouts.append(Layout(lengths, list(_sheets(pieces))))

    def finish(self) -> Shard:
        by_key = defaultdict(list, {key: [places] for key, places in self._by_file_name.items()})
        for token, places in self._by_token.items():
            for key in words.keys(token):
                by_key[key].append(places)
        by_letter: defaultdict[int, dict[str, bytes]] = defaultdict(dict)
        for key, lists in by_key.items():
            by_letter[_letter(key[0])][key] = _steps(lists)
        packed = {letter: zstd.compress(msgspec.msgpack.encode(one), 1) for letter, one in by_letter.items()}
        return Shard(self._layouts, packed)

    def _add_row(self, row: Row, session_start: int) -> list[Row]:
        pieces = []
        by_token = self._by_token
        for text in _PIECES.findall(row.text):
            pieces.append(msgspec.structs.replace(row, start=self._position - session_start, text=text))
            tokens = words.tokens(text)
            for position, token in enumerate(tokens, self._position):
                by_token[token].append(position)
            self._position += len(tokens)
        self._position += 1  # The gap keeps a phrase from running on into the next passage.
        return pieces


@lru_cache(maxsize=10_000)
def _letter(initial: str) -> int:
    """Beyond Latin, 256 letters count as one."""
    high, low, *_ = in_browser_order(initial)
    return high * 256 or low


def _sheets(rows: Sequence[Row]) -> Iterator[tuple[int, bytes]]:
    first = size = 0
    for end, row in enumerate(rows, 1):
        size += len(row.text) + len(row.prompt)
        if size >= _SHEET_CHARACTERS or end == len(rows):
            yield rows[first].start, packed_script(msgspec.json.encode(rows[first:end]))
            first, size = end, 0


def _steps(lists: list[list[int]]) -> bytes:
    places = lists[0] if len(lists) == 1 else sorted(chain.from_iterable(lists))
    if len(places) == 1:
        return b"%d" % places[0]
    return msgspec.json.encode([places[0], *map(sub, places[1:], places)])[1:-1]
