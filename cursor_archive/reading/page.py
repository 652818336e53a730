"""Parses a page's Markdown into safe HTML, and finds its prompts, replies and calls in that.

The Markdown is rendered first: only then is a `<details>` inside a code fence plainly not one of ours.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from itertools import pairwise
from operator import attrgetter

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode

from cursor_archive.model.limits import OverLimitError
from cursor_archive.reading.commonmark import Fence, to_html, with_words_apart
from cursor_archive.reading.sanitise import sanitise

TIME_LINE = re.compile(r"\[((\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d) ?(UTC|[+-]\d\d:\d\d))\]")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Role(StrEnum):
    """The first seven are classes in the page format. The others are known by their look."""

    PROMPT = "user-message"
    BRIEF = "brief"
    INJECTED = "injected"
    THINKING = "thinking"
    NOTICE = "notice"
    CALL = "tool"
    USER_EDIT = "user-edit"
    REPLY = "reply"
    SPEAKER = "speaker"
    TIME = "time"
    THOUGHT_LINE = "thought-line"


PROMPTS = (Role.PROMPT, Role.BRIEF)


@dataclass(slots=True)
class PageBlock:
    role: Role
    element: LexborNode
    """The block's element, or a reply's first paragraph."""
    anchor: str
    """Its own id, else that of its turn. Empty in a part that begins in mid-turn."""
    kind: str = ""
    status: str = ""
    paths: list[str] = field(default_factory=list)
    summary: str = ""
    nodes: list[LexborNode] = field(default_factory=list)
    """What it holds, apart from its summary and any blocks inside it."""

    @property
    def took_effect(self) -> bool:
        return self.status in ("ok", "unknown")

    @property
    def is_edit(self) -> bool:
        """It changed the files in `paths`."""
        return self.kind in ("edit", "delete") and self.took_effect


class ParsedPage:
    """`blocks` are in page order, so a turn is a prompt and the blocks up to the next one."""

    def __init__(self, markdown: str) -> None:
        html, self.fences, self.rows = to_html(markdown)
        try:
            html = sanitise(html)
        except OverLimitError as error:
            html = (
                f'<div class="notice" data-kind="error"><p>This page is shown as text: {error}.</p></div>'
                f'<pre class="ca-plain">{escape(markdown)}</pre>'
            )
        self.root = body = _parsed(html)
        marked = [node for node in body.css("div[class], details[class]") if attribute(node, "class")]
        self._roles = {node.mem_id: Role(attribute(node, "class").split()[0]) for node in marked}
        self._around_set_aside = _ancestors(body.css("pre[data-fence], tr[data-rows]"))
        around_blocks = _ancestors(marked)
        self._find_lines_between_blocks(around_blocks - self._roles.keys())
        self.blocks = self._find_blocks(around_blocks)

    def role_of(self, node: LexborNode) -> Role:
        return self._roles.get(node.mem_id, Role.REPLY)

    def text_of(self, nodes: list[LexborNode], of_fence: Callable[[Fence], str] = attrgetter("code")) -> str:
        pieces, pending = [], nodes[::-1]
        while pending:
            node = pending.pop()
            if node.mem_id in self._around_set_aside:
                pending += children(node)[::-1]
            elif node.tag == "pre" and (fence := self.fences.get(attribute(node, "data-fence"))):
                pieces.append(f"\n{of_fence(fence)}\n")
            elif node.tag == "tr" and (rows := self.rows.get(attribute(node, "data-rows"))):
                pieces.append(_parsed(f"<table>{with_words_apart(rows)}").text())
            else:
                pieces.append(node.text())
        return "".join(pieces).strip()

    def _find_lines_between_blocks(self, wrappers: set[int]) -> None:
        """Speakers' headings are options, so they are known by their rank: that of the one above a prompt."""
        top = list(self.root.iter())
        for node in top:  # A tag that a person left open wraps all the blocks after it.
            top += node.iter() if node.mem_id in wrappers else ()
        above_prompts = (above.tag for above, node in pairwise(top) if self.role_of(node) in PROMPTS)
        rank = next((tag for tag in above_prompts if tag in _HEADINGS), "h2")
        for node in top:
            if node.tag == rank:
                self._roles[node.mem_id] = Role.SPEAKER
            elif node.tag == "p" and (first := node.first_child) and first.tag == "em" and not first.next:
                if TIME_LINE.fullmatch(text := one_line(first.text())):
                    self._roles[node.mem_id] = Role.TIME
                elif text.startswith("💭"):
                    self._roles[node.mem_id] = Role.THOUGHT_LINE

    def _find_blocks(self, around_blocks: set[int]) -> list[PageBlock]:
        blocks: list[PageBlock] = []
        turn = ""
        pending: list[tuple[LexborNode, PageBlock | None]] = [(self.root, None)]
        while pending:
            node, owner = pending.pop()
            if role := self._roles.get(node.mem_id):
                blocks.append(owner := _block(role, node, turn))
                turn = owner.anchor if role in PROMPTS else turn
            if role or node.mem_id in around_blocks:
                pending += [(child, owner) for child in reversed(children(node))]
            elif owner and node.tag == "summary" and not owner.summary:
                owner.summary = node.text()
            elif owner:
                owner.nodes.append(node)
            elif blocks and blocks[-1].role is Role.REPLY:
                blocks[-1].nodes.append(node)
            elif not node.is_empty_text_node:
                blocks.append(PageBlock(Role.REPLY, node, turn, nodes=[node]))
        return blocks


def _parsed(html: str) -> LexborNode:
    body = LexborHTMLParser(f"<!doctype html><body>{html}").body
    assert body is not None
    return body


def children(node: LexborNode) -> list[LexborNode]:
    return list(node.iter(include_text=True))


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def one_line(text: str) -> str:
    return " ".join(text.split())


def _block(role: Role, element: LexborNode, turn: str) -> PageBlock:
    values = element.attributes
    block = PageBlock(role, element, values.get("id") or ("" if role in PROMPTS else turn))
    if role in (Role.CALL, Role.USER_EDIT):
        block.kind = (values.get("data-kind") or "other") if role is Role.CALL else "edit"
        block.status = values.get("data-status") or "unknown"
        paths = [values.get("data-path")]
        if listed := values.get("data-paths"):
            with suppress(msgspec.DecodeError):
                paths += msgspec.json.decode(listed, type=list[str])
        block.paths = list(dict.fromkeys(filter(None, paths)))
    return block


def _ancestors(nodes: Iterable[LexborNode]) -> set[int]:
    found: set[int] = set()
    for node in nodes:
        while (parent := node.parent) and parent.mem_id not in found:
            found.add((node := parent).mem_id)
    return found
