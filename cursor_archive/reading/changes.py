"""What a page says of the files that it changed: each edit's size, and all that was seen of their text."""

import re
from collections.abc import Iterator
from enum import StrEnum

import msgspec

from cursor_archive.reading.edits import Edit, by_file, edits_in, edits_of, has_cut
from cursor_archive.reading.page import PageBlock, ParsedPage, attribute

_WRITE_WHOLE_FILES = frozenset(
    "write write_file writefile write_to_file create_file edit_file edit_file_v2 apply_patch".split()
)
_FROM_NOTHING = re.compile(r"@@ -[01],0 \+1\b")
_LINE_RANGE = re.compile(
    r" \((?:lines (?P<first>[1-9]\d{0,8})-(?P<last>\d{1,9})|(?:from |to )?lines? [\d-]+)\)\Z"
)


class Effect(StrEnum):
    CHANGES = ""
    CREATES = "Created"
    DELETES = "Deleted"


class EditFacts(msgspec.Struct, array_like=True, gc=False):
    path: str
    anchor: str
    turn: str
    status: str
    effect: Effect
    by_user: bool
    size: tuple[int, int] | None
    """Lines added and removed, if the page has a diff."""
    is_cut: bool

    @property
    def took_effect(self) -> bool:
        return self.status in ("ok", "unknown")


class Sight(msgspec.Struct, array_like=True, tag=True):
    """A file's text, as a call read it."""

    path: str
    text: str
    first_line: int | None = None
    """None if it is the whole file."""


def edit_facts(page: ParsedPage) -> list[EditFacts]:
    """One for each of `edits_in(page)`."""
    first_seen: dict[str, PageBlock] = {}
    for block in page.blocks:
        for path in block.paths if block.is_edit or (block.kind == "read" and block.took_effect) else ():
            first_seen.setdefault(path, block)
    facts = []
    for edit in edits_in(page):
        effect = Effect.DELETES if edit.deletes else Effect.CHANGES
        if edit.status == "ok" and first_seen[edit.path].anchor == edit.anchor and whole_text(edit):
            effect = Effect.CREATES
        size = (sum(chunk.added for chunk in edit.chunks), sum(chunk.removed for chunk in edit.chunks))
        place = (edit.path, edit.anchor, edit.turn)
        facts.append(
            EditFacts(*place, edit.status, effect, edit.by_user, size if edit.chunks else None, edit.is_cut)
        )
    return facts


def whole_text(edit: Edit) -> list[str] | None:
    """The file's lines, if the edit wrote all of them onto nothing. A final line break is an empty line."""
    if len(edit.chunks) != 1 or not (lines := edit.chunks[0].lines()):
        return None
    if lines[0] == "- " and all(line.startswith("+ ") for line in lines[1:]):
        return [line[2:] for line in lines[1:]]  # To Cursor, a file that is not there has one empty line.
    if _FROM_NOTHING.match(lines[0]):
        del lines[0]
    elif edit.tool.lower() not in _WRITE_WHOLE_FILES:
        return None
    return [*(line[1:] for line in lines), ""] if all(line.startswith("+") for line in lines) else None


def history_in(page: ParsedPage) -> list[Edit | Sight]:
    """In page order. The sights are only of files that the page changes."""
    changed = {path for block in page.blocks if block.is_edit for path in block.paths}
    history: list[Edit | Sight] = []
    for block in page.blocks:
        history += edits_of(page, block)
        if block.kind == "read" and block.status == "ok" and changed.intersection(block.paths):
            history += _sights(page, block)
    return history


def _sights(page: ParsedPage, call: PageBlock) -> Iterator[Sight]:
    for file in () if has_cut(call) else by_file(call):
        fences = (page.fences.get(attribute(node, "data-fence")) for node in file.nodes if node.tag == "pre")
        if not (fence := next(fences, None)):
            continue
        if not (lines := _LINE_RANGE.search(file.label)):
            yield Sight(file.path, fence.code)
        elif lines["last"] and int(lines["last"]) - int(lines["first"]) + 1 == fence.code.count("\n"):
            yield Sight(file.path, fence.code, int(lines["first"]))
