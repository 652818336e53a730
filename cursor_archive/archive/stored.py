"""The files of a page or of a revision, read back into blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from cursor_archive.archive.chunks import closed
from cursor_archive.archive.ledger import Slot, blocks_line, guessed_slots, recorded_slots
from cursor_archive.archive.leftovers import without_leftovers
from cursor_archive.archive.letters import Checksum, letters
from cursor_archive.archive.locate import Body
from cursor_archive.archive.merge.markers import with_shared_markers
from cursor_archive.archive.merge.splicing import with_the_rest
from cursor_archive.archive.merge.version import Version
from cursor_archive.archive.merge.words import difference, is_stores_note
from cursor_archive.archive.page_file import PageFile, read_body
from cursor_archive.pages.blocks import CALLS, FRAMES, PROMPTS, SEPARATOR, Block, Kind, kept_in_memory
from cursor_archive.pages.frontmatter import Meta
from cursor_archive.support.hashing import fingerprint, short_hash

EDITED = "edited"
"""The `body_hash` of an edited page. It fits no body, so version 0.1 does not overwrite the edit."""

_FITS_NOTHING = Checksum(1, 0)


def body_hash(body: str | bytes) -> str:
    return short_hash(body, 16)


def is_as_exported(path: Path) -> bool:
    """Whether the body still has its recorded hash. Nearly all do, which spares reading their blocks."""
    return has_its_hash(path.read_bytes())


def has_its_hash(page: bytes) -> bool:
    head, _, body = page.partition(b"\n---\n\n")
    return body_hash(body).encode() in head


@dataclass(slots=True)
class StoredPart:
    page: PageFile
    slots: list[Slot]
    body_hash: str
    """The hash of the body on disk. The part is exact if the front-matter records the same."""
    letters_fingerprint: str | None
    """The fingerprint of the body's letters, or None if the part is exact."""
    is_recorded: bool
    """Its front-matter has a true record of its blocks. Version 0.1 wrote none."""
    newly_edited: list[Slot]
    """The blocks that a person has changed since the ledger was written."""
    outdated_edits: int = 0
    """How many newly edited blocks have grown in the store, in a way that cannot be added to the edit."""

    @property
    def is_exact(self) -> bool:
        return str(self.page.meta.get("body_hash")) == self.body_hash

    @classmethod
    def of(
        cls, page: PageFile, text: str, turn: str = "", in_store: Mapping[str, Block] | None = None
    ) -> "StoredPart":
        body, part = Body(text), cls(page, [], body_hash(text), None, True, [])
        slots, known = recorded_slots(page.meta, turn), in_store or {}
        if part.is_exact and slots and not _is_true_record(slots, body, known):
            slots = None
        if slots is None:
            part.is_recorded = False
            body.locate(slots := guessed_slots(page.meta, turn, known))
        elif not part.is_exact:
            body.locate(slots)
            part.newly_edited = [slot for slot in slots if body.checksum_of(slot) != slot.checksum]
        if not part.is_exact:
            part.letters_fingerprint = fingerprint([body.letters])
        for slot in slots:
            bare = body.text_of(slot).removeprefix(SEPARATOR).removesuffix(SEPARATOR).strip("\n")
            slot.block.stored, slot.block.part = bare, page.part
            # Nearly all blocks equal the store's. Sharing one string saves memory and later comparisons.
            if (new := known.get(slot.block.name)) and new.text == bare:
                slot.block.stored = new.stored
        if not (part.is_recorded or part.is_exact):
            part.newly_edited = [slot for slot in slots if _looks_edited(slot.block, in_store)]
        for slot in part.newly_edited:
            slot.block.stored, slot.block.edited = closed(slot.block.text), True
            if new := known.get(slot.block.name):
                part._catch_up(slot, new)
        part.slots = [
            one for one in slots if one.block.kind not in FRAMES or one.block.stored or one.block.edited
        ]
        return part

    def _catch_up(self, slot: Slot, new: Block) -> None:
        """If a message was unfinished when it was edited, add its rest or count the edit as outdated."""
        block, in_store = slot.block, letters(new.text)
        if not self.is_recorded:
            is_last = block.name == str(self.page.meta.get("entries")).split()[-1][1:]
            self.outdated_edits += is_last and in_store.startswith(letters(block.text))
        elif block.kind not in FRAMES and len(in_store) > slot.checksum.size > 0:
            if block.kind is Kind.REPLY and (whole := with_the_rest(block.text, new.text, slot.checksum)):
                block.stored = whole
            else:
                self.outdated_edits += not new.gist

    def restamped(self, meta: Meta, text: str, *, accepts_edits: bool = False) -> Meta:
        """Update `meta` for a body that we changed. An edit by hand still shows, unless `accepts_edits`."""
        meta = meta | {"body_hash": body_hash(text) if self.is_exact else EDITED}
        if not (self.is_recorded or accepts_edits):
            return {name: value for name, value in meta.items() if name != "blocks"}
        body, pending = Body(text), set() if accepts_edits else set(map(id, self.newly_edited))
        slots = (
            Slot(replace(slot.block, edited=False), slot.lines, _FITS_NOTHING)
            if id(slot) in pending
            else Slot.of(slot.block, body.text_of(slot))
            for slot in self.slots
        )
        return meta | {"blocks": blocks_line(slots)}


