"""Picks the searchable text out of a session's pages, with the place that each piece links to."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from cursor_archive.site.search.blocks import Block, page_blocks, text_of
from cursor_archive.site.search.documents import Document


class Field(IntEnum):
    """What a match is worth depends on its field; assets/ranking.js has the weights, in this order."""

    TITLE = 0
    CHANGED = 1
    PROMPT = 2
    PROSE = 3
    DETAIL = 4


@dataclass(frozen=True, slots=True)
class Passage:
    field: Field
    label: str
    text: str
    part: int = 0
    anchor: str = ""
    prompt: str = ""
    """For a changed file, the start of the prompt that led to the change."""


_MESSAGES = {
    "user-message": (Field.PROMPT, "Prompt"),
    "brief": (Field.PROMPT, "Brief"),
    "reply": (Field.PROSE, "Reply"),
    "thinking": (Field.PROSE, "Thinking"),
    "notice": (Field.DETAIL, "Notice"),
    "injected": (Field.DETAIL, "Attached"),
}
_CALLS = {
    "todo": (Field.PROSE, "Todo"),
    "plan": (Field.PROSE, "Plan"),
    "question": (Field.PROSE, "Question"),
    "subtask": (Field.PROSE, "Subtask"),
    "command": (Field.DETAIL, "Command"),
    "edit": (Field.DETAIL, "Edit"),
    "delete": (Field.DETAIL, "Delete"),
    "read": (Field.DETAIL, "Read"),
}
_OTHER_CALL = (Field.DETAIL, "Tool")
_ONLY_READING = {"read", "list", "search", "grep", "glob", "web-search", "web-fetch", "pull-request"}
_SUMMARY_REPEATS_BODY = {"read", "edit", "delete", "command", "todo"}
_SUCCEEDED = {"ok", "unknown"}
_PROMPT_CHARACTERS = 160

_DIFF = re.compile(r'<code class="language-diff">([^<]*)')
_ADDED_LINE = re.compile(r"^\+(?!\+\+ )(.*)", re.MULTILINE)
_CHUNK_HEADING = re.compile(r"<h4>Chunk \d+ [^<]*</h4>")
_SPACES = re.compile(r"\s+")


def session_passages(document: Document, bodies: Sequence[str], everything: bool) -> list[Passage]:
    passages = [Passage(Field.TITLE, "Title", document.title)]
    changes: dict[str, Passage] = {}
    unseen = dict.fromkeys(document.files_read)
    prompt = ""
    for part, body in enumerate(bodies):
        for block in page_blocks(body):
            paths = _paths(block)
            field, label = _field_and_label(block)
            if text := _searchable_text(block, paths, everything):
                passages.append(Passage(field, label, text, part, block.anchor))
            if field is Field.PROMPT and text:
                prompt = _SPACES.sub(" ", text[:_PROMPT_CHARACTERS])
            for path in paths:
                unseen.pop(path, None)
                if _changes_files(block):
                    changes.setdefault(
                        path, Passage(Field.CHANGED, "Changed", path, part, block.anchor, prompt)
                    )
    # Pages exported without tool calls name their files only in the front-matter.
    passages += (
        changes.get(path) or Passage(Field.CHANGED, "Changed", path) for path in document.files_changed
    )
    passages += (Passage(Field.DETAIL, "Read", path) for path in unseen)
    return passages


def _kind(block: Block) -> str:
    return "edit" if block.role == "user-edit" else block.attributes.get("data-kind", "")


def _succeeded(block: Block) -> bool:
    return block.attributes.get("data-status", "ok") in _SUCCEEDED


def _changes_files(block: Block) -> bool:
    return _kind(block) in ("edit", "delete") and _succeeded(block)


def _field_and_label(block: Block) -> tuple[Field, str]:
    return _MESSAGES.get(block.role) or _CALLS.get(_kind(block), _OTHER_CALL)


def _paths(block: Block) -> list[str]:
    paths = [block.attributes["data-path"]] if "data-path" in block.attributes else []
    try:
        listed = json.loads(block.attributes.get("data-paths", "[]"))
    except (ValueError, RecursionError):
        return paths
    if isinstance(listed, list):
        paths += [
            path for path in listed if isinstance(path, str) and path.isprintable() and path not in paths
        ]
    return paths


def _searchable_text(block: Block, paths: Sequence[str], everything: bool) -> str:
    if block.role == "injected" and not everything:
        return ""
    kind, body = _kind(block), block.body
    if kind in _ONLY_READING and _succeeded(block) and not everything:
        body = ""
    elif kind == "edit":
        body = _CHUNK_HEADING.sub("", body if everything else _DIFF.sub(_added_lines, body))
    has_news = block.role in ("tool", "notice") and kind not in _SUMMARY_REPEATS_BODY
    text = text_of(f"{block.summary}\n{body}" if has_news else body)
    return "\n".join([*(path for path in paths if path not in text), text]).strip()


def _added_lines(diff: re.Match[str]) -> str:
    return "<code>" + "\n".join(_ADDED_LINE.findall(diff[1]))
