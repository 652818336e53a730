"""Finds machine-drawn credentials by salted hashes, so that no value has to be kept."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from cursor_archive.redact.finders.encoded import decoded
from cursor_archive.redact.judging.shapes import is_generated, is_hash, is_made_up, is_random, is_wordy
from cursor_archive.redact.text.cues import ends_of_literals
from cursor_archive.redact.text.escapes import unescape

_SHORTEST = 16
_SHORTEST_HEX_RUN = 24
"""A shorter run of hexadecimal digits after a prefix is more often an id."""
_LONGEST_CHOSEN_RUN = 23
_TAIL = 12

_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
_WALKS = (
    "1qaz2wsx3edc4rfv5tgb6yhn7ujm qwertyuiopasdfghjklzxcvbnm 1q2w3e4r5t6y7u8i9o0p a1b2c3d4e5f6g7h8i9"
    f" {string.ascii_lowercase} {string.digits}"
)
"""What people type when they want a password to look random."""
_RUN = re.compile(r"[A-Za-z0-9]+")
_MASK = bytes(ord("a" if chr(byte) in string.ascii_letters + string.digits else " ") for byte in range(256))
_END_OF_LONG_RUN = re.compile(b"a" * _TAIL + b" ")


def is_machine_drawn(value: str) -> bool:
    """Whether nobody could guess the value from its hash, and it is no commit, checksum or UUID."""
    value = decoded(value).strip() or value  # A password in Base64 is as easy to guess.
    run = max(_RUN.findall(value), key=len, default="")
    if len(run) < (_SHORTEST_HEX_RUN if is_hash(run) else _TAIL) or not value.isprintable():
        return False
    if len(run) <= _LONGEST_CHOSEN_RUN and is_wordy(run.rstrip(string.digits).translate(_DIGITS_AS_LETTERS)):
        return False
    is_something_else = is_hash(value) or is_made_up(value) or "://" in value or _is_a_walk(run.lower())
    return is_random(value, _SHORTEST) and is_generated(run) and not is_something_else


def _is_a_walk(run: str) -> bool:
    triples = [run[at : at + 3] for at in range(len(run) - 2)]
    return 3 * sum(one in _WALKS or one[::-1] in _WALKS for one in triples) > len(triples)


class Trace(NamedTuple):
    """All that is kept of a credential."""

    tail: str
    """A hash of the end of its longest run of letters and digits. Escapes only add to a run's start."""
    run_end: int
    length: int
    whole: str
    kind: str


@dataclass(slots=True)
class Hashes:
    salt: bytes
    kinds: dict[str, str] = field(default_factory=dict)
    """Maps the hash of each credential to its kind."""
    _places: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    _tails: dict[bytes, None] = field(default_factory=dict)
    """Those of the values that this run has seen."""
    _all_tails: tuple[bytes, ...] = ()

    def expect_searches(self) -> None:
        """If this run has seen every value, as a first export has, search for them: it is ten times as quick.

        Getting ready for that is too slow to do after each new value.
        """
        self._all_tails = tuple(self._tails) if len(self._tails) == len(self._places) else ()

    def learn(self, value: str, kind: str) -> Trace | None:
        """Add a credential, and return its trace if it is new."""
        run = max(_RUN.finditer(value), key=lambda run: len(run[0]))
        self._tails[tail := run[0][-_TAIL:].encode()] = None
        trace = Trace(self._hash(tail), run.end(), len(value), self._hash(value.encode()), kind)
        return trace if self.add(trace) else None

    def add(self, trace: Trace) -> bool:
        """Add a credential, and say whether it is new."""
        if trace.whole in self.kinds:
            return False
        self.kinds[trace.whole], self._all_tails = trace.kind, ()
        self._places.setdefault(trace.tail, set()).add((trace.run_end, trace.length))
        return True

    def found_in(self, data: bytes) -> dict[str, str]:
        """The credentials that stand in a UTF-8 text, escaped or not, with their kinds."""
        if not (self.kinds and (candidates := set(self._candidates(data)))):
            return {}
        candidates.update(self._candidates(unescape(data.decode(errors="replace")).encode(errors="replace")))
        return {value.decode(): kind for value in candidates if (kind := self.kinds.get(self._hash(value)))}

    def _candidates(self, data: bytes) -> Iterator[bytes]:
        ends = ends_of_literals(self._all_tails, data) if self._all_tails else _ends_of_runs(data)
        for tail, its_ends in ends.items():
            for run_end, length in self._places.get(self._hash(tail), ()):
                yield from (data[end - run_end : end - run_end + length] for end in its_ends)

    def _hash(self, data: bytes) -> str:
        return sha256(self.salt + data).hexdigest()[:32]


def _ends_of_runs(data: bytes) -> Mapping[bytes, Iterable[int]]:
    """Where long runs end, by their tails. Most are names, which repeat."""
    ends = defaultdict(list)
    for run in _END_OF_LONG_RUN.finditer(data.translate(_MASK) + b" "):
        ends[data[run.start() : run.end() - 1]].append(run.end() - 1)
    return ends