@dataclass(slots=True)
class StoredPage:
    parts: list[StoredPart]
    version: Version

    @classmethod
    def read(cls, pages: Sequence[PageFile], in_store: Mapping[str, Block] | None = None) -> "StoredPage":
        """`in_store` helps to find the blocks of a page that has no record of them."""
        parts: list[StoredPart] = []

        def blocks() -> Iterator[Block]:
            turn, seen = "", set[str]()
            for page in pages:
                parts.append(part := StoredPart.of(page, read_body(page.path), turn, in_store))
                its = [slot.block for slot in part.slots]
                yield from (block for block in its if block.kind in FRAMES)
                # An export that was cut short can leave the end of one part at the start of the next too.
                entries = [block for block in its if block.kind not in FRAMES]
                names = [block.name for block in entries if block.name]
                turn = next((block.name for block in reversed(entries) if block.kind in PROMPTS), turn)
                seen.difference_update(slot.block.name for slot in part.newly_edited)
                yield from dropwhile(lambda block: block.name in seen, entries)
                seen.update(names)

        found = kept_in_memory(blocks())
        entries = [block for block in found if block.kind not in FRAMES]
        frames = {block.name: block for block in found if block.kind in FRAMES}
        return cls(parts, Version(str(pages[0].meta.get("origin", "store")), entries, frames))

    def by_number(self) -> dict[int, StoredPart]:
        return {part.page.part: part for part in self.parts}


def meta_without_leftovers(pages: Sequence[PageFile]) -> Meta:
    """The front-matter, less what a person took out of the body. `pages` are one page's parts, in order."""
    if all(is_as_exported(page.path) for page in pages):
        return pages[0].meta
    return without_leftovers(pages[0].meta, StoredPage.read(pages).version.entries)


def _is_true_record(slots: list[Slot], body: Body, in_store: Mapping[str, Block]) -> bool:
    """Whether the ledger fits the body. Version 0.1 rewrites a page without updating `blocks`."""
    if not body.locate_by_counting(slots):
        return False
    texts = ((slot, body.text_of(slot), in_store.get(slot.block.name)) for slot in slots)
    return all(
        (new and new.text == text) or Checksum.of(letters(text)) == slot.checksum for slot, text, new in texts
    )


def _looks_edited(old: Block, in_store: Mapping[str, Block] | None) -> bool:
    """For a page that was changed and has no record of its blocks, only the store can tell how."""
    if in_store is None:
        return old.kind in PROMPTS
    if not (new := in_store.get(old.name)):
        return False
    if old.kind in (Kind.ANSWER_HEADER, Kind.ANSWER_TIME):
        return old.text.count("\n") > new.text.count("\n")
    if old.stored and (not new.stored or (old.kind, new.kind) == (Kind.CALL_WITH_RESULT, Kind.CALL)):
        return False
    texts = with_shared_markers(old.text, new.text)
    lost, gained = difference(*texts)
    is_shortened = old.kind in CALLS and lost and all(map(is_stores_note, gained))
    return letters(texts[0]) != letters(texts[1]) and not is_shortened
