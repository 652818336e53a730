"""Puts entries together into turns, and turns into the parts of a page."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cursor_archive.archive.frontmatter import join_page
from cursor_archive.model import Entry, Prompt, Reply, Session, Turn
from cursor_archive.options import Options
from cursor_archive.pages.context import Context
from cursor_archive.pages.entries import entry_markdown
from cursor_archive.pages.facts import session_facts
from cursor_archive.pages.markup import joined
from cursor_archive.problems import Problems

PART_BYTES = 1_000_000

_BRIEF_HEADER = "Brief"
_CONTINUES_A_BLOCK = re.compile(r"[ \t>]|(?:[-+*]|\d{1,9}[.)])(?!\S)")
_SEPARATOR = "<!-- -->"
"""Keeps a reply out of the list or the code block that the reply before it ends with."""


@dataclass(slots=True)
class Part:
    body: str
    entries: list[Entry]
    """Every entry of a session is in exactly one part, also if an option hides it."""


def render_parts(
    session: Session,
    options: Options,
    links: Mapping[str, str] | None = None,
    problems: Problems | None = None,
) -> Iterator[Part]:
    """The bodies of a session's pages; at least one. `links` maps a child session's id to its page's URL.

    A part is filled before the next begins, so entries added to the session change only its last part.
    """
    blocks: list[str] = []
    entries: list[Entry] = []
    size = 0
    for entry, markdown in _sections(session, Context(options, session.workspace, links, problems)):
        length = len(markdown) if markdown.isascii() else len(markdown.encode())
        if entry and markdown and size and size + length > PART_BYTES:
            yield Part(_body(blocks), entries)
            blocks, entries, size = [], [], 0
        if markdown:
            blocks.append(markdown)
            size += length + 2
        if entry:
            entries.append(entry)
    yield Part(_body(blocks), entries)


def render_session(session: Session, options: Options | None = None) -> str:
    """The session as one page with its front-matter, however long it is."""
    sections = _sections(session, Context(options or Options(), session.workspace))
    return join_page(session_facts(session), _body([markdown for _, markdown in sections]))


def render_entry(entry: Entry, options: Options | None = None) -> str:
    """One entry, without the heading and the time line of its turn."""
    return entry_markdown(entry, Context(options or Options()))


def _body(blocks: list[str]) -> str:
    text = joined(blocks)
    return text and text + "\n"


def _sections(session: Session, context: Context) -> Iterator[tuple[Entry | None, str]]:
    """Each entry with all that must stay on its page, and with no entry, each turn's closing time."""
    for turn in session.turns:
        if turn.prompt:
            header = _prompt_header(turn.prompt, context.options)
            time_line = context.time_line(turn.prompt.time)
            yield turn.prompt, joined([header, entry_markdown(turn.prompt, context), time_line])
        yield from _answer(turn, context)


def _prompt_header(prompt: Prompt, options: Options) -> str:
    if prompt.typed:
        return options.user_header
    marks = re.match(r"#+ ", options.user_header)
    return (marks[0] if marks else "## ") + _BRIEF_HEADER


def _answer(turn: Turn, context: Context) -> Iterator[tuple[Entry | None, str]]:
    previous: Entry | None = None
    for entry in turn.entries:
        if markdown := entry_markdown(entry, context):
            if previous is None:
                markdown = joined([context.options.assistant_header, markdown])
            elif isinstance(previous, Reply) and _CONTINUES_A_BLOCK.match(markdown):
                markdown = joined([_SEPARATOR, markdown])
            previous = entry
        yield entry, markdown
    if previous:
        yield None, context.time_line(max((entry.time for entry in turn.entries if entry.time), default=None))
