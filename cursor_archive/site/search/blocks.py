"""Splits a page into its prompts, replies and folded blocks.

The Markdown is rendered first: only then is a `<details>` inside a code fence plainly not one of ours.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

import pyromark

_MARKDOWN = (
    pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TASKLISTS
)
_ROLES = {"user-message", "brief", "injected", "thinking", "notice", "tool", "user-edit"}

_BOUNDARY = re.compile(r"<(/?)(?:details|div)\b([^<>]*)>(?:\s*<summary>([^<]*)</summary>)?")
_ATTRIBUTE = re.compile(r'\s([\w-]+)="([^"]*)"')
# What a person hid while editing a page is not on the site, so it is not in the index.
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_FURNITURE = re.compile(r"<h2>[^<]*</h2>|<p><em>(?:\[\d{4}-\d\d-\d\d [^<\]]*\]|💭[^<]*)</em></p>")
_LINE_BREAKING_TAG = re.compile(r"<(?:br|/t[dh]|/summary)\b[^<>]*>")
_TAG = re.compile(r"<[^<>]*>")


@dataclass(frozen=True, slots=True)
class Block:
    role: str
    """The element's class, or `reply` for the text between elements."""
    anchor: str
    """Its own id, else that of its turn; empty in a part that begins in mid-turn."""
    attributes: dict[str, str]
    summary: str = ""
    body: str = ""
    """Both are HTML."""


def page_blocks(markdown: str) -> Iterator[Block]:
    """In page order. An element that another interrupts comes as two blocks."""
    html = _HIDDEN.sub("", pyromark.html(markdown, options=_MARKDOWN))
    inside: list[tuple[str, dict[str, str]]] = []
    turn = summary = ""
    start = 0
    for tag in _BOUNDARY.finditer(html + "</div>"):
        body = html[start : tag.start()]
        role, attributes = inside[-1] if inside else ("reply", {})
        if not inside:
            body = _FURNITURE.sub("", body)
        if summary or not body.isspace():
            yield Block(role, attributes.get("id", turn), attributes, summary, body)
        start, summary = tag.end(), tag[3] or ""
        if tag[1]:
            del inside[-1:]
            continue
        opened = {name: unescape(value) for name, value in _ATTRIBUTE.findall(tag[2])}
        inside.append((opened["class"], opened) if opened.get("class") in _ROLES else (role, attributes))
        if opened.get("class") in ("user-message", "brief"):
            turn = opened.get("id", "")


def text_of(html: str) -> str:
    return unescape(_TAG.sub("", _LINE_BREAKING_TAG.sub(" ", html)))
