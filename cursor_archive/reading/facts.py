"""What headers, listings and charts need to know of a page."""

import textwrap
from itertools import takewhile

import msgspec
from selectolax.lexbor import LexborNode

from cursor_archive.reading.changes import EditFacts, edit_facts
from cursor_archive.reading.page import PROMPTS, PageBlock, ParsedPage, Role, attribute, one_line

_EXCERPT = 240


class PromptExcerpt(msgspec.Struct, array_like=True, gc=False):
    anchor: str
    text: str


class Failure(msgspec.Struct, array_like=True):
    anchor: str
    summary: str
    prompts_before: int
    """How many of this page's prompts stand above it."""


class Task(msgspec.Struct, array_like=True):
    text: str
    done: bool
    cancelled: bool


class Facts(msgspec.Struct):
    prompts: list[PromptExcerpt] = []
    calls: dict[str, int] = {}
    """The number of calls of each kind. `failures` is by kind too."""
    failures: dict[str, int] = {}
    undecided: dict[str, int] = {}
    """The calls, by kind, of which the source does not say whether they failed."""
    failed: list[Failure] = []
    subtasks: dict[str, str] = {}
    """The anchor of the call that started each child session, by the child's id."""
    changed: dict[str, str] = {}
    """The anchor of each file's first change. `read` has that of the first call that read it."""
    read: dict[str, str] = {}
    tasks: list[Task] | None = None
    """The last todo list."""
    edits: list[EditFacts] = []


def collect_facts(page: ParsedPage) -> Facts:
    facts = Facts(edits=edit_facts(page))
    for block in page.blocks:
        if block.role in PROMPTS:
            facts.prompts.append(PromptExcerpt(block.anchor, shorten(typed_text(block), _EXCERPT)))
        elif block.kind:
            _add_call(facts, block)
    return facts


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    at_a_space = textwrap.shorten(text[: length + 1], length, placeholder="…")
    return at_a_space if len(at_a_space) > length * 2 // 3 else text[: length - 1] + "…"


def is_cancelled(box: LexborNode) -> bool:
    """Whether all that follows a todo's checkbox is struck out."""
    item = box.parent or box
    struck = item.css_first("input + del")
    return struck is not None and one_line(struck.text()) == one_line(item.text())


def typed_text(prompt: PageBlock) -> str:
    """On one line, without attachments."""
    typed = "".join(takewhile("Attached:".__ne__, (node.text() for node in prompt.nodes)))
    # A slash command or a picture may be all that was sent.
    return one_line(typed) or one_line(prompt.element.text())


def _add_call(facts: Facts, call: PageBlock) -> None:
    kind, anchor = call.kind, attribute(call.element, "id")
    if call.role is Role.CALL:
        facts.calls[kind] = facts.calls.get(kind, 0) + 1
    if call.role is Role.CALL and call.status == "unknown":
        facts.undecided[kind] = facts.undecided.get(kind, 0) + 1
    if call.status == "error":
        facts.failures[kind] = facts.failures.get(kind, 0) + 1
    if call.status == "error" and anchor:
        summary = shorten(one_line(call.summary).removesuffix(" - failed"), _EXCERPT)
        facts.failed.append(Failure(anchor, summary, len(facts.prompts)))
    if child := attribute(call.element, "data-child"):
        facts.subtasks.setdefault(child, anchor)
    if call.is_edit or (kind == "read" and call.took_effect):
        for path in call.paths:
            (facts.changed if call.is_edit else facts.read).setdefault(path, anchor)
    elif kind == "todo" and call.took_effect:
        facts.tasks = _tasks(call) or facts.tasks


def _tasks(call: PageBlock) -> list[Task]:
    return [
        Task(one_line(item.text()), "checked" in box.attributes, is_cancelled(box))
        for box in call.element.css("input:first-child")
        if (item := box.parent)
    ]
