"""Lays out a page's top-level blocks: who speaks, when, and runs of tool calls."""

from collections import Counter
from html import escape
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from cursor_archive.reading.page import PROMPTS, TIME_LINE, ParsedPage, Role, attribute, one_line
from cursor_archive.site.wording import calls_of_kind
from cursor_archive.support.wording import counted

_KINDS_NAMED = 4
_BAD_ENDS = {"error": "failed", "rejected": "rejected", "cancelled": "cancelled"}
_CLASSES = {Role.SPEAKER: "ca-speaker", Role.THOUGHT_LINE: "ca-thought"}
_IN_RUNS = (Role.CALL, Role.USER_EDIT, Role.THINKING, Role.THOUGHT_LINE)


class _Placed(NamedTuple):
    role: Role
    node: LexborNode
    html: str


def laid_out(page: ParsedPage) -> str:
    nodes = page.root.iter(include_text=True, skip_empty=True)
    blocks = [_placed(page.role_of(node), node) for node in nodes]
    return "".join(
        _run(list(group)) if is_run else _with_prompt_headers(list(group))
        for is_run, group in groupby(blocks, lambda block: block.role in _IN_RUNS)
    )


def _placed(role: Role, node: LexborNode) -> _Placed:
    if role is Role.TIME and (time := TIME_LINE.fullmatch(one_line(node.text()))):
        moment = f"{time[2]}T{time[3]}{time[4].replace('UTC', 'Z')}"
        return _Placed(role, node, f'<p class="ca-time"><time datetime="{moment}">{time[1]}</time></p>')
    if role is Role.NOTICE and (original := escape(attribute(node, "data-original"))):
        link = f' <a data-child="{original}"></a></p>'
        return _Placed(role, node, (node.html or "").replace("</p>", link, 1))
    if role is Role.CALL and _holds_what_was_said(node):
        node.attrs["data-said"] = ""
    if role in _CLASSES:
        node.attrs["class"] = _CLASSES[role]
    return _Placed(role, node, f"<span>{node.html}</span>" if node.is_text_node else node.html or "")


def _holds_what_was_said(call: LexborNode) -> bool:
    """A question, a plan or the user's comment on a call is prose, though a tool carries it."""
    labels = (label.text() for label in call.css("details.tool > p > strong:first-child"))
    return attribute(call, "data-kind") in ("question", "plan") or "User's comment:" in labels


def _with_prompt_headers(blocks: list[_Placed]) -> str:
    """Puts a prompt's heading, link and time on one line above it."""
    html = [block.html for block in blocks]

    def take(position: int, role: Role) -> str:
        if not (0 <= position < len(blocks) and blocks[position].role is role):
            return ""
        html[position] = ""
        return blocks[position].html

    for at, block in enumerate(blocks):
        if block.role in PROMPTS:
            header = take(at - 1, Role.SPEAKER) + _permalink(block, "turn") + take(at + 1, Role.TIME)
            html[at] = f'<div class="ca-turn">{header}</div>{block.html}'
    return "".join(html)


def _permalink(block: _Placed, noun: str) -> str:
    anchor = escape(attribute(block.node, "id"))
    return anchor and f'<a class="ca-permalink" href="#{anchor}" aria-label="Link to this {noun}"></a>'


def _run(blocks: list[_Placed]) -> str:
    calls = [block.node for block in blocks if block.role is Role.CALL]
    if not calls and not any(block.role is Role.USER_EDIT for block in blocks):
        return "".join(block.html for block in blocks)
    header = _run_header(calls) if len(calls) > 1 else ""
    return f'<div class="ca-run">{header}{"".join(map(_row, blocks))}</div>'


def _row(block: _Placed) -> str:
    inside, _, closing = block.html.rpartition("</")
    child = escape(attribute(block.node, "data-child"))
    below = child and f'<p class="ca-child"><a data-child="{child}"></a></p>'
    return f"{inside}{_permalink(block, 'call')}</{closing}{below}"


def _run_header(calls: list[LexborNode]) -> str:
    kinds = Counter(attribute(call, "data-kind") for call in calls).most_common()
    named = ", ".join(calls_of_kind(kind, number) for kind, number in kinds[:_KINDS_NAMED])
    statuses = Counter(attribute(call, "data-status") for call in calls)
    badges = "".join(
        f'<span class="ca-badge ca-{word}"> {statuses[status]} {word}</span>'
        for status, word in _BAD_ENDS.items()
        if statuses[status]
    )
    return (
        f'<p class="ca-run-header"><strong>{counted(len(calls), "tool call")}</strong> '
        f"<span>{named}{', …' if len(kinds) > _KINDS_NAMED else ''}</span>{badges}</p>"
    )
