"""A page as text to paste into a new chat: what was asked, said, planned and changed.

It is cut from the page's Markdown. A way back from HTML would respell it, and make bold of `__init__.py`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple, TypeAlias

import msgspec

from cursor_archive.archive.chunks import chunks, closed
from cursor_archive.pages.frontmatter import Meta
from cursor_archive.pages.markup import attribute_in, code, joined
from cursor_archive.pages.text import clean
from cursor_archive.reading.as_typed import as_typed
from cursor_archive.reading.page import TIME_LINE, Role, one_line

_TIME_OR_THOUGHT = re.compile(rf"[*_](?:{TIME_LINE.pattern}|💭 Thought[^*_]*)[*_]")
_SUMMARY = re.compile(r"\s*<summary>(.*)</summary>")
_SIGN = re.compile(r"^[^\w\s]+ ")
_LINE_COUNTS = re.compile(r"#### Chunk \d+ - Lines added: (\d{1,9}), removed: (\d{1,9})")
_COMMENT = "**User's comment:**"
_NOT_APPLIED = {"error": "failed", "rejected": "rejected", "cancelled": "cancelled"}
_TELLING = ("omitted", "interrupted", "user")
"""The notices without which a conversation would mislead."""


class _Piece(NamedTuple):
    markdown: str
    is_item: bool = False


class _Element:
    """A `div` or a `details` of the page format."""

    def __init__(self, lines: list[str]) -> None:
        self._tag = lines[0]
        inside = "\n".join(lines[1:]).rstrip().removesuffix("</details>").removesuffix("</div>")
        summary = _SUMMARY.match(inside)
        # Its `<` and `&` stay escaped, as they are in a message.
        self.summary = _SIGN.sub("", summary[1]).replace("&gt;", ">") if summary else ""
        self.text = inside[summary.end() if summary else 0 :].strip("\n")

    def data(self, name: str) -> str:
        return attribute_in(self._tag, f"data-{name}")

    def paths(self) -> list[str]:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(self.data("paths"), type=list[str])
        return [path] if (path := self.data("path")) else []

    def paragraphs(self) -> list[str]:
        lines = self.text.split("\n")
        return ["\n".join(lines[chunk.start : chunk.end]) for chunk in chunks(lines)]


_Renderers: TypeAlias = dict[str, Callable[[_Element], Iterable[_Piece]]]
"""By an element's class."""


def title_in(meta: Meta) -> str:
    return one_line(clean(str(meta.get("title") or "")))


def prose_of(title: str, bodies: Iterable[str]) -> str:
    """`bodies` are the parts of one page, in order and without their front-matter."""
    parts = (as_typed(closed(_laid_out(_pieces(body, _BLOCKS)))).strip("\n") for body in bodies)
    return joined([title and f"# {title}", *parts]) + "\n"


def _laid_out(pieces: Iterable[_Piece]) -> str:
    runs = groupby((piece for piece in pieces if piece.markdown), lambda piece: piece.is_item)
    return joined(
        ("\n" if is_item else "\n\n").join(piece.markdown for piece in run) for is_item, run in runs
    )


def _pieces(markdown: str, blocks: _Renderers) -> Iterator[_Piece]:
    lines, done = markdown.split("\n"), 0
    for start, end, _, _ in chunks(lines):
        render = blocks.get(attribute_in(lines[start], "class")) if lines[start].startswith("<") else None
        if render or _is_time_or_thought(lines[end - 1]):
            yield _Piece("\n".join(lines[done : start if render else end - 1]).strip("\n"))
            yield from render(_Element(lines[start:end])) if render else ()
            done = end
    yield _Piece("\n".join(lines[done:]).strip("\n"))


def _is_time_or_thought(line: str) -> bool:
    # Some formatters escape the brackets.
    return bool(_TIME_OR_THOUGHT.fullmatch(line.replace("\\[", "[").replace("\\]", "]")))


def _item(markdown: str) -> _Piece:
    return _Piece(f"- {markdown}", is_item=True)


def _prompt(prompt: _Element) -> list[_Piece]:
    # What the tool injected, such as a slash command, may be all that was sent.
    typed = [piece for piece in _pieces(prompt.text, _FOLDED) if piece.markdown]
    return typed or [_item(_Element(one.split("\n")).summary) for one in prompt.paragraphs()]


def _notice(notice: _Element) -> Iterator[_Piece]:
    if notice.data("kind") in _TELLING or notice.data("original"):
        yield _Piece(notice.summary or notice.text)


def _call(call: _Element) -> Iterator[_Piece]:
    kind = call.data("kind")
    if kind in ("question", "plan"):
        # A question's summary is mostly its text over again.
        is_repeated = call.text.startswith(call.summary.removeprefix("Question: ").removesuffix("..."))
        yield _Piece(joined(["**Question**" if is_repeated else f"**{call.summary}**", call.text]))
        return
    comments = [one for one in call.paragraphs() if one.startswith(_COMMENT)] if _COMMENT in call.text else []
    if kind in ("edit", "delete"):
        yield _change(call, *(("Edited", "edit") if kind == "edit" else ("Deleted", "delete")))
    elif comments or kind == "subtask":
        yield _item(call.summary)
    yield from map(_Piece, comments)


def _change(call: _Element, did: str, do: str = "") -> _Piece:
    files = ", ".join(map(code, call.paths())) or "a file"
    if setback := _NOT_APPLIED.get(call.data("status")):
        return _item(f"Tried to {do} {files} ({setback})")
    counts = [found for one in call.paragraphs() if (found := _LINE_COUNTS.fullmatch(one))]
    added, removed = (sum(int(found[group]) for found in counts) for group in (1, 2))
    return _item(f"{did} {files}" + (f" (+{added} -{removed})" if counts else ""))


_FOLDED: _Renderers = dict.fromkeys((Role.INJECTED, Role.THINKING), lambda _: ())
_BLOCKS: _Renderers = {
    **_FOLDED,
    Role.PROMPT: _prompt,
    Role.BRIEF: _prompt,
    Role.NOTICE: _notice,
    Role.CALL: _call,
    Role.USER_EDIT: lambda edit: [_change(edit, "The user edited")],
}
