"""A page as a list of blocks, and how they are laid out in turns and parts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from cursor_archive.model.session import Entry, NoticeKind, Prompt, Reply, Thinking, ToolCall, is_omitted
from cursor_archive.pages.markup import attribute_in
from cursor_archive.support.compression import zstd
from cursor_archive.support.hashing import short_hash

SEPARATOR = "<!-- -->"
"""Keeps a reply out of the list or the code block that the reply before it ends with."""

_CONTINUES_A_BLOCK = re.compile(r"[ \t>]|(?:[-+*]|\d{1,9}[.)])(?!\S)")
_MOST_AS_TEXT = 1_000_000
"""After this many characters, blocks are kept as UTF-8: one emoji makes a text four times as large."""
_MOST_UNCOMPRESSED = 16_000_000
_SHORTEST_PACKED = 500
_COMPRESSED = b"\x28\xb5"
"""How Zstandard begins, and no UTF-8 does."""


class Kind(StrEnum):
    """The values are part of the page format. Lower-case kinds are listed in the front-matter's `entries`."""

    PROMPT = "p"
    BRIEF = "b"
    REPLY = "m"
    THOUGHT = "t"
    CALL_WITH_RESULT = "r"
    CALL = "c"
    OTHER = "e"
    OMITTED = "O"
    PROMPT_HEADER = "U"
    PROMPT_TIME = "T"
    ANSWER_HEADER = "A"
    ANSWER_TIME = "Z"


PROMPTS = (Kind.PROMPT, Kind.BRIEF)
CALLS = (Kind.CALL, Kind.CALL_WITH_RESULT)
HEADERS = (Kind.PROMPT_HEADER, Kind.ANSWER_HEADER)
TIMES = (Kind.PROMPT_TIME, Kind.ANSWER_TIME)
FRAMES = (*HEADERS, *TIMES)
"""A frame is a turn's heading or time line. Its name is its kind plus the name of the turn's prompt."""


@dataclass(slots=True)
class Block:
    """The Markdown of one entry or one frame. A merge keeps, replaces or removes whole blocks."""

    kind: Kind
    name: str = ""
    """A hash of the entry's id."""
    stored: str | bytes = ""
    """Its Markdown, perhaps packed. Empty if it has nothing to show, or an option hides it."""
    gist: str = ""
    """A 12-bit hash of a prompt's text, which recognises the same prompt under another id."""
    entry: Entry | None = None
    """The entry that it was rendered from, or None if its text comes from a page."""
    edited: bool = False
    """A person changed or deleted it, so a merge does not update it from the store."""
    part: int = 1
    """The earliest part that it may stand in. A part is one file of a long page."""

    @property
    def text(self) -> str:
        if isinstance(stored := self.stored, str):
            return stored
        return (zstd.decompress(stored) if stored.startswith(_COMPRESSED) else stored).decode()

    def unpacked(self) -> "Block":
        """For a caller that reads the text several times."""
        return self if isinstance(self.stored, str) else self.with_text(self.text)

    def with_text(self, text: str) -> "Block":
        return replace(self, stored=text)


def blocks_of(entry: Entry, text: str) -> Iterator[Block]:
    gist = short_hash("".join(filter(str.isalnum, entry.text[:2000])), 3) if isinstance(entry, Prompt) else ""
    yield Block(_kind(entry), short_hash(entry.id), text, gist, entry)
    if isinstance(entry, Prompt) and entry.injections:
        # Their text is in the prompt's block, but format 1 lists them as an entry.
        yield Block(Kind.OTHER, short_hash(f"{entry.id} injections"))


def _kind(entry: Entry) -> Kind:
    match entry:
        case Prompt():
            return Kind.PROMPT if entry.typed else Kind.BRIEF
        case Reply():
            return Kind.REPLY
        case Thinking() if entry.text:
            return Kind.THOUGHT
        case ToolCall():
            return Kind.CALL_WITH_RESULT if entry.has_result else Kind.CALL
    return Kind.OMITTED if is_omitted(entry) else Kind.OTHER


def kept_in_memory(blocks: Iterable[Block]) -> list[Block]:
    """List the blocks, packing those of a long session and numbering any whose names collide."""
    kept, names, length = [], Counter[str](), 0
    for block in blocks:
        if (
            (length := length + len(block.stored)) > _MOST_AS_TEXT
            and isinstance(block.stored, str)
            and len(block.stored) > _SHORTEST_PACKED
        ):
            data = block.stored.encode()
            block.stored = zstd.compress(data, 1) if length > _MOST_UNCOMPRESSED else data
        if block.kind not in FRAMES:
            names[block.name] += 1
            if names[block.name] > 1:
                block.name += f"+{names[block.name]}"
        kept.append(block)
    return kept


def in_turns(entries: Iterable[Block]) -> list[list[Block]]:
    turns: list[list[Block]] = []
    for block in entries:
        if block.kind in PROMPTS or not turns:
            turns.append([])
        turns[-1].append(block)
    return turns


def in_parts(
    entries: Iterable[Block], frames: Mapping[str, Block], most_bytes: float
) -> Iterator[list[Block]]:
    """Yield one part or more. Each is filled before the next begins, so new entries change only the last."""
    part: list[Block] = []
    number, size = 1, 0
    for entry, blocks in _framed(entries, frames):
        texts = [block.text for block in blocks if block.stored]
        length = sum(2 + (len(text) if text.isascii() else len(text.encode())) for text in texts)
        if entry and length and size and (size + length - 2 > most_bytes or entry.part > number):
            yield part
            part, number, size = [], number + 1, 0
        part += blocks
        size += length
    yield part


def _framed(
    entries: Iterable[Block], frames: Mapping[str, Block]
) -> Iterator[tuple[Block | None, list[Block]]]:
    """Yield each entry with the blocks that must share its part. A turn's closing frames come with None."""
    turn, previous, waiting = "", None, list[Block]()

    def frame(kind: Kind, *, wanted: bool = True) -> list[Block]:
        block = frames.get(kind + turn)
        return [block] if block and (block.edited or (wanted and block.stored)) else []

    def closing() -> list[Block]:
        unused_header = [] if previous else frame(Kind.ANSWER_HEADER, wanted=False)
        return [*unused_header, *frame(Kind.ANSWER_TIME, wanted=bool(previous))]

    def asides() -> Iterator[tuple[Block, list[Block]]]:
        """What the person did between their prompts, and the hidden entries among that."""
        header = frame(Kind.PROMPT_HEADER) if previous or not turn else []
        for aside in waiting:
            yield aside, [*header, aside]
            header = []
        waiting.clear()

    for entry in entries:
        if entry.kind in PROMPTS:
            yield None, closing()
            yield from asides()
            turn, previous = entry.name[:8], None
            yield entry, [*frame(Kind.PROMPT_HEADER), entry, *frame(Kind.PROMPT_TIME)]
        elif _is_the_persons(entry) or (waiting and not entry.stored):
            waiting.append(entry)
        elif not entry.stored:
            yield entry, [entry]
        else:
            goes_on = previous and not waiting
            yield from asides()
            if goes_on and previous is Kind.REPLY and _CONTINUES_A_BLOCK.match(entry.text):
                entry = entry.with_text(f"{SEPARATOR}\n\n{entry.text}")
            yield entry, [entry] if goes_on else [*frame(Kind.ANSWER_HEADER), entry]
            previous = entry.kind
    yield None, closing()
    yield from asides()


def _is_the_persons(block: Block) -> bool:
    """By its text, since a block that only the page still has comes without its entry."""
    return block.kind is Kind.OTHER and attribute_in(block.text, "data-kind") == NoticeKind.USER
