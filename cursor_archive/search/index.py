"""Joins the shards into one index, cut into small files of which a query loads a few.

All tokens of all sessions are numbered in one sequence. The `data` folder holds:

- word files: a range of keys, each with its positions, as steps from one to the next. The step -N goes to
  the start of the Nth shard, so shards are joined without decoding them;
- spellings: all words of one length, among which a typo is looked up;
- sheets: a stretch of one session's text, for excerpts;
- `catalog.js`: the sessions, the positions that each takes up, the shards' starts and the files' names.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from cursor_archive.search import rules
from cursor_archive.search.documents import FOLDER, Document, PassagesOf
from cursor_archive.search.packing import packed_script
from cursor_archive.search.shards import (
    Layout,
    Shard,
    group_into_shards,
    in_browser_order,
    postings_in,
    shards_of,
)
from cursor_archive.support.cache import Cache
from cursor_archive.support.hashing import fingerprint

_DATA = "data"
_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = """vendor/snowball vendor/fzstd packed words query store hits readings ranking matches
excerpts links box page landing""".split()
"""Joined into one file. Each uses only those before it."""
_INDENT_OR_COMMENT = re.compile(rb"^ +(?://.*\n|/\*\*.*\*/\n)?", re.MULTILINE)
"""Every page loads the scripts, and these are a quarter of them. A file's heading stays, with its credit."""
_CORRECTED_TO = range(rules.SHORTEST_CORRECTED - 1, rules.LONGEST_CORRECTED + 2)
_WORD_FILE_BYTES = 56_000
_QUICK_COMPRESSION = 1
"""Word files are written by every build, and are mostly digits that harder work does not shrink."""


def write_index(documents: Sequence[Document], folder: Path, passages_of: PassagesOf, cache: Cache) -> None:
    """Replace `folder/FOLDER` with the index of these sessions and the scripts that search it."""
    target = folder / FOLDER
    if target.exists():
        shutil.rmtree(target)
    (target / _DATA).mkdir(parents=True)
    _write_assets(target)
    groups = group_into_shards(documents)
    _write_data(groups, shards_of(groups, passages_of, cache), target / _DATA)


def _write_assets(folder: Path) -> None:
    scripts = [_INDENT_OR_COMMENT.sub(b"", (_ASSETS / f"{name}.js").read_bytes()) for name in _SCRIPTS]
    shared = msgspec.json.encode({name: value for name, value in vars(rules).items() if name.isupper()})
    head = b'"use strict";\nwindow.sessionSearch = { rules: %s };\n' % shared
    (folder / "search.js").write_bytes(b"\n".join([head, *scripts]))
    for file in (_ASSETS / "search.css", *_ASSETS.glob("vendor/*.LICENSE.txt")):
        shutil.copyfile(file, folder / file.name)


def _write_data(groups: list[list[Document]], shards: Iterable[Shard], folder: Path) -> None:
    postings = _JoinedPostings()
    sessions = []
    for group, shard in zip(groups, shards, strict=True):
        postings.append(shard)
        sessions += [_catalog_row(*each, folder) for each in zip(group, shard.layouts, strict=True)]
    word_files = [
        (first_key, _write(packed_script(json, _QUICK_COMPRESSION), folder))
        for first_key, json in _word_files(postings.by_key())
    ]
    spellings = {
        length: _write(packed_script(msgspec.json.encode(" ".join(sorted(words)))), folder)
        for length, words in sorted(postings.words_by_length.items())
    }
    catalog = msgspec.json.encode(
        {
            "sessions": sessions,
            "shardStarts": postings.starts,
            "wordFiles": word_files,
            "spellings": spellings,
        }
    )
    (folder / "catalog.js").write_bytes(packed_script(catalog))


def _catalog_row(document: Document, layout: Layout, folder: Path) -> dict[str, object]:
    return {
        "title": document.title,
        "urls": [part.url for part in document.parts],
        "project": document.project,
        "author": document.author,
        "source": document.source,
        "model": document.models,
        "date": document.date,
        "updated": document.updated,
        "fieldLengths": layout.field_lengths,
        "sheets": [(start, _write(script, folder)) for start, script in layout.sheets],
    }


def _write(script: bytes, folder: Path) -> str:
    """It is named after its content, so that a browser's cache can never mix two builds."""
    name = fingerprint([script])[:12]
    (folder / f"{name}.js").write_bytes(script)
    return name


class _JoinedPostings:
    def __init__(self) -> None:
        self._by_letter: defaultdict[int, dict[int, bytes]] = defaultdict(dict)
        self.starts = [0]
        self.words_by_length: defaultdict[int, set[str]] = defaultdict(set)
        """Those that a typo can be corrected to. `by_key` fills it."""

    def append(self, shard: Shard) -> None:
        for letter, packed in shard.postings.items():
            self._by_letter[letter][len(self.starts)] = packed
        self.starts.append(self.starts[-1] + sum(sum(layout.field_lengths) for layout in shard.layouts))

    def by_key(self) -> Iterator[tuple[str, bytearray]]:
        """In order. Only the keys of one letter are unpacked at a time."""
        for letter in sorted(self._by_letter):
            joined: defaultdict[str, bytearray] = defaultdict(bytearray)
            for number, packed in self._by_letter.pop(letter).items():
                jump = b",-%d," % number
                for key, steps in postings_in(packed).items():
                    joined[key] += jump + steps
            for key in sorted(joined, key=in_browser_order):
                if (word := key[:-2]).isalpha() and len(word) in _CORRECTED_TO:
                    self.words_by_length[len(word)].add(word)
                yield key, joined[key][1:]


def _word_files(postings: Iterable[tuple[str, bytearray]]) -> Iterator[tuple[str, bytes]]:
    """The first key and the JSON of each. A common word gets a file to itself."""
    batch: dict[str, msgspec.Raw] = {}
    size = 0
    for key, steps in postings:
        if batch and size + len(steps) > _WORD_FILE_BYTES:
            yield next(iter(batch)), msgspec.json.encode(batch)
            batch, size = {}, 0
        batch[key] = msgspec.Raw(b"[" + steps + b"]")
        size += len(key) + len(steps)
    if batch:
        yield next(iter(batch)), msgspec.json.encode(batch)
